#!/usr/bin/env python3
"""Measure Forelink's precision, time and memory beside a LightGBM peer. docs/benchmarks.md has the method."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "forelink"
SHARED = Path(os.environ.get("FORELINK_SHARED", ROOT.parent / "shared"))
MOST_MEGABYTES = 1500
MOST_QUERY_SECONDS = 1.0


@dataclass(frozen=True)
class Corpus:
    name: str
    papers: Path
    vocabulary: Path
    until: int
    horizon: int
    term: str
    # The least precision at 1,000 and at 10,000, and the least speed over the peer's.
    targets: tuple[float, float, float] | None = None

    @property
    def window(self) -> list[str]:
        return ["--until", str(self.until), "--horizon", str(self.horizon)]


def shared_corpus(
    name: str, vocabulary: str, until: int, horizon: int, term: str, targets: tuple[float, float, float]
) -> Corpus:
    data = SHARED / "data"
    return Corpus(name, data / f"{name}.jsonl.gz", data / vocabulary, until, horizon, term, targets)


EXAMPLE = ROOT / "examples" / "genes"
CORPORA = (
    shared_corpus("genes", "genes-vocab.tsv.gz", 2007, 5, "TP53", (0.58, 0.375, 20)),
    shared_corpus("drugs", "mesh.tsv.gz", 2001, 2, "Hypertension", (0.45, 0.28, 7)),
    shared_corpus("migraine", "mesh.tsv.gz", 1985, 2, "Migraine Disorders", (0.45, 0.275, 7)),
    Corpus("example", EXAMPLE / "papers.tsv.gz", EXAMPLE / "genes.tsv.gz", 2017, 4, "LRRK2"),
)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run(*command: str | Path) -> Run:
    """Wall time and peak resident memory of one process."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, output.read())


def judge(corpus: Corpus, ranked: Path) -> dict[str, float]:
    figures: dict[str, float] = json.loads(
        run(sys.executable, SHARED / "judge.py", corpus.papers, ranked, *corpus.window).output
    )
    if figures["invalid"]:
        raise SystemExit(f"{ranked} has {figures['invalid']} rows that are no candidates.")
    return figures


class Report:
    def __init__(self) -> None:
        self.misses = 0

    def line(self, label: str, text: str, target: str = "", met: bool = True) -> None:
        self.misses += not met
        verdict = f"{target}: {'met' if met else 'MISSED'}" if target else ""
        print(f"  {label:32}{text:44}{verdict}".rstrip(), flush=True)

    def at_least(self, label: str, text: str, value: float, least: float | None) -> None:
        self.line(label, text, f"at least {least}" if least else "", value >= (least or 0))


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
    megabytes = max(step.megabytes for job in jobs for step in job)
    report.line(
        "peak memory", f"{megabytes:.0f} MB", f"at most {MOST_MEGABYTES}", megabytes <= MOST_MEGABYTES
    )
    query = statistics.median(run(PROGRAM, "predict", study, "--term", corpus.term).seconds for _ in range(5))
    report.line(
        "one-term query", f"{query:.2f} s", f"at most {MOST_QUERY_SECONDS}", query <= MOST_QUERY_SECONDS
    )

    if with_peer and corpus.targets:
        script = SHARED / "peers" / "boosted_trees.py"
        peer = run(sys.executable, "-B", script, corpus.papers, *corpus.window, "--out", ranked)
        own = judge(corpus, ranked)
        text = f"{peer.seconds:.1f} s, {peer.megabytes:.0f} MB, {own['p@1000']:.3f} / {own['p@10000']:.3f}"
        report.line("LightGBM peer", text)
        report.at_least("times faster", f"{peer.seconds / seconds:.1f}", peer.seconds / seconds, least_speed)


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
        if not corpus.papers.exists():
            print(
                f"{corpus.name}: skipped, since {corpus.papers} is absent. FORELINK_SHARED names its place."
            )
            continue
        with tempfile.TemporaryDirectory() as folder:
            measure(corpus, arguments.seeds, not arguments.no_peer, Path(folder), report)
    if report.misses:
        raise SystemExit(f"Targets missed: {report.misses}")


if __name__ == "__main__":
    main()
