"""From a board's image to a picture, and from that to a reading: what differs from the background."""
