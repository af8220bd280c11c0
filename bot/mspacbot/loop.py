"""The one loop that live play, benchmarks, replays and the Python API share."""
