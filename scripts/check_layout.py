"""Checks the rules of docs/architecture.md that no compiler does, and prints each place that breaks one."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include only those before it.
ORDER = [
    "base",
    "options",
    "compute",
    "pu",
    "read",
    "terms",
    "fetch",
    "study",
    "graph",
    "ingest",
    "models",
    "forecast",
    "explain",
    "evaluate",
    "screen",
    "report",
    "api",
    "output",
    "server",
    "cli",
    "python",
]
MAY_KNOW_TRP = (
    "src/models/trp/",
    "src/models/model.",
    "src/options/",
    "src/evaluate/paper/",
    "src/report/paper_",
)
ALIAS = re.compile(r"^(?:using (?:\w+::)+(\w+);|namespace (\w+) = .*)$", re.MULTILINE)


def faults_of_includes(path: str, text: str) -> Iterator[str]:
    own = path.split("/")[1]
    for header in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
        folder = header.split("/")[0]
        if folder != "forelink" and ORDER.index(folder) > ORDER.index(own):
            yield f"includes {header}, but {folder} comes after {own}"
        if "/cpu/" in header and "/cpu/" not in path and not path.endswith("/engine.cpp"):
            yield f"includes {header}, but only a model's engine.cpp may know a device's code"
    code = re.sub(r"//.*", "", text)
    if not path.startswith(MAY_KNOW_TRP) and re.search(r"trp", code, re.IGNORECASE):
        yield "names TRP, which only its folder, the registry, the options and the paper protocol may"


def unused_aliases(text: str) -> Iterator[str]:
    """clang-tidy looks for these only in a unit's main file, which in a unity build is none of ours."""
    for found in ALIAS.finditer(text):
        name = found[1] or found[2]
        if not re.search(rf"\b{name}\b", text[found.end() :]):
            yield f"never uses '{found[0]}'"


def repeated_conditions(text: str) -> Iterator[str]:
    """The same goes for an #if inside another with the same condition."""
    outer: list[str] = []
    for word, condition in re.findall(r"^#(if|ifdef|ifndef|endif)\b(.*)", text, re.MULTILINE):
        if word == "endif":
            outer.pop()
            continue
        if condition in outer:
            yield f"tests{condition} inside a test of the same"
        outer.append(condition)


def main() -> int:
    faults = []
    for path in sorted(path for folder in ("src", "tests") for path in Path(folder).rglob("*.[ch]*")):
        if path.suffix not in (".cpp", ".h"):
            continue
        text = path.read_text(encoding="utf-8")
        found = [*repeated_conditions(text), *(unused_aliases(text) if path.suffix == ".cpp" else ())]
        if path.parts[0] == "src":
            found += faults_of_includes(path.as_posix(), text)
        faults += [f"{path} {fault}." for fault in found]
    print(*faults, sep="\n", end="\n" if faults else "")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
