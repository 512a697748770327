"""Splits the user docs into sections, each with its code blocks and tables."""

import re
from dataclasses import dataclass
from pathlib import Path

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TABLE = re.compile(r"^\| (Column|Key|Request) \|.*\n.*\n((?:\|.*\n)+)", re.MULTILINE)
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)


@dataclass
class Block:
    """A fenced block, whose kind is its language, or a table's rows, whose kind is its first heading."""

    kind: str
    text: str


def sections(page: Path) -> list[list[Block]]:
    """Return the blocks of each second-level section, in order."""
    result = []
    for section in re.split(r"^## ", page.read_text(), flags=re.MULTILINE):
        found = sorted([*FENCE.finditer(section), *TABLE.finditer(section)], key=re.Match.start)
        result.append([Block(each[1], each[2]) for each in found])
    return result


def blocks(*kinds: str) -> list[Block]:
    """Return all the pages' blocks of these kinds."""
    return [block for page in PAGES for each in sections(page) for block in each if block.kind in kinds]


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def code_spans(text: str) -> list[str]:
    return re.findall(r"`([^`]+)`", text)


def rows(table: Block) -> list[list[str]]:
    return [line.strip("| ").split(" | ") for line in table.text.splitlines()]


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", name).lower().replace(" ", "-") for name in HEADING.findall(prose(page))}
