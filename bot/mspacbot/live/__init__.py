"""Playing games as they happen: in a window, or in this process."""
