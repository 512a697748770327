#!/usr/bin/env python3
"""Judge the default top 20 of many topics, with a corpus standing for the whole literature.

docs/pubmed.md has the method. The route "download" needs the imitation of PubMed in FORELINK_SHARED.
"""

import argparse
import gzip
import json
import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from harness import CORPORA, PROGRAM, SHARED, Corpus, Report, is_present, run

MOST_REQUESTS = 700
LEAST_LIFT = 3
ROUTES = ("within", "views", "download")
FIGURES = ("rows", "known", "off_topic", "leads")


class Literature:
    def __init__(self, corpus: Corpus) -> None:
        with gzip.open(corpus.papers, "rt", encoding="utf-8") as lines:
            papers = [json.loads(line) for line in lines]
        self.past = [
            paper | {"terms": paper.get("terms", [])} for paper in papers if paper["year"] <= corpus.until
        ]
        self.before: dict[str, set[int]] = defaultdict(set)
        self.after: dict[str, set[int]] = defaultdict(set)
        for number, paper in enumerate(self.past):
            for term in paper["terms"]:
                self.before[term].add(number)
        for number, paper in enumerate(papers):
            for term in paper.get("terms", []) if 0 < paper["year"] - corpus.until <= corpus.horizon else ():
                self.after[term].add(number)

    def topics(self, count: int, seed: int, size: int) -> list[list[str]]:
        """Each is a much studied term, with those that share the greatest part of their papers with it."""
        common = sorted(self.before, key=lambda term: (-len(self.before[term]), term))
        common = [term for term in common if 10 * len(self.before[term]) < len(self.past)]
        topics = []
        for first in random.Random(seed).sample(common[: 100 * size], count):
            shared = Counter(chain(*(self.past[paper]["terms"] for paper in self.before[first])))
            closest = sorted(shared, key=lambda term: (-(shared[term] ** 2) / len(self.before[term]), term))
            topics.append(closest[:size])
        return topics

    def judge(self, topic: list[str], rows: list[dict[str, Any]]) -> Counter[str]:
        own = set().union(*(self.before[term] for term in topic))
        counts: Counter[str] = Counter()
        for a, b in ((row["term_a"], row["term_b"]) for row in rows):
            is_known = bool(self.before[a] & self.before[b])
            is_on_topic = all(
                len(self.before[term] & own) * len(self.past)
                >= LEAST_LIFT * len(own) * len(self.before[term])
                for term in (a, b)
            )
            is_lead = is_on_topic and not is_known and bool(self.after[a] & self.after[b])
            counts.update(rows=1, known=is_known, off_topic=not is_on_topic, leads=is_lead)
        return counts


def measure(corpus: Corpus, route: str, options: argparse.Namespace, report: Report) -> None:
    literature = Literature(corpus)
    topics = literature.topics(options.topics, options.seed, 4 if corpus.name == "genes" else 1)
    reading = ("--terms-from", "given", "--vocab", corpus.vocabulary)
    flags = ("--quiet", "--format", "json", *options.flags.split())
    total: Counter[str] = Counter()
    most_requests = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if route == "download":
            sys.path.insert(0, str(SHARED))
            pubmed = import_module("pubmed_imitation").Pubmed(literature.past)
            os.environ.update(
                FORELINK_EUTILS_URL=pubmed.serve(), NCBI_API_KEY="imitation", no_proxy="127.0.0.1"
            )
        else:
            lean = ("--lean",) if route == "views" else ()
            os.environ["FORELINK_MOST_WHOLE_PAPERS"] = "5000" if lean else "1000000"
            run(PROGRAM, "ingest", folder / "study", corpus.papers, *reading, *lean, cache=folder)
            run(PROGRAM, "train", folder / "study", *corpus.window, cache=folder)
        for number, topic in enumerate(topics):
            if route == "download":
                pubmed.requests.clear()
                papers = folder / str(number)
                run(PROGRAM, "fetch", " OR ".join(f'"{term}"' for term in topic), "--out", papers, "--expand")
                answer = run(PROGRAM, "discover", papers, *reading, *corpus.window, "--no-backtest", *flags)
                most_requests = max(most_requests, pubmed.requests.total())
            else:
                within = chain(*(("--within", term) for term in topic))
                answer = run(PROGRAM, "predict", folder / "study", *within, *flags, cache=folder)
            total += literature.judge(topic, json.loads(answer.output))
    text = ", ".join(f"{total[name]} {name.replace('_', ' ')}" for name in FIGURES)
    report.line(f"{corpus.name} {corpus.until}, {route}", text, "no known row", total["known"] == 0)
    if most_requests:
        limit = f"at most {MOST_REQUESTS}"
        report.line("  most requests for a topic", str(most_requests), limit, most_requests <= MOST_REQUESTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--route", action="append", choices=ROUTES)
    parser.add_argument("--corpora", default="genes,drugs,migraine")
    parser.add_argument("--topics", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0, help="chooses the topics")
    parser.add_argument("--earlier", action="store_true", help="test one horizon earlier, to choose settings")
    parser.add_argument("--flags", default="", help="more flags for each list")
    options = parser.parse_args()
    report = Report()
    for corpus in CORPORA:
        if corpus.name in options.corpora.split(",") and is_present(corpus.papers):
            dated = replace(corpus, until=corpus.until - options.earlier * corpus.horizon)
            for route in options.route or ROUTES:
                measure(dated, route, options, report)
    report.finish()


if __name__ == "__main__":
    main()
