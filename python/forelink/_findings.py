"""Reads what papers found about pairs of terms."""

import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import pandas as pd

from . import _inputs, _native
from ._frames import frame
from ._inputs import Papers, StrPath
from ._keywords import FindingOptions
from ._listener import Listener, Progress
from ._options import keywords, texts

Questions = StrPath | pd.DataFrame | Iterable[tuple[str, str]]


def _pairs_file(pairs: Questions, folder: Path) -> str:
    if isinstance(pairs, str | os.PathLike):
        return os.path.expanduser(pairs)
    if not isinstance(pairs, pd.DataFrame):
        pairs = pd.DataFrame(_inputs.pairs(pairs), columns=["term_a", "term_b"])
    path = folder / "the pairs"
    # A column of ids with gaps holds floats, which would be written as 123.0.
    pairs.convert_dtypes().to_csv(path, index=any(pairs.index.names))
    return str(path)


def findings(
    papers: Papers, pairs: Questions, *, progress: Progress = None, **options: Unpack[FindingOptions]
) -> pd.DataFrame:
    """Read what each paper found about two terms, as `forelink findings` does.

    Args:
        papers: Files or folders, a data frame, or dictionaries.
        pairs: A file or a data frame with the columns `term_a`, `term_b` and perhaps `id`, or a list of
            pairs. A pair without an id is put to every paper that names both terms.
        progress: As for `Study`.
        options: `id_column` and the other flags of `forelink findings`.
    """
    given = texts("findings", keywords(options, FindingOptions))
    with tempfile.TemporaryDirectory() as name, Listener(progress, name + "/") as listener:
        files = _inputs.files_of(papers, Path(name))
        answer = _native.findings(listener, files, _pairs_file(pairs, Path(name)), given)
    return frame("Finding", json.loads(answer))
