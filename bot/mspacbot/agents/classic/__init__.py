"""The priority state machine and space-time search of Jason Tate (2009)."""
