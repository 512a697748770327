"""The evidence for one pair."""

from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from ._frames import columns_of, frame

_BRIDGE = columns_of("Bridge", "with_a", "with_b")
_STATED = ["subject", "relation", "object", "contrary"]
_SOURCE = columns_of("Source", "marks")
_PAPER = columns_of("Paper", "marks", "through")


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why two terms are forecast to be studied together. It shows as tables in a notebook."""

    fields: dict[str, Any]
    """All that `forelink explain --format json` prints."""

    @property
    def probability(self) -> float | None:
        """The chance of a co-mention within the horizon; None if the pair is linked already."""
        value: float | None = self.fields["probability"]
        return value

    @property
    def rank(self) -> int | None:
        """The rank among all candidates, where the model can rank them all quickly."""
        value: int | None = self.fields["rank"]
        return value

    @property
    def summary(self) -> str:
        """The verdict in sentences."""
        return " ".join(self.fields["summary"])

    @property
    def hypothesis(self) -> str:
        """What follows from the best bridge, or what a linked pair's own papers report."""
        value: str = self.fields["brief"]["hypothesis"]
        return value

    @property
    def evidence(self) -> pd.DataFrame:
        """The three best papers, and the best one `against` the pair, each with the `claim` that it backs."""
        columns = ["claim", *_PAPER]
        rows = [
            [side == "against", *(paper[key] for key in columns)]
            for side in ("evidence", "against")
            for paper in self.fields["brief"][side]
        ]
        return frame("Paper", rows, ["against", *columns])

    @property
    def bridges(self) -> pd.DataFrame:
        """The terms that are linked to both, with how many papers each shares with either."""
        rows = [
            [each[key] for key in _BRIDGE]
            + [
                (each[side] or {}).get(count, 0)
                for count in ("papers", "independent")
                for side in ("with_a", "with_b")
            ]
            for each in self.fields["bridges"]
        ]
        counts = ["papers_with_a", "papers_with_b", "independent_with_a", "independent_with_b"]
        return frame("Bridge", rows, [*_BRIDGE, *counts])

    @property
    def papers(self) -> pd.DataFrame:
        """A row for each cited paper, with the two terms that it links."""
        a, b = self.fields["term_a"], self.fields["term_b"]
        sides = [(a, b, self.fields["together"])]
        for bridge in self.fields["bridges"]:
            sides += [(a, bridge["term"], bridge["with_a"]), (b, bridge["term"], bridge["with_b"])]
        rows = [
            [term, other, *(paper[key] for key in _PAPER)]
            for term, other, evidence in sides
            for paper in (evidence["cited"] if evidence else [])
        ]
        return frame("Paper", rows, ["term", "with", *_PAPER])

    @property
    def near_misses(self) -> pd.DataFrame:
        """A row for each cited paper that comes close to linking the pair, with the `kind` of miss.

        It names both terms in its "text", or has a "narrower" term or a "sibling", which `through` lists.
        """
        rows = [
            [miss["kind"], paper["through"], *(paper[key] for key in _PAPER)]
            for miss in self.fields["near_misses"]
            for paper in miss["cited"]
        ]
        return frame("Paper", rows, ["kind", "through", *_PAPER])

    @property
    def paths(self) -> pd.DataFrame:
        """For a relation, the typed routes from the subject to the object, each with a `summary`."""
        return frame("Path", self.fields.get("paths", []), ["kind", "through", "shared", "summary"])

    @property
    def statements(self) -> pd.DataFrame:
        """For a relation, a row for each cited source of each statement.

        `through` names the statement's path. It is empty for one on the pair itself, which may be `contrary`.
        """
        groups = [("", self.fields.get("statements", []))]
        groups += [
            (path["through"], path["steps"] + path["shared_steps"]) for path in self.fields.get("paths", [])
        ]
        rows = [
            [through, *(stated[key] for key in _STATED), *(source[key] for key in _SOURCE)]
            for through, statements in groups
            for stated in statements
            for source in stated["sources"]
        ]
        return frame("Source", rows, ["through", *_STATED, *_SOURCE])

    @property
    def drivers(self) -> pd.DataFrame:
        """The factor by which each kind of evidence changes the odds of an ordinary pair."""
        return frame("Driver", self.fields["drivers"])

    def __repr__(self) -> str:
        return f"{self.fields['term_a']} ~ {self.fields['term_b']}: {self.summary}"

    def _repr_html_(self) -> str:
        quoted = ["year", "url", "study_type", "effect", "sentence"]
        brief = " ".join(self.fields["brief"][key] for key in ("hypothesis", "novelty", "objection"))
        tables = [
            self.evidence[["against", "claim", *quoted]],
            self.near_misses[["kind", "through", *quoted]],
            self.drivers,
            self.bridges,
            self.paths,
            self.statements,
            self.papers[["term", "with", *quoted]],
        ]
        shown = (table.to_html(index=False) for table in tables if len(table))
        return f"<p><b>{escape(brief)}</b></p><p>{escape(repr(self))}</p>" + "".join(shown)
