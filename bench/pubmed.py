#!/usr/bin/env python3
"""Measure a lean study as large as PubMed, and one a tenth of that. docs/pubmed.md has the method."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from harness import PROGRAM, Report, Run, run

PUBMED_PAPERS, PAPERS_PER_FILE = 38_000_000, 20_000
TERMS, TERMS_PER_PAPER, TITLE_LENGTH = 300_000, 12, 100
# The topics are chosen by their rank in popularity among the latest papers.
FIRST_TOPIC, NEW_TOPICS = 300, (30, 80_000)


def generate(folder: Path, papers: int) -> None:
    """Hold back the last file, as the papers that come later."""
    sizes = (papers + PAPERS_PER_FILE, TERMS, TERMS_PER_PAPER, papers // PAPERS_PER_FILE + 1, 1, TITLE_LENGTH)
    run(PROGRAM.parent / "make_corpus", folder, *map(str, sizes))
    max((folder / "papers").iterdir()).rename(folder / "more.jsonl")


def terms_by_popularity(papers: Path) -> list[str]:
    counts = Counter(term for line in papers.read_text().splitlines() for term in json.loads(line)["terms"])
    return [term for term, _ in counts.most_common()]


def measure(corpus: Path, folder: Path, report: Report) -> float:
    """Return the seconds from the files to a first list."""
    study, cache = folder / "pubmed.forelink", folder / "cache"
    steps: list[Run] = []

    def step(label: str, most: float, *arguments: str | Path) -> Run:
        steps.append(done := run(PROGRAM, *arguments, "--format", "json", cache=cache))
        report.at_most(label, f"{done.seconds:.2f} s, {done.megabytes:,.0f} MB", done.seconds, most)
        return done

    terms = terms_by_popularity(corpus / "more.jsonl")
    reading = ("--lean", "--vocab", corpus / "terms.tsv", "--terms-from", "given")
    step("ingest", 1800, "ingest", study, corpus / "papers", *reading)
    step("a first list", 1800, "predict", study, "--within", terms[FIRST_TOPIC])
    first_list = sum(each.seconds for each in steps)
    report.at_most("from files to a first list", f"{first_list:.0f} s", first_list, 1800)

    for rank in NEW_TOPICS:
        query = ("predict", study, "--within", terms[min(rank, len(terms) - 1)])
        row = json.loads(step("a new topic", 60, *query).output)[0]
        step("the same again", 1, *query)
        step("explain", 2, "explain", study, row["term_a"], row["term_b"])
        print(
            " ",
            next(
                line for line in run(PROGRAM, *query, cache=cache).output.splitlines() if "field of" in line
            ),
        )
    gigabytes = sum(part.lstat().st_size for part in (study, *cache.rglob("*"))) / 1e9
    text = f"{gigabytes:.2f} GB, of which the study has {study.stat().st_size / 1e9:.2f}"
    report.at_most("disk, with the cache", text, gigabytes, 10)

    small = folder / "small.forelink"
    run(
        PROGRAM,
        "ingest",
        small,
        corpus / "more.jsonl",
        *sorted((corpus / "papers").iterdir())[::100],
        *reading[1:],
    )
    run(PROGRAM, "train", small)
    run(PROGRAM, "predict", small, cache=cache)
    step("as another study's background", 60, "predict", small, "--background", study)
    step("the same again", 1, "predict", small)

    step("20,000 more papers", 60, "update", study, corpus / "more.jsonl")
    step("a list after those", 60, "predict", study, "--within", terms[FIRST_TOPIC])
    megabytes = max(each.megabytes for each in steps)
    report.at_most("peak memory", f"{megabytes:,.0f} MB", megabytes, 8000)
    return first_list


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=PUBMED_PAPERS)
    parser.add_argument("--corpora", type=Path, help="keep the generated papers here, for the next run")
    options = parser.parse_args()
    report = Report()
    seconds = []
    for papers in (options.papers // 10, options.papers):
        print(f"{papers:,} papers", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            corpus = (options.corpora or Path(folder)) / str(papers)
            if not corpus.exists():
                generate(corpus, papers)
            seconds.append(measure(corpus, Path(folder), report))
    report.at_most("time, 10 over 1", f"{seconds[1] / seconds[0]:.1f}", seconds[1] / seconds[0], 12)
    report.finish()


if __name__ == "__main__":
    main()
