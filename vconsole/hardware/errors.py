"""Errors that the machine raises."""


class HardwareLimitError(ValueError):
    """A request needs more of something than the profile has."""
