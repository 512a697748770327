"""The keywords that several calls share. Each means what the flag of its name does."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, Literal, TypedDict

from ._inputs import Names, Paths, names, paths

Date = int | str
Span = int | str


class ReadOptions(TypedDict, total=False):
    """How papers are read and tagged."""

    vocab: Paths | None
    terms_from: Literal["given", "text", "both"] | None
    extra_terms: Paths | None
    stop_list: Paths | None
    max_terms: int | None
    id_column: str
    year_column: str
    title_column: str
    abstract_column: str
    terms_column: Names
    term_separator: str
    strict: bool


class TrainOptions(TypedDict, total=False):
    """Of training. Those from `risk` on are TRP's."""

    seed: int
    min_papers: int
    max_links: int | None
    risk: Literal["upu", "nnpu", "pn"]
    prior: float | None
    aggregator: Literal["mean", "maxpool"]
    neighbors: Literal["exact", "sampled"]
    window: Span | None
    windows: int
    epochs: int | None
    batch: int
    learning_rate: float
    elbo_weight: float
    validate: bool
    rate_grid: bool


class ModelChoice(TypedDict, total=False):
    """Which model answers."""

    model: Literal["walk", "trp"] | None
    as_of: Date | None
    min_papers: int | None


class PairOptions(ModelChoice, total=False):
    """The same, with terms that have no links yet, each with its description."""

    new_terms: Mapping[str, str] | Names | None


class Query(PairOptions, total=False):
    """Which pairs are ranked, and how."""

    top: int
    types: Names | None
    rank: Literal["useful", "likely"]
    keep: Names | None
    sort: Literal["probability", "surprise"]
    candidates: Iterable[str] | None
    subtypes: bool
    shortlist: int | None
    prune: bool | None


def keywords(given: Mapping[str, Any], kind: type) -> dict[str, Any]:
    """As the library takes them. One that `kind` does not have is refused."""
    known = list(kind.__annotations__)
    for name in given.keys() - known:
        close = get_close_matches(name, known, 1)
        advice = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(known)}."
        raise TypeError(f"unexpected keyword '{name}'. {advice}")
    plain = {name: value for name, value in given.items() if value is not None}
    for name, value in plain.items():
        if name in ("vocab", "extra_terms", "stop_list"):
            plain[name] = paths(value)
        elif name in ("terms_column", "candidates", "types"):
            plain[name] = names(value, "," if name == "types" else None)
        elif name == "keep":
            plain[name] = ",".join(names(value) or [])
        elif name == "new_terms":
            described = value if isinstance(value, Mapping) else dict.fromkeys(names(value) or [], "")
            plain[name] = list(described.items())
    return plain
