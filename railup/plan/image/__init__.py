"""The cluster's image: its recipe, how each host gets it, and the tasks about images."""
