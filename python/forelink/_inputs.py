"""Turns what users pass into what the library reads."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .errors import UsageError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]
Papers = Paths | pd.DataFrame | Iterable[Mapping[str, Any]]
Names = str | Iterable[str]
Date = int | str
Span = int | str


def paths(given: Paths | None) -> list[str]:
    if given is None:
        return []
    return [os.path.expanduser(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]


def names(given: Names) -> list[str]:
    """A lone string is one name."""
    return [given] if isinstance(given, str) else [str(name) for name in given]


def pairs(given: pd.DataFrame | Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    if isinstance(given, pd.DataFrame):
        if not {"term_a", "term_b"} <= set(given.columns):
            raise UsageError(f"the pairs need the columns term_a and term_b (found: {list(given.columns)}).")
        given = zip(given["term_a"], given["term_b"], strict=True)
    rows = list(given)
    for row in rows:
        if isinstance(row, str) or len(row) != 2:
            raise UsageError(f"{row!r} is no pair. Give a list of pairs, such as [('TP53', 'MDM2')].")
    return [(str(_plain(a)), str(_plain(b))) for a, b in rows]


def _plain(value: Any) -> Any:
    """For JSON. A column with gaps holds its years and ids as floats, and its gaps in several forms."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if pd.api.types.is_list_like(value):
        return [item for item in map(_plain, value) if item is not None]
    if pd.isna(value):
        return None
    if isinstance(value, float | np.floating):
        return int(value) if value.is_integer() else str(value)
    if isinstance(value, date | np.datetime64):
        return str(value)[:10]
    return value.item() if isinstance(value, np.generic) else str(value)


def _rows(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = [str(column) for column in frame.columns]
    return (dict(zip(columns, row, strict=True)) for row in frame.itertuples(index=False, name=None))


def files_of(papers: Papers | None, folder: Path) -> list[str]:
    """Records go to a file in `folder`, one on each line, and so through the same reader as any other."""
    if papers is None or isinstance(papers, str | os.PathLike):
        return paths(papers)
    if isinstance(papers, Mapping):
        raise UsageError("give a list of records or a data frame, not one dictionary.")
    is_frame = isinstance(papers, pd.DataFrame)
    items: Iterator[Any] = _rows(papers) if isinstance(papers, pd.DataFrame) else iter(papers)
    first = next(items, None)
    if first is None:
        raise UsageError("there are no papers to ingest: the list or the data frame is empty.")
    if isinstance(first, str | os.PathLike):
        return paths([first, *items])
    path = folder / ("the data frame" if is_frame else "the list of records")
    with path.open("w", encoding="utf-8", errors="replace") as lines:
        for number, record in enumerate(chain([first], items), 1):
            if not isinstance(record, Mapping):
                raise UsageError(f"record {number} is a {type(record).__name__}. Give a dictionary for each.")
            lines.write(json.dumps(_plain(record), ensure_ascii=False) + "\n")
    return [str(path)]
