"""Install with apt and dnf, or try an install in a temporary folder."""
