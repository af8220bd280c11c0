"""How kernels are compiled and kept. Their authors need only `core/compiled.py`."""
