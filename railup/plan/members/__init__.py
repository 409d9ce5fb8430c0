"""Who belongs to a cluster: the members' record, their names and addresses, and their trust."""
