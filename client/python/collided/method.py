"""Lets an operation be written once, yet give a reply, a future or a Pending, each well typed."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from .wire import Reply, Request

if TYPE_CHECKING:
    from .asynchronous import Answer, AsyncClient
    from .blocking import Client, Pending, Pipeline

P = ParamSpec("P")
T = TypeVar("T")


class operation(Generic[P, T]):
    """Turns a method that builds a request into one that submits it."""

    def __init__(self, build: Callable[Concatenate[Any, P], Request[T]]) -> None:
        @functools.wraps(build)
        def submit(owner: Submitter, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return owner._submit(build(owner, *args, **kwargs))

        self._function: Any = submit

    @overload
    def __get__(self, owner: Client, kind: type) -> Callable[P, T]:
        ...

    @overload
    def __get__(self, owner: Pipeline, kind: type) -> Callable[P, Pending[T]]:
        ...

    @overload
    def __get__(self, owner: AsyncClient, kind: type) -> Callable[P, Answer[T]]:
        ...

    def __get__(self, owner: Submitter, kind: type) -> Any:
        return self._function.__get__(owner, kind)


def request(op: str, arguments: Mapping[str, Any]) -> Request[Any]:
    """The request for a method's `locals()`."""
    given = {key.rstrip("_"): value for key, value in arguments.items() if value is not None}
    del given["self"]
    return Request(op, given)


class Submitter(ABC):
    @abstractmethod
    def _submit(self, request: Request[Any]) -> Any:
        """Sends or queues the request, and gives what the method should return."""

    @operation
    def call(self, op: str, /, **fields: Any) -> Request[Reply]:
        """Any operation, with its fields sent as they are; `from_` stands for `from`."""
        return Request(op, {"from" if key == "from_" else key: fields[key] for key in fields})
