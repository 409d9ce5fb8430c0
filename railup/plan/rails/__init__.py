"""The rails' set-up. `setup.py` plans it from the other modules, and `proof.py` judges the result."""
