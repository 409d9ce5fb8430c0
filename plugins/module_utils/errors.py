"""What host code raises when it cannot do its job."""


class Failure(Exception):
    """The text is for the operator."""
