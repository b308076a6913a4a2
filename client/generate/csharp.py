"""Generates the C# client's methods and types, and the .meta files that Unity needs."""

import hashlib
from collections.abc import Iterator
from html import escape
from pathlib import Path

from table import (NOTICE, WIDTH, Member, Operation, Table, Type, camel_case, fill, pascal_case,
                   split, wrap)

FOLDER = Path("client/csharp")
TYPES = {"boolean": "bool", "number": "double", "integer": "long", "string": "string",
         "point": "Vec", "json": "object", "shape": "Shape", "pose": "Placement"}
READERS = {"boolean": "Boolean", "number": "Number", "integer": "Integer", "string": "String",
           "point": "Point", "json": "Any"}
# UnityEngine has types of these names, which would be ambiguous in any script that used both.
RENAMED = {"Collider": "ColliderDef", "Rect": "Rectangle"}
KEYWORDS = {"base", "checked", "class", "default", "event", "fixed", "in", "object", "out", "ref"}
HEADER = [f"// {NOTICE}", "using System.Collections.Generic;", "", "namespace Collided", "{"]


def indent(lines: Iterator[str] | list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def block(heading: str, body: Iterator[str] | list[str]) -> list[str]:
    return [heading, "{", *indent(body), "}"]


def doc(text: str, tag: str = "summary", attributes: str = "") -> list[str]:
    """For a member of a class, which is indented twice."""
    opening, text = f"/// <{tag}{attributes}>", escape(text, quote=False)
    if len(line := f"{opening}{text}</{tag}>") <= WIDTH - 8:
        return [line]
    return [opening, *(line[8:] for line in wrap(text, " " * 8 + "/// ")), f"/// </{tag}>"]


def is_object(table: Table, schema: str) -> bool:
    return schema in table.types and not table.types[schema].values


def is_value_type(table: Table, schema: str) -> bool:
    """Objects that only requests have are structs, so that a frame's moves make no garbage."""
    if is_object(table, schema):
        related = table.types[schema].base or any(t.base == schema for t in table.types.values())
        return schema not in table.outputs and not related
    return schema in TYPES and schema not in ("string", "json")


def spell(table: Table, schema: str, lists: str = "List<{}>",
          maps: str = "Dictionary<string, {}>") -> str:
    outer, inner = split(schema)
    if inner:
        return (maps if outer == "map" else lists).format(spell(table, inner, lists, maps))
    if schema in table.replies:
        return "Reply" if schema == "Done" else f"{schema}Reply"
    return RENAMED.get(schema, schema) if is_object(table, schema) else TYPES.get(schema, "string")


def write(table: Table, schema: str, value: str, depth: int = 0) -> str:
    """A call on a JsonWriter."""
    outer, inner = split(schema)
    if inner:
        out, item = ("o", "x") if depth == 0 else (f"o{depth}", f"x{depth}")
        return (f"{'Map' if outer == 'map' else 'List'}({value}, "
                f"({out}, {item}) => {out}.{write(table, inner, item, depth + 1)})")
    if is_object(table, schema) or schema in ("shape", "pose"):
        return f"Object({value})"
    return f"Any({value})" if schema == "json" else f"Write({value})"


def read(table: Table, schema: str, depth: int = 0) -> str:
    """A call on a JsonReader."""
    outer, inner = split(schema)
    if inner:
        reader = "xyz"[depth]
        return (f"{'Map' if outer == 'map' else 'List'}"
                f"({reader} => {reader}.{read(table, inner, depth + 1)})")
    if is_object(table, schema):
        return f"Object(new {spell(table, schema)}())"
    return f"{READERS.get(schema, 'String')}()"


def write_member(table: Table, member: Member, value: str) -> str:
    key = f'w.Key("{member.name}")'
    if member.required:
        return f"{key}.{write(table, member.schema, value)};"
    unwrapped = value + ".Value" * is_value_type(table, member.schema)
    return f"if ({value} != null) {key}.{write(table, member.schema, unwrapped)};"


def field_name(table: Table, owner: Type, member: Member) -> str:
    """C# forbids a member with the name of its class."""
    name = pascal_case(member.name)
    return name + "Value" * (name == spell(table, owner.name))


def fields(table: Table, named: Type) -> Iterator[str]:
    is_input = named.name in table.inputs
    for member in named.members:
        spelt = spell(table, member.schema, "IReadOnlyList<{}>" if is_input else "List<{}>")
        # In a reply, a flag that is left out is false.
        may_lack = not member.required and (is_input or member.schema != "boolean")
        nullable = is_value_type(table, member.schema) and (may_lack or member.nullable)
        name = field_name(table, named, member)
        yield from (*doc(member.about), f"public {spelt}{'?' * nullable} {name};")
        if member.one_or_list:
            yield from (*doc(f"in place of {name}, when it is a list"),
                        f"public List<{spelt}> {name}List;")


def read_method(table: Table, named: Type) -> list[str]:
    cases = []
    for member in named.members:
        name, label = field_name(table, named, member), f'case "{member.name}":'
        assignment = f"{name} = r.{read(table, member.schema)};"
        if member.one_or_list:
            as_list = f"if (r.AtList) {name}List = r.{read(table, f'list<{member.schema}>')};"
            cases += [label, *indent([as_list, f"else {assignment}", "break;"])]
        else:
            cases.append(f"{label} {assignment} break;")
    return block("internal override void ReadMember(JsonReader r, string key)",
                 block("switch (key)", [*cases, "default: base.ReadMember(r, key); break;"]))


def write_method(table: Table, named: Type) -> list[str]:
    members = [write_member(table, member, field_name(table, each, member))
               for each in table.lineage(named.name) for member in each.members]
    return block("void IWritable.WriteTo(JsonWriter w)",
                 ["w.Open('{');", *members, "w.Close('}');"])


def object_type(table: Table, named: Type) -> list[str]:
    name, body, bases = spell(table, named.name), list(fields(table, named)), []
    if named.base:
        bases.append(spell(table, named.base))
    elif named.name in table.outputs:
        bases.append("Reply" if named.name in table.replies else "Readable")
    if shorthand := table.shorthand(named.name):
        body += ["", f"public static implicit operator {name}"
                 f"({spell(table, shorthand.schema)} value) =>",
                 f"    new {name} {{ {field_name(table, named, shorthand)} = value }};"]
    if named.name in table.outputs:
        body += ["", *read_method(table, named)]
    if named.name in table.inputs:
        bases.append("IWritable")
        body += ["", *write_method(table, named)]
    kind = "struct" if is_value_type(table, named.name) else "class"
    return block(f"public {kind} {name} : {', '.join(bases)}", body)


def enumeration(named: Type) -> list[str]:
    """Strings, since a later daemon may add values."""
    return block(f"public static class {named.name}",
                 [f'public const string {pascal_case(v)} = "{v}";' for v in named.values])


def types(table: Table) -> Iterator[str]:
    for named in table.types.values():
        if named.name != "Done":
            yield from ("", *doc(named.about))
            yield from enumeration(named) if named.values else object_type(table, named)


def parameter_name(field: Member) -> str:
    return "@" * (field.name in KEYWORDS) + camel_case(field.name)


def parameter(table: Table, field: Member) -> str:
    spelt = spell(table, field.schema, "IEnumerable<{}>", "IEnumerable<KeyValuePair<string, {}>>")
    if field.required:
        return f"{spelt} {parameter_name(field)}"
    return f"{spelt}{'?' * is_value_type(table, field.schema)} {parameter_name(field)} = null"


def method(table: Table, op: Operation) -> Iterator[str]:
    given = sorted(op.parameters, key=lambda field: not field.required)
    reply = spell(table, op.reply)
    yield from ("", *doc(op.summary))
    for field in given:
        yield from doc(field.about, "param", f' name="{camel_case(field.name)}"')
    opening = f"public Pending<{reply}> {pascal_case(op.name)}("
    declared = [parameter(table, field) + ("," if field != given[-1] else ")") for field in given]
    if len(line := opening + (" ".join(declared) or ")")) > WIDTH - 8:
        yield opening
        *lines, line = (each[8:] for each in fill(declared, " " * 12))
        yield from lines
    names_world = "world != null" if op.in_client_world else "false"
    yield from block(line, [
        f'JsonWriter w = Begin("{op.name}");',
        *(write_member(table, field, parameter_name(field)) for field in given),
        f'return Enqueue(w, "{op.name}", {names_world}, new {reply}());',
    ])


def client(table: Table) -> Iterator[str]:
    worldless = sorted(f'"{op.name}",' for op in table.operations if not op.in_client_world)
    yield "// These name their own world or need none."
    yield from ("static readonly HashSet<string> Worldless = new HashSet<string>", "{",
                *(line[8:] for line in fill(worldless, " " * 12)), "};")
    for op in table.operations:
        yield from method(table, op)


def meta_files(generated: list[Path]) -> dict[str, list[str]]:
    """In a package from git, Unity ignores any file that has no .meta file with a GUID."""
    found = {*FOLDER.glob("*.*"), FOLDER / "Runtime", *FOLDER.glob("Runtime/*"), *generated}
    return {
        f"{path}.meta": ["fileFormatVersion: 2",
                         f"guid: {hashlib.sha256(f'collided/{path}'.encode()).hexdigest()[:32]}",
                         *["folderAsset: yes"] * path.is_dir()]
        for path in found if path.suffix != ".meta" and not path.name.startswith(".")
    }


def generate(table: Table) -> dict[str, list[str]]:
    sources = {
        FOLDER / "Runtime/Operations.cs": block("public sealed partial class Client",
                                                client(table)),
        FOLDER / "Runtime/Types.cs": list(types(table))[1:],
    }
    files = {str(path): [*HEADER, *indent(body), "}"] for path, body in sources.items()}
    return files | meta_files(list(sources))
