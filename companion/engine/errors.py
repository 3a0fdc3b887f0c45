"""Errors that a person can act on. Each message is one sentence for that person, and names the cause."""


class CompanionError(Exception):
    """Printed as one line by the command line, and shown by the page. Any other exception is a bug."""


class Malformed(CompanionError):
    """Input that does not have the shape of what it claims to be."""


class TooLarge(Malformed):
    """Input past one of the stated limits."""


class Refused(CompanionError):
    """A well-formed command that the rules do not allow now."""


class Stale(CompanionError):
    """A command meant for a revision that the match has moved on from."""


class NotFound(CompanionError):
    """There is no such match, list or picture."""


class StorageError(CompanionError):
    """The disk refused a write, so nothing changed."""

    def __init__(self, message: str, cause: str | None = None) -> None:
        """`cause` is the message without its word of what failed, for the OLED's few lines."""
        super().__init__(message)
        self.cause = cause or message
