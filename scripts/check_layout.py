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
    "findings",
    "fetch",
    "study",
    "graph",
    "ingest",
    "models",
    "forecast",
    "explain",
    "evaluate",
    "follow",
    "survey",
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
MAY_SPELL_FLAGS = ("src/cli/", "src/base/message.cpp")
FUNCTION = re.compile(r"^(?:\[\[\w+\]\] )?[a-zA-Z][\w:<>, *&]* (\w+)\(", re.MULTILINE)
PRIVATE = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
LITERALS = re.compile(r"""//.*|'(?:\\.|[^'\n])'|R"\((?s:.*?)\)"|(?:"(?:\\.|[^"\\\n])*"\s*)+""")
OPTION = re.compile(r'(?:\{|Option\{)"([a-z-]+)", \w+\(')
ALIAS = re.compile(r"^(?:using (?:\w+::)+(\w+);|namespace (\w+) = .*)$", re.MULTILINE)


def faults_of_includes(path: str, text: str) -> Iterator[str]:
    own = path.split("/")[1]
    for header in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
        folder = header.split("/")[0]
        if folder != "forelink" and ORDER.index(folder) > ORDER.index(own):
            yield f"includes {header}, but {folder} comes after {own}"
        is_foreign = any(device in header and device not in path for device in ("/cpu/", "/cuda/"))
        if is_foreign and not path.endswith("/engine.cpp"):
            yield f"includes {header}, but only a model's engine.cpp may know a device's code"
    code = re.sub(r"//.*", "", text)
    if not path.startswith(MAY_KNOW_TRP) and re.search(r"trp(?!time)", code, re.IGNORECASE):
        yield "names TRP, which only its folder, the registry, the options and the paper protocol may"


def faults_of_messages(text: str, options: set[str]) -> Iterator[str]:
    """Only the command line may spell a flag. Elsewhere `message` names the option, for any front."""
    for found in LITERALS.finditer(text):
        if found[0].startswith(("//", "'")):
            continue
        literal = re.sub(r'"\s*"', "", found[0])
        for flag in re.findall(r"(?<![\w!-])--[a-z{][\w{}-]*", literal):
            yield f"spells the flag {flag} by hand. Use message() and <{flag[2:]}>"
        named = set(re.findall(r"<([a-z-]+)[ >]", literal))
        if re.search(r"(?<![.\w])message\(\s*$", text[max(0, found.start() - 80) : found.start()]):
            yield from (f"names <{name}> in a message, which is no option" for name in named - options)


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


def clashing_names(texts: dict[Path, str]) -> Iterator[str]:
    """In a unity build, a call to a private function could silently reach another of the same name."""
    units: dict[tuple[str, ...], Path] = {}
    for path, text in texts.items():
        if "hwy/foreach_target.h" in text:
            continue
        for name in set(FUNCTION.findall("".join(PRIVATE.findall(text)))):
            other = units.setdefault((*path.parent.parts[: 3 if "models" in path.parts else 2], name), path)
            if other != path:
                yield f"{path} has a private function '{name}', and so has {other}. Rename it."


def main() -> int:
    paths = [path for top in ("src", "tests") for path in sorted(Path(top).rglob("*"))]
    texts = {path: path.read_text(encoding="utf-8") for path in paths if path.suffix in (".cpp", ".cu", ".h")}
    faults = list(clashing_names(texts))
    options = set(OPTION.findall(texts[Path("src/options/table.cpp")]))
    for path, text in texts.items():
        found = [*repeated_conditions(text), *(unused_aliases(text) if path.suffix == ".cpp" else ())]
        if path.parts[0] == "src":
            found += faults_of_includes(path.as_posix(), text)
        if path.parts[0] == "src" and not path.as_posix().startswith(MAY_SPELL_FLAGS):
            found += faults_of_messages(text, options)
        faults += [f"{path} {fault}." for fault in found]
    print(*faults, sep="\n", end="\n" if faults else "")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
