"""The tasks `railup.cluster.NAME`. Each is the function `run` of the module NAME."""
