#!/usr/bin/env python3
"""Time each query with its default flags, in a new process. docs/benchmarks.md has the method."""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from harness import ALZHEIMER, CORPORA, PROGRAM, Corpus, Report, is_present, run

REPEATS = 5
MOST_STARTS = 3


def measure(corpus: Corpus, folder: Path, report: Report) -> None:
    print(corpus.name, flush=True)
    study = folder / "study.forelink"
    run(PROGRAM, "ingest", study, corpus.papers, "--vocab", corpus.vocabulary)
    run(PROGRAM, "train", study)
    [best, *_] = json.loads(run(PROGRAM, "predict", study, "--term", corpus.term, "--format", "json").output)
    start = statistics.median(run(PROGRAM, "--version").seconds for _ in range(REPEATS))
    report.line("--version", f"{start:.3f} s")
    # Each has the least factor by which the cache must speed it up, unless it is nearly as quick as starting.
    queries: dict[str, tuple[list[str | Path], float]] = {
        "predict": (["predict", study], 10),
        "predict --term": (["predict", study, "--term", corpus.term], 10),
        "explain": (["explain", study, best["term_a"], best["term_b"]], 10),
        "term": (["term", study, corpus.term], 10),
        "info": (["info", study], 10),
        "trends": (["trends", study], 5),
        "map": (["map", study], 5),
        "predict --report": (["predict", study, "--report", folder / "report.html"], 5),
    }
    for name, (words, factor) in queries.items():
        empty = statistics.median(run(PROGRAM, *words).seconds for _ in range(REPEATS))
        first, *later = (run(PROGRAM, *words, cache=folder / "cache").seconds for _ in range(1 + REPEATS))
        again = statistics.median(later)
        report.line(
            name,
            f"{empty:.2f} s empty, {first:.2f} first, {again:.3f} again",
            f"{factor} times as fast",
            again <= max(empty / factor, MOST_STARTS * start),
        )


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    report = Report()
    for corpus in (*CORPORA, ALZHEIMER):
        if is_present(corpus.papers):
            with tempfile.TemporaryDirectory() as folder:
                measure(corpus, Path(folder), report)
    report.finish()


if __name__ == "__main__":
    main()
