"""Forecast which terms of a field will be studied together next.

Start with `Study`, or with `screen` for a systematic review. `forelink.plot` draws the forecasts,
`forelink.pu` has the positive-unlabeled estimators for scikit-learn, and `forelink.cluster` spreads
the work over Dask.
"""

import json
import os
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._fetch import fetch_trials
from ._findings import findings
from ._screen import Screening, screen
from .errors import ForelinkError, ForelinkWarning, ShortHistoryError, UntrainedError, UsageError
from .explanation import Explanation
from .profile import Profile
from .scoring import PastGraph, ScoreFunction
from .study import Study

if TYPE_CHECKING:
    from . import cluster as cluster
    from . import plot as plot
    from . import pu as pu

__all__ = [
    "Example",
    "Explanation",
    "ForelinkError",
    "ForelinkWarning",
    "PastGraph",
    "Profile",
    "ScoreFunction",
    "Screening",
    "ShortHistoryError",
    "Study",
    "UntrainedError",
    "UsageError",
    "build_info",
    "example",
    "fetch_trials",
    "findings",
    "screen",
]


class Example(NamedTuple):
    """The files of the bundled example."""

    papers: Path
    vocab: Path


def example(folder: str | os.PathLike[str] | None = None) -> Example:
    """Write the bundled papers on human genes to a folder, by default in the user's cache."""
    return Example(*_native.write_example(folder or _native.cache_folder() / f"example-{__version__}"))


def build_info() -> dict[str, Any]:
    """The version, instruction set, models and formats of this build."""
    return dict(json.loads(_native.build_info()))


def __getattr__(name: str) -> ModuleType:
    # Each of these imports a large library, so it waits until it is asked for.
    if name in ("cluster", "plot", "pu"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__version__: str = _native.version()

os.register_at_fork(before=_native.release_threads)
