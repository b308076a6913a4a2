"""Generates the Node client's list of methods, and its TypeScript declarations."""

from collections.abc import Iterator

from table import (NOTICE, WIDTH, Member, Operation, Table, Type, bracket, camel_case, fill,
                   pascal_case, split, wrap)

SCALARS = {"integer": "number", "json": "unknown", "shape": "Shape", "pose": "Placement"}

# Release 1.0 let any key of these replies be read.
OPEN_REPLIES = {"Reloaded", "Stats", "Help"}

# Narrower signatures, which come before the general one.
OVERLOADS = {"point-in": [
    ("{ point: Point }", "{ inside: boolean }"),
    ("{ points: readonly Point[] }", "{ inside: boolean[] }"),
]}

HEADER = f"""// The fields and replies of each operation. Replies may gain members and values.
// {NOTICE}

export type Point = readonly number[] | Float32Array | Float64Array | {{ x: number; y: number }};
export type Vector = [x: number, y: number];
/** [x, y] or [x, y, angle]. */
export type Placement = Point | Pose;
export type Names = readonly string[] | ReadonlySet<string>;
export type ByName<T> = Readonly<Record<string, T>> | ReadonlyMap<string, T>;
/** A collider's name, an inline shape, or a collider's present shape at another pose. */
export type Shape = string | Collider | ({{ name: string }} & Partial<Pose>);

export interface Done {{ ok: true }}
export type Reply = Done & Record<string, unknown>;
"""


def input_type(table: Table, schema: str) -> str:
    outer, inner = split(schema)
    if inner:
        item = input_type(table, inner)
        if outer == "map":
            return f"ByName<{item}>"
        return f"readonly ({item})[]" if " " in item else f"readonly {item}[]"
    if schema in table.types and (shorthand := table.shorthand(schema)):
        return f"{input_type(table, shorthand.schema)} | {schema}"
    return {**SCALARS, "point": "Point"}.get(schema, schema)


def output_type(table: Table, schema: str) -> str:
    outer, inner = split(schema)
    if inner:
        item = output_type(table, inner)
        return {"map": f"Record<string, {item}>", "pair": f"[{item}, {item}]",
                "list": f"({item})[]" if "|" in item else f"{item}[]"}[outer]
    if schema in table.types and table.types[schema].values:
        return f"{schema} | (string & {{}})"  # any string, but editors still offer the values
    return {**SCALARS, "point": "Vector"}.get(schema, schema)


def comment(text: str, indent: str = "") -> list[str]:
    line = f"{indent}/** {text} */"
    if len(line) <= WIDTH:
        return [line]
    return [f"{indent}/**", *wrap(text, f"{indent} * "), f"{indent} */"]


def declaration(member: Member, spelt: str) -> list[str]:
    spelt += f" | {spelt}[]" * member.one_or_list + " | null" * member.nullable
    return [*comment(member.about, "  "), f"  {member.name}{'?' * (not member.required)}: {spelt};"]


def named_type(table: Table, named: Type) -> Iterator[str]:
    yield from comment(named.about)
    if named.values:
        yield f"export type {named.name} ="
        yield "\n".join(fill((f'| "{value}"' for value in named.values), "  ")) + ";"
        return
    bases = ", ".join(filter(None, [named.base, "Done" * (named.name in table.replies)]))
    yield f"export interface {named.name}{' extends ' * bool(bases)}{bases} {{"
    spell = input_type if named.name in table.inputs else output_type
    for member in named.members:
        yield from declaration(member, spell(table, member.schema))
    yield "}"


def fields_interface(table: Table, op: Operation) -> Iterator[str]:
    yield f"export interface {pascal_case(op.name)}Fields {{"
    for field in op.parameters:
        is_names = field.schema == "list<string>"
        yield from declaration(field, "Names" if is_names else input_type(table, field.schema))
    yield from ("}", "")


def method(op: Operation) -> Iterator[str]:
    name, fields = camel_case(op.name), f"{pascal_case(op.name)}Fields"
    for given, reply in OVERLOADS.get(op.name, []):
        yield from comment(op.summary, "  ")
        yield from bracket(f"{name}(", [f"fields: {fields} & {given}"],
                           f"): Promise<Done & {reply}>;", "  ", "  ")
    may_omit = not any(field.required for field in op.parameters)
    parameter = f"fields{'?' * may_omit}: {fields}" if op.parameters else ""
    yield from comment(op.summary, "  ")
    yield f"  {name}({parameter}): Promise<{op.reply}{' & Reply' * (op.reply in OPEN_REPLIES)}>;"


def declarations(table: Table) -> Iterator[str]:
    yield HEADER
    yield "export interface Operations {"
    for op in table.operations:
        yield from method(op)
    yield from ("}", "")
    for op in table.operations:
        yield from fields_interface(table, op) if op.parameters else ()
    for named in table.types.values():
        yield from (*named_type(table, named), "") if named.name != "Done" else ()


def module(table: Table) -> Iterator[str]:
    yield from ('"use strict";', f"// {NOTICE}", "", "// The operation that each method sends.")
    yield "const METHODS = {"
    yield from (f'  {camel_case(op.name)}: "{op.name}",' for op in table.operations)
    yield from ("};", "", "// These name their own world or need none.")
    yield from bracket("const WORLDLESS = new Set([", sorted(
        f'"{op.name}"' for op in table.operations if not op.in_client_world), "]);", step="  ")
    yield from ("", "module.exports = { METHODS, WORLDLESS };")


def generate(table: Table) -> dict[str, list[str]]:
    return {
        "client/node/operations.js": list(module(table)),
        "client/node/types.d.ts": list(declarations(table))[:-1],
    }
