"""Docker's images and containers."""
