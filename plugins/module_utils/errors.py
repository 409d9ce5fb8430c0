"""What host code raises when it cannot do its job."""


class Failure(Exception):
    """The text is for the operator."""


class Refusal(Exception):
    """A finding's id, its cause and its fix."""
