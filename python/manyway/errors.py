"""What goes wrong, as Python's exceptions and warnings."""

from typing import NoReturn


class ManywayWarning(UserWarning):
    """Something about a result that its reader should know."""


class FileError(OSError, ValueError):
    """A file or folder that cannot be read or written."""


def fail(status: int, message: bytes) -> NoReturn:
    """Raises the exception for one of the library's statuses (`mw_status`)."""
    kind = {3: MemoryError, 4: FileError}.get(status, ValueError)
    raise kind(message.decode(errors="replace"))
