"""Client for collided, the 2D collision-query daemon."""

from .asynchronous import AsyncClient
from .blocking import Client, Pending, Pipeline
from .errors import CollidedError, ConnectionLost, ReplyTimeout

__all__ = [
    "AsyncClient",
    "Client",
    "CollidedError",
    "ConnectionLost",
    "Pending",
    "Pipeline",
    "ReplyTimeout",
]
