"""The asyncio client."""

from __future__ import annotations

import asyncio
import ssl
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from .errors import CollidedError
from .operations import Operations
from .wire import DEFAULT_ADDRESS, DEFAULT_TIMEOUT, Reply, ReplyReader, Request, Session, error_in

T = TypeVar("T")

_Callback = Callable[[Reply | CollidedError], None]


class Answer(asyncio.Future[T], Coroutine[Any, Any, T]):
    """The future of a reply. It is a coroutine too, since `create_task` takes nothing else."""

    def send(self, value: None) -> Any:
        return next(self.__await__())

    def throw(self, error: Any, *_: Any) -> Any:
        raise error

    def close(self) -> None:
        self.cancel()


class _Connection(asyncio.Protocol):
    """One attempt to reach the daemon. Requests wait in it until the handshake is accepted."""

    def __init__(self, session: Session) -> None:
        self.failure: CollidedError | None = None
        self._session = session
        self._loop = asyncio.get_running_loop()
        self._reader = ReplyReader()
        self._transport: asyncio.Transport | None = None
        self._ready = False
        self._unsent = bytearray()
        self._waiting: deque[_Callback] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._handshake = session.handshake()
        if self._handshake:
            self._waiting.append(self._on_handshake)
        self._opening = self._loop.create_task(self._open())

    def send(self, line: bytes, done: _Callback) -> None:
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent += line
        self._waiting.append(done)

    def fail(self, error: CollidedError) -> None:
        self.failure = self.failure or error
        self._opening.cancel()
        if self._transport:
            self._transport.abort()
        while self._waiting:
            self._waiting.popleft()(self.failure)
        self._restart_timer()

    async def _open(self) -> None:
        endpoint = self._session.endpoint
        try:
            await asyncio.wait_for(
                self._loop.create_connection(lambda: self, *endpoint, ssl=self._session.tls)
                if isinstance(endpoint, tuple)
                else self._loop.create_unix_connection(lambda: self, endpoint),
                self._session.timeout,
            )
        except (OSError, ValueError, asyncio.TimeoutError) as error:
            self.fail(self._session.unreachable(error))

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        if self.failure:
            transport.abort()
        elif self._handshake:
            transport.write(self._handshake)
            self._restart_timer()
        else:
            self._on_handshake({})

    def data_received(self, data: bytes) -> None:
        try:
            for reply in self._reader.feed(data):
                if not self._waiting:
                    raise error_in(reply) or self._session.lost("a reply to no request")
                self._waiting.popleft()(error_in(reply) or reply)
        except CollidedError as error:
            self.fail(error)
        if b"\n" in data:
            self._restart_timer()

    def eof_received(self) -> None:
        self.connection_lost(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.fail(self._session.lost(exc))

    def _on_handshake(self, outcome: Reply | CollidedError) -> None:
        if isinstance(outcome, CollidedError):
            self.fail(outcome)
        else:
            self._ready = True
            self._flush()

    def _flush(self) -> None:
        if self._transport and self._ready and self._unsent and not self.failure:
            self._transport.write(bytes(self._unsent))
            self._unsent.clear()
            if not self._timer:
                self._restart_timer()

    def _restart_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._waiting and self._session.timeout:
            self._timer = self._loop.call_later(
                self._session.timeout, lambda: self.fail(self._session.timed_out())
            )


class AsyncClient(Operations):
    """A connection whose methods return futures. Requests are pipelined in the order of the calls.

    It connects at the first request, or on entering `async with`. `timeout` is the longest wait, in
    seconds, for the connection or for the next reply. Cancelling a future doesn't recall a request.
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
        self._connection: _Connection | None = None
        self._closed = False
        self._owed = 0
        self._idle = asyncio.Event()
        self._idle.set()

    async def __aenter__(self) -> AsyncClient:
        try:
            await self.ping()
        except BaseException:
            self._disconnect()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Waits for the replies that are still owed, then closes."""
        self._closed = True
        try:
            await self._idle.wait()
        finally:
            self._disconnect()
        await asyncio.sleep(0)  # the loop closes the socket on its next turn

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.fail(self._session.closed())

    def _submit(self, request: Request[T]) -> Answer[T]:
        if self._closed:
            raise self._session.closed()
        if not self._connection or self._connection.failure:
            self._connection = _Connection(self._session)
        future: Answer[Any] = Answer()

        def done(outcome: Reply | CollidedError) -> None:
            self._session.settle(request, isinstance(outcome, dict))
            self._owed -= 1
            if not self._owed:
                self._idle.set()
            if future.cancelled():
                return
            if isinstance(outcome, CollidedError):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

        self._connection.send(self._session.encode(request), done)
        self._owed += 1
        self._idle.clear()
        return future
