"""From readings to a belief: the forward model, run up to each picture and mended by it."""
