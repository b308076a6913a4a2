"""The operation table, as `collided --operations` prints it, and helpers for the generators.

server/schema/operation.h explains the notation of types.
"""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

WIDTH = 100
NOTICE = "Generated from the operation table by `make generate`. Do not edit."
BUILT_IN = {"boolean", "number", "integer", "string", "point", "json", "shape", "pose"}


@dataclass(frozen=True)
class Member:
    """A field of a request, or a member of an object."""

    name: str
    schema: str
    required: bool
    about: str
    positional: bool = False
    answer: bool = False
    nullable: bool = False
    one_or_list: bool = False


@dataclass(frozen=True)
class Type:
    """An object with `members`, or an enumeration of `values`."""

    name: str
    about: str
    members: list[Member]
    values: list[str]
    base: str | None
    shorthand: str | None


@dataclass(frozen=True)
class Operation:
    name: str
    summary: str
    writes: bool
    fields: list[Member]
    reply: str
    example: str
    in_client_world: bool  # it runs in the client's world, unless the request names another

    @property
    def parameters(self) -> list[Member]:
        """The fields of a client's method: the positional ones first, and `world` last."""
        # A proxy routes a connection by the world in its first line, which is `auth`.
        takes_world = self.in_client_world or self.name == "auth"
        world = Member("world", "string", False, "the world, in place of the client's own")
        return sorted(self.fields, key=lambda field: not field.positional) + [world] * takes_world


def _operation(entry: dict[str, Any]) -> Operation:
    fields = [
        Member(each["name"], each["schema"], each["required"], each["about"],
               each["name"] in entry["positional"])
        for each in entry["fields"]
    ]
    names_world = any(field.name == "world" for field in fields)
    return Operation(entry["name"], entry["summary"], entry["writes"], fields, entry["schema"],
                     entry["example"], entry["needs_world"] and not names_world)


def _type(entry: dict[str, Any]) -> Type:
    return Type(entry["name"], entry["about"], [Member(**m) for m in entry.get("members", [])],
                entry.get("values", []), entry.get("base"), entry.get("shorthand"))


class Table:
    def __init__(self, described: dict[str, Any]) -> None:
        self.operations = [_operation(entry) for entry in described["operations"]]
        self.types = {entry["name"]: _type(entry) for entry in described["types"]}
        self.replies = {op.reply for op in self.operations}
        self.inputs = self._reachable(f.schema for op in self.operations for f in op.fields)
        self.outputs = self._reachable(self.replies)
        if unused := self.types.keys() - self.inputs - self.outputs:
            raise SystemExit(f"no operation uses the type {min(unused)}")

    def _reachable(self, schemas: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = list(schemas)
        while pending:
            name = innermost(pending.pop())
            if name in BUILT_IN or name in found:
                continue
            if name not in self.types:
                raise SystemExit(f"the type {name} is not in server/ops/types.c")
            found.add(name)
            pending += [member.schema for member in self.types[name].members]
            pending += filter(None, [self.types[name].base])
        return found

    def lineage(self, name: str) -> list[Type]:
        """The type's bases, root first, and then the type."""
        base = self.types[name].base
        return (self.lineage(base) if base else []) + [self.types[name]]

    def members(self, name: str) -> list[Member]:
        """Inherited ones included."""
        return [member for each in self.lineage(name) for member in each.members]

    def shorthand(self, name: str) -> Member | None:
        """The member whose value alone may stand for the object."""
        key = self.types[name].shorthand
        return next((member for member in self.members(name) if member.name == key), None)


def optional(member: Member) -> Member:
    return replace(member, required=False)


def split(schema: str) -> tuple[str, str]:
    """Gives ("list", "T") for "list<T>", and ("T", "") for "T"."""
    outer, _, inner = schema.partition("<")
    return outer, inner.removesuffix(">")


def innermost(schema: str) -> str:
    return schema.rpartition("<")[2].rstrip(">")


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.replace("_", "-").split("-"))


def camel_case(name: str) -> str:
    return name[0] + pascal_case(name)[1:]


def wrap(prose: str, indent: str = "") -> list[str]:
    return textwrap.wrap(prose, WIDTH, initial_indent=indent, subsequent_indent=indent,
                         break_on_hyphens=False)


def fill(items: Iterable[str], indent: str) -> Iterator[str]:
    """Lines of the items, separated by spaces. No item is broken."""
    line = ""
    for item in items:
        if line and len(f"{indent}{line} {item}") > WIDTH:
            yield indent + line
            line = ""
        line = f"{line} {item}".lstrip()
    yield indent + line


def bracket(opening: str, items: list[str], closing: str, indent: str = "",
            step: str = "    ") -> list[str]:
    """A list with commas between brackets: on one line if it fits, else indented by `step`."""
    line = f"{indent}{opening}{', '.join(items)}{closing}"
    if len(line) <= WIDTH:
        return [line]
    return [indent + opening, *fill((f"{item}," for item in items), indent + step),
            indent + closing]
