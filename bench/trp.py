#!/usr/bin/env python3
"""Measure TRP's speed beside PyTorch, and its accuracy. docs/benchmarks.md has the method."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from harness import CORPORA, PROGRAM, SHARED, Corpus, Report, is_present, run

LEAST_AUC = {"genes": 0.85, "drugs": 0.88, "migraine": 0.88}
LEAST_SPEEDUP = 2
MOST_MEGABYTES = 3000
ROUNDS = 5


def measure_speed(report: Report) -> None:
    print("speed", flush=True)
    commands: list[list[str | Path]] = [[PROGRAM.with_name("trp_speed")]]
    if is_present(peer := SHARED / "peers" / "trp_torch.py"):
        commands.append([sys.executable, "-B", peer])
    # In turns, so that both meet the same load on the machine.
    sides = list(zip(*([run(*command) for command in commands] for _ in range(ROUNDS)), strict=True))
    for task in ("train", "score"):
        key = f"{task}_pairs_per_s"
        own, *others = (statistics.median(json.loads(each.output)[key] for each in side) for side in sides)
        report.line(f"{task}, pairs a second", f"{own:,}")
        for other in others:
            report.at_least(
                "  times PyTorch", f"{own / other:.2f} (of {other:,})", own / other, LEAST_SPEEDUP
            )
    peaks = [max(each.megabytes for each in side) for side in sides]
    report.at_most(
        "peak memory", " against ".join(f"{peak:.0f} MB" for peak in peaks), peaks[0], MOST_MEGABYTES
    )


def measure_accuracy(corpus: Corpus, study: Path, report: Report) -> None:
    print(f"{corpus.name}, {' '.join(corpus.window)}", flush=True)
    run(PROGRAM, "ingest", study, corpus.papers, "--vocab", corpus.vocabulary, "--terms-from", "given")
    done = run(
        PROGRAM,
        "backtest",
        study,
        *corpus.window,
        "--protocol",
        "paper",
        "--model",
        "trp",
        "--format",
        "json",
    )
    rows = {(row["model"], row["group"]): row for row in json.loads(done.output)}
    for label, group, key in (
        ("AUC, known terms", "known", "auc"),
        ("mean AUC of a new term", "new", "new_term_auc"),
    ):
        own, degree = (rows[model, group][key] for model in ("trp", "degree_product"))
        least = LEAST_AUC.get(corpus.name) if group == "known" else None
        report.at_least(label, f"{own:.3f} (by degree {degree:.3f})", own, least)
    row = rows["trp", "all"]
    shares = f"labeled {row['labeled_share']:.3f}, test {row['base_rate']:.3f}"
    report.line("estimated prior", f"{row['prior']:.3f} ({shares})")
    report.line("the whole backtest", f"{done.seconds:.0f} s, {done.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["speed", *(corpus.name for corpus in CORPORA)]
    parser.add_argument("--only", action="append", choices=parts)
    wanted = parser.parse_args().only or parts
    report = Report()
    if "speed" in wanted:
        measure_speed(report)
    for corpus in CORPORA:
        if corpus.name in wanted and is_present(corpus.papers):
            with tempfile.TemporaryDirectory() as folder:
                measure_accuracy(corpus, Path(folder) / "study.forelink", report)
    report.finish()


if __name__ == "__main__":
    main()
