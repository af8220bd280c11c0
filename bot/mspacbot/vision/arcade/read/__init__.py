"""What differs from a board's background, and which sprite each such thing is."""
