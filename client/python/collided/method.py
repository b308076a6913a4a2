"""Lets an operation be written once, yet give a reply, a future or a Pending, each well typed."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from .wire import Reply, Request

P = ParamSpec("P")
T = TypeVar("T")

if TYPE_CHECKING:
    from .asynchronous import Answer, AsyncClient
    from .blocking import Client, Pending, Pipeline

    class operation(Generic[P, T]):
        """Tells a type checker what the method returns on each kind of client."""

        def __init__(self, build: Callable[Concatenate[Any, P], Request[T]]) -> None:
            ...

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
            ...

else:
    def operation(build: Callable[..., Request[Any]]) -> Callable[..., Any]:
        """Turns a method that builds a request into one that submits it."""
        @functools.wraps(build)
        def submit(owner: Submitter, /, *args: Any, **kwargs: Any) -> Any:
            return owner._submit(build(owner, *args, **kwargs))

        return submit


def _request(op: str, fields: dict[str, Any]) -> Request[Any]:
    if "from_" in fields:
        fields["from"] = fields.pop("from_")
    fields["op"] = op
    return Request(fields)


def request(op: str, arguments: dict[str, Any]) -> Request[Any]:
    """The request for a method's `locals()`."""
    given = {key: value for key, value in arguments.items() if value is not None}
    del given["self"]
    return _request(op, given)


class Submitter(ABC):
    @abstractmethod
    def _submit(self, request: Request[Any]) -> Any:
        """Sends or queues the request, and gives what the method should return."""

    @operation
    def call(self, op: str, /, **fields: Any) -> Request[Reply]:
        """Any operation, with its fields sent as they are; `from_` stands for `from`."""
        return _request(op, fields)
