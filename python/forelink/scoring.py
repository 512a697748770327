"""A user's own model, as a row of the backtest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import UsageError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_Buffers = tuple[bytearray, bytearray, bytearray]


@dataclass(frozen=True, eq=False)
class PastGraph:
    """The literature up to a backtest's cut-off, and nothing later.

    Terms are numbered from 0 by falling degree. It can be the key of a cache, for work that is done once.
    """

    until: str
    horizon: str
    names: NDArray[np.object_]
    ids: NDArray[np.object_]
    degrees: NDArray[np.int64]
    links: "csr_array"
    """Terms by terms, with 1 for each link."""
    link_years: "csr_array"
    """The same with the year in which each was made."""
    papers: "csr_array"
    """Papers by terms, the oldest first."""
    paper_years: NDArray[np.int32]


ScoreFunction = Callable[[PastGraph, NDArray[np.int64], NDArray[np.int64]], ArrayLike]
"""Takes the graph and two arrays of term numbers, and returns each pair's score: higher is likelier."""


def _past_graph(
    until: str, horizon: str, names: list[str], ids: list[str], links: _Buffers, papers: _Buffers
) -> PastGraph:
    from scipy.sparse import csr_array

    def years(rows: _Buffers) -> NDArray[np.int32]:
        return np.frombuffer(rows[2], np.int32) // np.int32(12)

    def matrix(rows: _Buffers, values: NDArray[np.int32] | None = None) -> csr_array:
        starts, terms = np.frombuffer(rows[0], np.intp), np.frombuffer(rows[1], np.int32)
        data = np.ones(len(terms)) if values is None else values
        return csr_array((data, terms, starts), shape=(len(starts) - 1, len(names)))

    return PastGraph(
        until,
        horizon,
        np.array(names, object),
        np.array(ids, object),
        np.diff(np.frombuffer(links[0], np.int64)).astype(np.int64),
        matrix(links),
        matrix(links, years(links)),
        matrix(papers),
        years(papers),
    )


def _adapt(name: str, function: ScoreFunction) -> Callable[..., Any]:
    """Into the two steps in which the library calls it."""

    def make(*fields: Any) -> Callable[[bytearray, bytearray], NDArray[np.float32]]:
        graph = _past_graph(*fields)

        def score(*terms: bytearray) -> NDArray[np.float32]:
            a, b = (np.frombuffer(side, np.uint32).astype(np.int64) for side in terms)
            scores = np.asarray(function(graph, a, b), np.float64)
            if scores.size != a.size:
                raise UsageError(
                    f"'{name}' returned {scores.size:,} scores for {a.size:,} pairs. Give one for each."
                )
            scores = scores.ravel()
            with np.errstate(over="ignore"):
                rounded = scores.astype(np.float32)
            sample = slice(None, None, 1 + scores.size // 1000)
            if 10 * np.unique(rounded[sample]).size < np.unique(scores[sample]).size:
                raise UsageError(
                    f"the scores of '{name}' mostly tie as 32-bit numbers, which is how they are ranked. "
                    "Spread them out, as by a logarithm."
                )
            return rounded

        return score

    return make
