"""Ranks a pile of papers for a reviewer."""

import json
import tempfile
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import pandas as pd

from . import _inputs, _native
from ._frames import frame
from ._inputs import Papers, Paths, StrPath
from ._keywords import ScreenOptions
from ._listener import Listener, Progress
from ._options import keywords, texts


class Screening(NamedTuple):
    """The listed papers, and what `forelink screen --summary` writes."""

    rows: pd.DataFrame
    summary: dict[str, Any]


def _decision_files(decisions: Paths | pd.DataFrame | None, folder: Path) -> list[str]:
    if not isinstance(decisions, pd.DataFrame):
        return _inputs.paths(decisions)
    path = folder / "decisions.csv"
    decisions.to_csv(path, index=any(decisions.index.names))
    return [str(path)]


def screen(
    positives: Papers,
    unlabeled: Papers,
    *,
    negatives: Papers | None = None,
    decisions: Paths | pd.DataFrame | None = None,
    ris: StrPath | None = None,
    prisma: StrPath | None = None,
    progress: Progress = None,
    **options: Unpack[ScreenOptions],
) -> Screening:
    """Rank a pile by its likeness to the relevant papers, as `forelink screen` does.

    Args:
        positives: The papers known to be relevant: files or folders, a data frame, or dictionaries.
        unlabeled: The pile.
        negatives: The papers known to be irrelevant.
        decisions: Files, or a data frame such as earlier `rows` with their `decision` filled in. An empty
            data frame starts a review.
        ris: Also writes the listed papers to this file, for a reference manager.
        prisma: Also writes the PRISMA 2020 flow diagram to this file, as SVG.
        progress: As for `Study`.
        options: `top`, `list`, `reviewer`, `labels` and the other flags of `forelink screen`.
    """
    given = texts("screen", keywords(options, ScreenOptions))
    if isinstance(decisions, pd.DataFrame) and decisions.empty:
        decisions = pd.DataFrame(columns=["key", "decision"])
    with tempfile.TemporaryDirectory() as name, Listener(progress, name + "/") as listener:

        def files(papers: Papers | None, role: str) -> list[str]:
            (folder := Path(name, role)).mkdir()
            return _inputs.files_of(papers, folder)

        answer = _native.screen(
            listener,
            files(positives, "positives"),
            files(unlabeled, "unlabeled"),
            files(negatives, "negatives"),
            _decision_files(decisions, Path(name)),
            ris is not None,
            given,
        )
    fields = json.loads(answer)
    for path, text in ((ris, fields["ris"]), (prisma, fields["prisma"])):
        if path is not None:
            Path(path).expanduser().write_bytes(text.encode())
    return Screening(frame("ScreenedPaper", fields["rows"], fields["columns"]), fields["summary"])
