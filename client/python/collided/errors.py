"""What a request can fail with."""

from collections.abc import Mapping
from typing import Any


class CollidedError(Exception):
    """A failed request. `details` holds the error's other fields, such as `oldest`."""

    def __init__(self, code: str, message: str, details: Mapping[str, Any] | None = None) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = dict(details or {})

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class ConnectionLost(CollidedError):
    """No reply will come. Unless the code is `connect-failed`, the request may have run."""


class ReplyTimeout(ConnectionLost):
    """The daemon was silent for too long, so the connection was closed."""
