"""Generates the Python client's methods and types."""

import keyword
from collections.abc import Iterator

from table import (NOTICE, Member, Operation, Table, Type, bracket, innermost, optional, split,
                   wrap)

SCALARS = {"boolean": "bool", "number": "float", "integer": "int", "string": "str", "json": "Any"}
INPUTS = {**SCALARS, "point": "t.Point", "shape": "t.Shape", "pose": "t.Point",
          "Collider": "t.Collider", "list<string>": "t.Names"}

# Release 1.0 named these types differently, or left them as plain dictionaries.
RELEASED = {
    "Overlaps": "Hits", "Impacts": "Hits", "Neighbours": "Hits", "SensorEvent": "Event",
    "Pose": "dict[str, float]", "Rect": "dict[str, float]", "Circle": "dict[str, float]",
    "Collider": "dict[str, Any]", "Reloaded": "Reply", "Stats": "Reply", "Help": "Reply",
}

TYPES_HEADER = f'''"""The types of fields and replies, which are dictionaries and may gain keys."""
# {NOTICE}

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypedDict

Point = Sequence[float] | Mapping[str, float]
Collider = Mapping[str, Any]
Shape = str | Collider
Names = Collection[str]
Reply = dict[str, Any]
'''

OPERATIONS_HEADER = f'''"""One typed method for each operation. docs/reference.md describes them."""
# {NOTICE}

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from . import types as t
from .method import Submitter, operation, request
from .wire import Request


class Operations(Submitter):'''


def input_type(table: Table, schema: str) -> str:
    outer, inner = split(schema)
    if schema in INPUTS:
        return INPUTS[schema]
    if inner:
        item = input_type(table, inner)
        return f"Mapping[str, {item}]" if outer == "map" else f"Sequence[{item}]"
    if table.types[schema].values:
        return f"t.{schema}"
    # Not a TypedDict, which a caller's ordinary dictionary would fail to match.
    shorthand = table.shorthand(schema)
    return (f"{input_type(table, shorthand.schema)} | " if shorthand else "") + "Mapping[str, Any]"


def is_hit(table: Table, name: str) -> bool:
    """One Hit type has the members of every kind of hit, as in release 1.0."""
    return table.lineage(name)[0].name == "Hit"


def output_type(table: Table, schema: str) -> str:
    outer, inner = split(schema)
    if inner:
        item = output_type(table, inner)
        return f"dict[str, {item}]" if outer == "map" else f"list[{item}]"
    if schema not in table.types:
        return {**SCALARS, "point": "list[float]"}[schema]
    if table.types[schema].values:
        return f"{schema} | str"  # a later daemon may add values
    return "Hit" if is_hit(table, schema) else RELEASED.get(schema, schema)


def member_type(table: Table, member: Member) -> str:
    spelt = output_type(table, member.schema)
    return spelt + f" | list[{spelt}]" * member.one_or_list + " | None" * member.nullable


def members_of(table: Table, named: Type) -> list[Member]:
    if not is_hit(table, named.name):
        return table.members(named.name)
    members = {member.name: member for member in table.members("Hit")}
    for kind in table.types.values():
        for member in kind.members * is_hit(table, kind.name):
            members.setdefault(member.name, optional(member))
    return list(members.values())


def docstring(text: str, indent: str) -> list[str]:
    return wrap(f'"""{text}"""', indent)


def typed_dict(table: Table, name: str, bases: list[str], members: list[Member],
               about: str) -> Iterator[str]:
    """Its members are all required, or all optional."""
    total = ["total=False"] * any(not member.required for member in members)
    if reserved := [member for member in members if keyword.iskeyword(member.name)]:
        keys = [f'"{member.name}": {member_type(table, member)}' for member in reserved]
        holder = f"_{name.lstrip('_')}{'Optional' if total else 'Required'}Keywords"
        yield from ("", "", *bracket(f'{holder} = TypedDict("{holder}", {{', keys,
                                     ", ".join(["}", *total]) + ")"))
        bases = [*bases, holder]
    yield from ("", "", f"class {name}({', '.join((bases or ['TypedDict']) + total)}):")
    body = [f"    {m.name}: {member_type(table, m)}" for m in members if m not in reserved]
    if about:
        body = [*docstring(about, "    "), *[""] * bool(body), *body]
    yield from body or ["    pass"]


def reply_class(table: Table, named: Type, done: set[str]) -> Iterator[str]:
    """The class, after those that it uses. Python 3.10 needs two for a mix of required keys."""
    name = output_type(table, named.name)
    if name in done or not name.isidentifier():
        return
    done.add(name)
    named = table.types.get(name, named)
    members = members_of(table, named)
    for used in (innermost(member.schema) for member in members):
        if used in table.types:
            yield from reply_class(table, table.types[used], done)
    bases = ["Done"] * (named.name in table.replies)
    required = [member for member in members if member.required]
    others = [member for member in members if not member.required]
    if required and others:
        yield from typed_dict(table, f"_{name}", bases, required, "")
        bases = [f"_{name}"]
    about = "What a search found." if name == "Hits" else named.about
    yield from typed_dict(table, name, bases, others or required, about)


def types_module(table: Table) -> Iterator[str]:
    yield TYPES_HEADER
    for named in table.types.values():
        if named.values:
            yield from bracket(f"{named.name} = Literal[", [f'"{v}"' for v in named.values], "]")
    yield from ("", "# These name their own world or need none.")
    yield from bracket("WORLDLESS = frozenset({", sorted(
        f'"{op.name}"' for op in table.operations if not op.in_client_world), "})")
    yield from ("", "", "class Done(TypedDict):", "    ok: bool")
    done = {"Done", "Reply"}
    for op in table.operations:
        yield from reply_class(table, table.types[op.reply], done)


def parameter(table: Table, field: Member) -> str:
    declared = f"{'from_' if field.name == 'from' else field.name}: "
    spelt = input_type(table, field.schema)
    return declared + spelt + ("" if field.required else " | None" * (spelt != "Any") + " = None")


def method(table: Table, op: Operation) -> Iterator[str]:
    positional = [parameter(table, field) for field in op.parameters if field.positional]
    named = [parameter(table, field) for field in op.parameters if not field.positional]
    yield "    @operation"
    yield from bracket(f"def {op.name.replace('-', '_')}(",
                       ["self", *positional, *["*"] * bool(named), *named],
                       f") -> Request[t.{output_type(table, op.reply)}]:", "    ")
    yield from docstring(op.summary, "        ")
    yield from (f'        return request("{op.name}", locals())', "")


def generate(table: Table) -> dict[str, list[str]]:
    methods = [line for op in table.operations for line in method(table, op)]
    return {
        "client/python/collided/types.py": list(types_module(table)),
        "client/python/collided/operations.py": [OPERATIONS_HEADER, *methods[:-1]],
    }
