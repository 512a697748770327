"""Writes the types of the server's answers, for `tsc -p web`, from the columns that src/output declares.

`make lint` runs it with the build folder, once the native module is there.
"""

import json
import sys
from importlib import import_module
from pathlib import Path


def main(build: Path) -> None:
    sys.path.insert(0, str(build / "python" / "forelink"))
    lines = ["declare namespace Api {", "  type Whole = number;"]
    for result, columns in json.loads(import_module("_native").result_columns()).items():
        lines.append(f"  interface {result} {{")
        for name, column in columns.items():
            lines.append(f"    '{name}'{'?' if column['is_optional'] else ''}: {column['type']};")
        lines.append("  }")
    (build / "page_types.d.ts").write_text("\n".join([*lines, "}\n"]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
