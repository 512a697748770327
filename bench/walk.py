#!/usr/bin/env python3
"""Measure Forelink's precision, time and memory beside a LightGBM peer. docs/benchmarks.md has the method."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from harness import CORPORA, PROGRAM, SHARED, Corpus, Report, Run, is_present, run

MOST_MEGABYTES = 372


def judge(corpus: Corpus, ranked: Path) -> dict[str, float]:
    figures: dict[str, float] = json.loads(
        run(sys.executable, SHARED / "judge.py", corpus.papers, ranked, *corpus.window).output
    )
    if figures["invalid"]:
        raise SystemExit(f"{ranked} has {figures['invalid']} rows that are no candidates.")
    return figures


def measure(corpus: Corpus, seeds: int, with_peer: bool, folder: Path, report: Report) -> None:
    print(f"{corpus.name}, {' '.join(corpus.window)}", flush=True)
    study, ranked = folder / "study.forelink", folder / "ranked.tsv"
    jobs: list[list[Run]] = []
    figures: list[dict[str, float]] = []
    for seed in map(str, range(seeds)):
        study.unlink(missing_ok=True)
        steps: list[list[str | Path]] = [
            ["ingest", study, corpus.papers, "--vocab", corpus.vocabulary, "--terms-from", "given"],
            ["train", study, *corpus.window, "--seed", seed],
            ["predict", study, "--rank", "likely", "--top", "10000", "--format", "tsv", "--out", ranked],
        ]
        jobs.append([run(PROGRAM, *step) for step in steps])
        if corpus.targets:
            figures.append(judge(corpus, ranked))
        else:
            backtest = run(PROGRAM, "backtest", study, *corpus.window, "--seed", seed, "--format", "json")
            figures.append(json.loads(backtest.output)[0])

    *least_precision, least_speed = corpus.targets or (None, None, None)
    report.line("candidate pairs", f"{figures[0]['candidates']:,}")
    for depth, least in zip((1_000, 10_000), least_precision, strict=True):
        values = [each[f"p@{depth}"] for each in figures]
        mean = statistics.mean(values)
        text = f"{mean:.3f} ({min(values):.3f} to {max(values):.3f})"
        report.at_least(f"precision at {depth:,}", text, mean, least)

    seconds = statistics.median(sum(step.seconds for step in job) for job in jobs)
    parts = " + ".join(f"{statistics.median(job[k].seconds for job in jobs):.2f}" for k in range(3))
    report.line("ingest + train + predict", f"{seconds:.2f} s ({parts})")
    cpu_seconds = statistics.median(sum(step.cpu_seconds for step in job) for job in jobs)
    report.line("their CPU time", f"{cpu_seconds:.2f} s")
    megabytes = max(step.megabytes for job in jobs for step in job)
    report.at_most("peak memory", f"{megabytes:.0f} MB", megabytes, MOST_MEGABYTES)

    if with_peer and corpus.targets:
        script = SHARED / "peers" / "boosted_trees.py"
        peer = run(sys.executable, "-B", script, corpus.papers, *corpus.window, "--out", ranked)
        own = judge(corpus, ranked)
        text = f"{peer.seconds:.1f} s, {peer.megabytes:.0f} MB, {own['p@1000']:.3f} / {own['p@10000']:.3f}"
        report.line("LightGBM peer", text)
        report.at_least("times faster", f"{peer.seconds / seconds:.1f}", peer.seconds / seconds, least_speed)
        report.line("times less CPU time", f"{peer.cpu_seconds / cpu_seconds:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", action="append", choices=[corpus.name for corpus in CORPORA])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--no-peer", action="store_true", help="skip the peer, which takes most of the time")
    arguments = parser.parse_args()
    build = json.loads(run(PROGRAM, "info", "--format", "json").output)
    print(
        f"Forelink {build['version']}, {build['threads']} threads, {build['simd']}; {arguments.seeds} seeds"
    )
    report = Report()
    for corpus in CORPORA:
        if arguments.corpus and corpus.name not in arguments.corpus:
            continue
        if not is_present(corpus.papers):
            continue
        with tempfile.TemporaryDirectory() as folder:
            measure(corpus, arguments.seeds, not arguments.no_peer, Path(folder), report)
    report.finish()


if __name__ == "__main__":
    main()
