"""Generates docs/reference.md."""

from collections.abc import Iterator

from table import Member, Operation, Table, Type, innermost, split, wrap

INTRODUCTION = """# Operation reference

Every operation, with its fields and its reply; `make generate` writes this page from the daemon's
own table. Each request may also have an `id` and a `world`. [The protocol](protocol.md) says what
the answers mean. The examples work in order against `docs/examples/demo.json`.
"""
CONTAINERS = {"list": "list of", "pair": "pair of", "map": "names to"}


def heading(named: Type) -> str:
    """The suffix keeps a type's anchor apart from that of an operation of the same name."""
    return f"{named.name} {'values' if named.values else 'object'}"


def spell(table: Table, schema: str) -> str:
    outer, inner = split(schema)
    if inner:
        return f"{CONTAINERS[outer]} {spell(table, inner)}"
    if schema in table.types:
        return f"[{schema}](#{heading(table.types[schema]).lower().replace(' ', '-')})"
    return {"json": "any JSON"}.get(schema, schema)


def rows(table: Table, title: str, members: list[Member], required: str) -> Iterator[str]:
    if members:
        yield from (f"| {title} | type | meaning |", "|---|---|---|")
        for member in members:
            notes = (" or a list" * member.one_or_list + " or null" * member.nullable
                     + f", {required}" * member.required)
            yield f"| `{member.name}` | {spell(table, member.schema)}{notes} | {member.about} |"
        yield ""


def operation_section(table: Table, op: Operation) -> Iterator[str]:
    yield from (f"## {op.name}", "", *wrap(op.summary + " Needs the full token." * op.writes), "")
    yield from rows(table, "field", op.fields, "required")
    yield from rows(table, "in the reply", table.members(op.reply), "always")
    yield from ("```json", op.example, "```", "")


def type_section(table: Table, named: Type) -> Iterator[str]:
    prose = named.about
    if named.values:
        prose += f" One of {', '.join(f'`{value}`' for value in named.values)}."
    if named.base:
        prose += f" It also has the members of {spell(table, named.base)}."
    if named.shorthand:
        prose += f" The value of `{named.shorthand}` alone may stand for it."
    yield from (f"### {heading(named)}", "", *wrap(prose), "")
    yield from rows(table, "member", named.members,
                    "always" if named.name in table.outputs else "required")


def generate(table: Table) -> dict[str, list[str]]:
    links = [f"[{op.name}](#{op.name})" for op in table.operations] + ["[types](#types)"]
    lines = [INTRODUCTION, *wrap(" · ".join(links)), ""]
    for op in table.operations:
        lines += operation_section(table, op)
    lines += ["## Types", ""]
    nested = {innermost(m.schema) for each in table.types.values() for m in each.members}
    for named in table.types.values():
        if named.name in nested or named.name not in table.replies:
            lines += type_section(table, named)
    return {"docs/reference.md": lines[:-1]}
