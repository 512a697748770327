"""What a study knows of one term."""

from typing import Any

import pandas as pd

from ._frames import columns_of, forecast_frame, frame


class Profile:
    """A term as the papers up to the model's cut-off show it.

    Attributes:
        name: The term's name.
        kinds: Such as "drug" or "gene".
        spellings: How the papers spell it, the commonest first.
        papers: How many papers have it.
        papers_by_year: The same for each year that has any.
        strongest_partners: The terms that share the most papers with it.
        newest_partners: The terms that were linked to it last.
        similar_terms: The terms with the most similar partners.
        statements: What has been stated of it, the pair with the most `statements` first.
        leads: What `Study.predict` gives for it.
        fields: Its `id`, `description`, `links` and the other keys of `forelink term --format json`.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        self.name: str = fields["name"]
        self.kinds: list[str] = fields["kinds"]
        self.spellings: list[str] = fields["spellings"]
        self.papers: int = fields["papers"]
        self.papers_by_year = pd.Series(
            {int(year): count for year, count in fields["papers_by_year"].items()}
        )
        self.strongest_partners = frame("Partner", fields["strongest_partners"])
        self.newest_partners = frame("Partner", fields["newest_partners"])
        self.similar_terms = frame("SimilarTerm", fields["similar_terms"])
        stated = columns_of("Stated", "contrary", "summary", "sources")
        self.statements = frame("Stated", fields["statements"], stated)
        self.leads = forecast_frame(fields["leads"])
        self.fields = fields | {"leads": fields["leads"]["hypotheses"]}

    def __repr__(self) -> str:
        return f"<Profile of {self.name}: {self.papers:,} papers, {self.fields['links']:,} partners>"
