"""From pictures to a profile."""
