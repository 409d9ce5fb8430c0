"""Values that no network manager sets. `kinds.py` says what such a module has; a vendor's is in its stack."""
