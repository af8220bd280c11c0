"""The planner: a search over space and time with the forward model."""
