"""The window systems: one interface, a module for each system, and the choice among them."""
