"""The blocking client and its pipelines."""

from __future__ import annotations

import selectors
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from .errors import CollidedError
from .operations import Operations
from .wire import DEFAULT_ADDRESS, DEFAULT_TIMEOUT, Reply, ReplyReader, Request, Session, error_in

T = TypeVar("T")

_READ_SIZE = 65536
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


class Pending(Generic[T]):
    """A request in a pipeline."""

    def __init__(self, request: Request[T], line: bytes) -> None:
        self._request = request
        self._line = line
        self._outcome: Reply | CollidedError | None = None

    def result(self) -> T:
        """The reply, once the pipeline has run. Raises what the request failed with."""
        if isinstance(self._outcome, dict):
            return self._outcome  # type: ignore[return-value]
        raise self._outcome or RuntimeError("there is no reply, as the pipeline has not run yet")


class _Connection:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._reader = ReplyReader()
        self._mid_line = False
        try:
            self._socket = self._open(session)
        except OSError as error:
            raise session.unreachable(error) from error
        self._socket.setblocking(False)
        self._selector = selectors.DefaultSelector()
        self._events = self._selector.register(self._socket, selectors.EVENT_READ).events

    @staticmethod
    def _open(session: Session) -> socket.socket:
        endpoint, timeout = session.endpoint, session.timeout
        if isinstance(endpoint, tuple):
            tcp = socket.create_connection(endpoint, timeout)
            tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return session.tls.wrap_socket(tcp, server_hostname=endpoint[0]) if session.tls else tcp
        unix = socket.socket(socket.AF_UNIX)
        try:
            unix.settimeout(timeout)
            unix.connect(endpoint)
        except OSError:
            unix.close()
            raise
        return unix

    def close(self) -> None:
        self._selector.close()
        self._socket.close()

    def is_stale(self) -> bool:
        """Between requests, anything to read means that the daemon has hung up.

        A line that is too large is refused before its end, and would swallow the next request.
        """
        try:
            if not self._mid_line:
                self._socket.recv(1)
        except OSError as error:
            return not isinstance(error, _WOULD_BLOCK)
        return True

    def exchange(self, lines: bytes, count: int) -> Iterator[Reply]:
        """Reads while it writes, since the daemon stops reading from a client that doesn't."""
        unsent = memoryview(lines)
        counted = 0
        while count:
            if count != counted:
                counted, last_reply = count, time.monotonic()
            unsent = self._send(unsent)
            self._mid_line = bool(unsent)
            for reply in self._reader.feed(self._receive(last_reply, bool(unsent))):
                yield reply
                count -= 1
                if not count:
                    return

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[self._socket.send(unsent):] if unsent else unsent
        except _WOULD_BLOCK:
            return unsent
        except OSError:
            # Replies may still be waiting. Reading finds them, and then the error.
            return unsent[:0]

    def _receive(self, since: float, writing: bool) -> bytes:
        timeout = self._session.timeout
        left = None if timeout is None else since + timeout - time.monotonic()
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if writing else 0)
        if events != self._events:
            self._events = self._selector.modify(self._socket, events).events
        if (left is not None and left <= 0) or not self._selector.select(left):
            raise self._session.timed_out()
        try:
            data = self._socket.recv(_READ_SIZE)
        except _WOULD_BLOCK:
            return b""
        except OSError as error:
            raise self._session.lost(error) from error
        if not data:
            raise self._session.lost(None)
        return data


class Client(Operations):
    """A connection whose methods wait for their reply. Threads that share one take turns.

    `timeout` is the longest wait, in seconds, for the connection or for the next reply.
    `tls` is True to trust the system's certificate authorities, or an `ssl.SSLContext`.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        world: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        tls: bool | ssl.SSLContext = False,
    ) -> None:
        self._session = Session(address, token, world, timeout, tls)
        self._lock = threading.RLock()
        self._connection: _Connection | None = None
        self._closed = False
        self._connect()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._disconnect()

    def pipeline(self, *, check: bool = True) -> Pipeline:
        return Pipeline(self, check)

    def _submit(self, request: Request[T]) -> T:
        with self._lock:
            pending = Pending(request, self._session.encode(request))
            self._run([pending])
        return pending.result()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connect(self) -> _Connection:
        if self._closed:
            raise self._session.closed()
        if self._connection and not self._connection.is_stale():
            return self._connection
        self._disconnect()
        connection = _Connection(self._session)
        try:
            if handshake := self._session.handshake():
                if error := error_in(next(connection.exchange(handshake, 1))):
                    raise error
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _run(self, batch: Sequence[Pending[Any]]) -> None:
        answered = 0
        try:
            lines = b"".join([pending._line for pending in batch])
            for reply in self._connect().exchange(lines, len(batch)):
                batch[answered]._outcome = reply if reply["ok"] else error_in(reply)
                answered += 1
        except CollidedError as error:
            for pending in batch[answered:]:
                pending._outcome = error
        finally:
            # After Ctrl-C too: a late reply must not be taken for that of the next request.
            if answered < len(batch):
                self._disconnect()
            self._settle(batch)

    def _settle(self, batch: Sequence[Pending[Any]]) -> None:
        for pending in batch:
            self._session.settle(pending._request, isinstance(pending._outcome, dict))


class Pipeline(Operations):
    """Collects requests, and sends them together at the end of its `with` block.

    Then it raises the first failure, unless `check` is False; either way each `Pending` has its
    own outcome. A block that raises sends nothing.
    """

    def __init__(self, client: Client, check: bool) -> None:
        self._check = check
        self._client = client
        self._batch: list[Pending[Any]] | None = None

    def __enter__(self) -> Pipeline:
        self._client._lock.acquire()
        self._batch = []
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        batch, self._batch = self._batch or [], None
        try:
            if raised or not batch:
                self._client._settle(batch)
                return
            self._client._run(batch)
        finally:
            self._client._lock.release()
        if self._check:
            for pending in batch:
                pending.result()

    def _submit(self, request: Request[T]) -> Pending[T]:
        if self._batch is None:
            raise RuntimeError("a pipeline takes requests only inside its `with` block")
        self._batch.append(Pending(request, self._client._session.encode(request)))
        return self._batch[-1]
