"""How each edition plays: geometry, scoring and forward model. `registry.py` lists them."""
