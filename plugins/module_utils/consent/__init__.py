"""Find people's work on a host, and keep from ending it without consent."""
