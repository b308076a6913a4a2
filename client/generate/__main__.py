"""Writes the files that derive from the operation table, which it reads from standard input.

Run it from the root of the checkout. With --check it writes nothing, and fails if any is stale.
"""

import json
import sys
from pathlib import Path

import csharp
import node
import python
import reference
from table import Table


def main() -> None:
    table = Table(json.load(sys.stdin))
    files = (reference.generate(table) | python.generate(table) | node.generate(table)
             | csharp.generate(table))
    for name, lines in files.items():
        path, content = Path(name), ("\n".join(lines) + "\n").encode()
        if path.exists() and path.read_bytes() == content:
            continue
        if "--check" in sys.argv:
            sys.exit(f"{name} differs from the operation table; run `make generate`")
        path.write_bytes(content)


if __name__ == "__main__":
    main()
