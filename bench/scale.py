#!/usr/bin/env python3
"""Measure time and memory on generated corpora, and what pruning keeps. docs/scale.md has the method."""

import argparse
import json
import shutil
import statistics
import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from harness import CORPORA, PROGRAM, Corpus, Report, Run, is_present, run

GENES_PAPERS, GENES_TERMS, GENES_TERMS_PER_PAPER = 400_000, 22_000, 1.6
DENSE_PAPERS = 5_000_000
KEYWORD_COUNTS, KEYWORDS_PER_PAPER = (10_000, 40_000, 160_000, 640_000), 5
PUBMED_PAPERS = 38_000_000
TOP = ["--rank", "likely", "--top", "10000", "--format", "json"]


def generate(folder: Path, papers: int, terms: int, terms_per_paper: float) -> list[str | Path]:
    """In files of 30,000 papers, as PubMed's are. Returns the arguments of ingest."""
    run(
        PROGRAM.parent / "make_corpus",
        folder,
        *map(str, (papers, terms, terms_per_paper, max(1, papers // 30_000))),
    )
    return [folder / "papers", "--vocab", folder / "terms.tsv", "--format", "json"]


def describe(step: Run) -> str:
    return f"{step.seconds:.1f} s, {step.megabytes:,.0f} MB"


def kept(exact: Run, other: Run) -> float:
    first, second = (
        {(row["term_a"], row["term_b"]) for row in json.loads(each.output)} for each in (exact, other)
    )
    return len(first & second) / len(first)


def stages(
    folder: Path,
    inputs: list[str | Path],
    repeats: int,
    report: Report,
    *flags: str,
    query: Sequence[str] = (),
) -> list[Run]:
    study = folder / "study.forelink"
    ingests = []
    for _ in range(repeats):
        study.unlink(missing_ok=True)
        ingests.append(run(PROGRAM, "ingest", study, *inputs, *flags))
    ingest = sorted(ingests, key=lambda each: each.seconds)[repeats // 2]
    counts = json.loads(ingest.output)
    print(f"{counts['papers']:,} papers, {counts['terms']:,} terms, {counts['links']:,} links", flush=True)
    report.line("ingest", describe(ingest))
    steps = [ingest]
    for command, own in (("train", ()), ("predict", query)):
        steps.append(run(PROGRAM, command, study, *flags, *own))
        report.line(command, describe(steps[-1]))
    cache = folder / "cache"
    first, again = (run(PROGRAM, "predict", study, *flags, cache=cache) for _ in range(2))
    size = sum(part.lstat().st_size for part in cache.rglob("*")) / 1e6
    report.line("the default list, and again", f"{describe(first)}; {describe(again)}; {size:,.0f} MB cached")
    shutil.rmtree(cache)
    return steps


def growth(folder: Path, report: Report) -> None:
    ingests = []
    for times in (1, 10):
        inputs = generate(folder / str(times), times * GENES_PAPERS, GENES_TERMS, GENES_TERMS_PER_PAPER)
        ingests.append(stages(folder, inputs, 3, report)[0])
    seconds, megabytes = ingests[1].seconds / ingests[0].seconds, ingests[1].megabytes / ingests[0].megabytes
    report.at_most("ingest's time, 10 over 1", f"{seconds:.1f}", seconds, 12)
    report.at_most("ingest's memory, 10 over 1", f"{megabytes:.2f}", megabytes, 1.5)


def keywords(folder: Path, report: Report) -> None:
    def job(terms: int) -> tuple[float, float]:
        inputs = generate(folder / str(terms), 2 * terms, terms, KEYWORDS_PER_PAPER)
        steps = stages(folder, inputs, 1, report, query=TOP)
        return sum(step.seconds for step in steps), max(step.megabytes for step in steps)

    for fewer, more in pairwise([job(terms)[0] for terms in KEYWORD_COUNTS]):
        report.at_most("time, 4 over 1", f"{more / fewer:.1f}", more / fewer, 5)
    seconds, megabytes = job(500_000)
    report.at_most("a million papers", f"{seconds:.0f} s", seconds, 300)
    report.at_most("peak memory", f"{megabytes:,.0f} MB", megabytes, 4000)


def dense(folder: Path, report: Report) -> None:
    steps = stages(folder, generate(folder, DENSE_PAPERS, 30_000, 12), 1, report, "--memory", "7.4G")
    megabytes = max(step.megabytes for step in steps)
    report.at_most("peak memory", f"{megabytes:,.0f} MB", megabytes, 8000)
    for name, step in zip(("ingest", "train", "predict"), steps, strict=True):
        report.line(
            f"{name} for PubMed, if linear", f"{step.seconds * PUBMED_PAPERS / DENSE_PAPERS / 60:.0f} min"
        )


def pruning(corpus: Corpus, folder: Path, report: Report) -> None:
    print(f"{corpus.name}, {' '.join(corpus.window)}", flush=True)
    study = folder / f"{corpus.name}.forelink"
    run(PROGRAM, "ingest", study, corpus.papers, "--vocab", corpus.vocabulary, "--terms-from", "given")
    run(PROGRAM, "train", study, *corpus.window)
    turns = [
        [run(PROGRAM, "predict", study, *TOP, flag) for flag in ("--exact", "--prune")] for _ in range(5)
    ]
    exact, pruned = (statistics.median(turn[k].seconds for turn in turns) for k in (0, 1))
    share, text = kept(*turns[0]), f"{pruned:.2f} s against {exact:.2f} s: {pruned / exact:.2f}"
    report.at_least("the guided search keeps", f"{share:.2%}", share, 0.99)
    report.line("its time", text)
    for flags in ([], ["--max-links", "128"], ["--max-links", "32"]):
        run(PROGRAM, "train", study, *corpus.window, *flags)
        share = kept(turns[0][0], run(PROGRAM, "predict", study, *TOP))
        row = json.loads(run(PROGRAM, "backtest", study, *corpus.window, *flags, "--format", "json").output)[
            0
        ]
        report.line(" ".join(flags) or "all links", f"keeps {share:.1%}; precision {row['p@10000']:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=["growth", "keywords", "dense", "pruning"])
    parts = parser.parse_args().part or ["growth", "keywords", "dense", "pruning"]
    report = Report()
    for name, measure in (("growth", growth), ("keywords", keywords), ("dense", dense)):
        if name in parts:
            with tempfile.TemporaryDirectory() as folder:
                measure(Path(folder), report)
    for corpus in CORPORA:
        if "pruning" in parts and is_present(corpus.papers):
            with tempfile.TemporaryDirectory() as folder:
                pruning(corpus, Path(folder), report)
    report.finish()


if __name__ == "__main__":
    main()
