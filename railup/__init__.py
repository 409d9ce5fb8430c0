"""railup: from fresh GPU hosts to a container cluster with a proven all-reduce."""
