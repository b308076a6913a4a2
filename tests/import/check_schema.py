"""Check that the schema accepts exactly the collider files that the daemon loads without complaint.

Run from the project's root: check_schema.py DAEMON
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema

FIXTURES = Path("tests/import/fixtures")
GOOD_FILES = [Path("docs/examples/demo.json"), FIXTURES / "shapes.json", FIXTURES / "arrow.json"]


def daemon_accepts(daemon: str, path: Path) -> bool:
    """Whether the file loads with no warning."""
    result = subprocess.run([daemon, "--check", str(path)], capture_output=True, check=False)
    return result.returncode == 0 and b"warning:" not in result.stdout + result.stderr


def main(daemon: str) -> int:
    schema = json.loads(Path("docs/collider.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    listed = json.loads((FIXTURES / "schema_cases.json").read_text(encoding="utf-8"))
    cases = [(True, json.loads(path.read_text(encoding="utf-8"))) for path in GOOD_FILES]
    cases += [(kind == "good", content) for kind in ("good", "bad") for content in listed[kind]]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy("docs/examples/cave.png", folder)
        path = Path(folder, "case.json")
        for good, content in cases:
            path.write_text(json.dumps(content), encoding="utf-8")
            by_schema, by_daemon = validator.is_valid(content), daemon_accepts(daemon, path)
            if by_schema != good or by_daemon != good:
                failures += 1
                print(f"{good=}, but {by_schema=} and {by_daemon=}: {json.dumps(content)}")
    print(f"schema: {len(cases)} files, {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
