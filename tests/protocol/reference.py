"""Turns the operation table, on standard input, into docs/reference.md."""

import json
import sys
import textwrap
from typing import Any

INTRODUCTION = """# Operation reference

Every operation and its fields, as `help` gives them; `make reference` writes this page from the
daemon's own table. Each request may also have an `id` and a `world`. [The protocol](protocol.md)
says what the answers mean. The examples work in order against `docs/examples/demo.json`.
"""


def wrap(prose: str) -> str:
    return textwrap.fill(prose, width=100, break_on_hyphens=False)


def section(operation: dict[str, Any]) -> str:
    needs = " Needs the full token." if operation["writes"] else ""
    lines = [f"## {operation['name']}", "", operation["summary"] + needs, ""]
    if operation["fields"]:
        lines += ["| field | type | meaning |", "|---|---|---|"]
        for field in operation["fields"]:
            required = ", required" if field["required"] else ""
            lines.append(f"| `{field['name']}` | {field['type']}{required} | {field['about']} |")
        lines.append("")
    lines += [wrap(f"Reply: {operation['reply']}."), "", "```json", operation["example"], "```", ""]
    return "\n".join(lines)


def main() -> None:
    operations = json.load(sys.stdin)["operations"]
    links = " · ".join(f"[{each['name']}](#{each['name']})" for each in operations)
    sys.stdout.write("\n".join([INTRODUCTION, wrap(links) + "\n", *map(section, operations)]))


if __name__ == "__main__":
    main()
