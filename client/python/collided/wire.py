"""What both clients share: addresses, lines, and the state that outlives a connection."""

import json
import ssl
from collections.abc import Iterable, Mapping
from typing import Any, Generic, SupportsFloat, TypeVar

from .errors import CollidedError, ConnectionLost, ReplyTimeout
from .types import WORLDLESS
from .types import Reply as Reply

T = TypeVar("T")

DEFAULT_ADDRESS = "127.0.0.1:7421"
DEFAULT_TIMEOUT = 10.0
# The daemon trims its token file, so the text of that file is a token too.
_SPACES = " \t\r\n"


class Request(Generic[T]):
    """A request's JSON object, `op` included. T is the type of its reply."""

    __slots__ = ("fields",)

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields


def _parse_address(address: str) -> str | tuple[str, int]:
    if address.startswith("unix:") and address != "unix:":
        return address.removeprefix("unix:")
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(f"{address!r} is not HOST:PORT, [V6]:PORT or unix:PATH")
    return host.strip("[]"), int(port)


def _plain(value: object) -> object:
    """Lets sets, arrays and the vectors of game libraries stand for lists and numbers."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    if isinstance(value, SupportsFloat):
        return float(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


# HAProxy hashes "\u00e9" and "é" differently, so a world must be spelt as other clients spell it.
# Checking for cycles would cost a dictionary entry for each pose; they overflow the stack instead.
_encode = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":"), default=_plain
).encode
_decode = json.JSONDecoder().raw_decode


def _line(message: Mapping[str, Any]) -> bytes:
    try:
        return _encode(message).encode() + b"\n"
    except UnicodeError:
        raise
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{message['op']} was not sent, as it holds NaN, infinity or a cycle: {error}"
        ) from None


def error_in(reply: Reply) -> CollidedError | None:
    if reply["ok"]:
        return None
    details = {key: value for key, value in reply.items() if key not in ("id", "ok", "error")}
    details.update(reply["error"])
    return CollidedError(details.pop("code"), details.pop("message"), details)


class ReplyReader:
    """Turns the bytes of one connection into replies."""

    def __init__(self) -> None:
        self._partial = bytearray()

    def feed(self, data: bytes) -> Iterable[Reply]:
        self._partial += data
        if b"\n" in data:
            *lines, self._partial = self._partial.split(b"\n")
            return map(self._parse, lines)
        return ()

    @staticmethod
    def _parse(line: bytearray) -> Reply:
        try:
            reply: Reply
            text = line.strip().decode()
            reply, end = _decode(text)
            well_formed = reply["ok"] is True or {"code", "message"} <= reply["error"].keys()
            if well_formed and end == len(text):
                return reply
        except (ValueError, TypeError, KeyError, AttributeError):
            pass
        raise ConnectionLost("bad-reply", f"not a reply from collided: {bytes(line[:80])!r}")


class Session:
    """Where to connect, and as whom.

    The world goes into each request rather than into the connection. So it need not exist yet, and
    after a reconnect no request can land in "default" by mistake.
    """

    def __init__(
        self, address: str, token: str | None, world: str | None, timeout: float | None,
        tls: bool | ssl.SSLContext,
    ) -> None:
        if timeout is not None and not 0 < timeout < float("inf"):
            raise ValueError("timeout is a number of seconds above 0, or None for no limit")
        self.address = address
        self.endpoint = _parse_address(address)
        if tls and not isinstance(tls, (bool, ssl.SSLContext)):
            raise TypeError("tls is True, or a context like ssl.create_default_context(cafile=...)")
        if tls and isinstance(self.endpoint, str):
            raise ValueError("tls needs an address of the form HOST:PORT")
        self.tls = ssl.create_default_context() if tls is True else tls or None
        self.timeout = timeout
        self._token = token and token.strip(_SPACES)
        self._world = world
        self._unanswered_uses: list[Request[Any]] = []

    def handshake(self) -> bytes | None:
        """A connection's first line, which is also what a proxy routes by."""
        fields = {"token": self._token, "world": self._world}
        given = {key: value for key, value in fields.items() if value is not None}
        return _line({"op": "auth", **given}) if given else None

    def encode(self, request: Request[Any]) -> bytes:
        """Follow it with `settle`, whatever becomes of the request."""
        fields = request.fields
        op = fields["op"]
        uses = self._unanswered_uses
        world = uses[-1].fields.get("world") if uses else self._world
        if world is not None and fields.get("world") is None and op not in WORLDLESS:
            fields["world"] = world
        line = _line(fields)
        if op == "use":
            uses.append(request)
        return line

    def settle(self, request: Request[Any], succeeded: bool) -> None:
        op = request.fields["op"]
        if op == "use":
            self._unanswered_uses.remove(request)
            if succeeded:
                self._world = request.fields.get("world", self._world)
        elif op == "auth" and succeeded:
            self._token = request.fields.get("token", self._token)

    def unreachable(self, cause: BaseException) -> ConnectionLost:
        reason = str(cause) or "timed out"
        return ConnectionLost("connect-failed", f"cannot connect to {self.address}: {reason}")

    def lost(self, cause: object) -> ConnectionLost:
        reason = cause or "closed by the other end"
        return ConnectionLost("connection-lost", f"lost {self.address}: {reason}")

    def timed_out(self) -> ReplyTimeout:
        return ReplyTimeout("timeout", f"no reply from {self.address} in {self.timeout} s")

    def closed(self) -> ConnectionLost:
        return ConnectionLost("closed", f"the client of {self.address} was closed")
