"""`mspacbot doctor`: trying everything that live play needs."""
