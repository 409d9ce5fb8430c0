"""Download keys and files, and talk to registries."""
