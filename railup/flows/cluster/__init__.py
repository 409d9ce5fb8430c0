"""The verbs that make a cluster and change its members."""
