#!/usr/bin/env python3
"""Measure forelink screen on tasks with known answers. docs/benchmarks.md has the method."""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

import screen_review
from harness import PROGRAM, Report, is_present, run
from screen_tasks import DATA, Task, review_tasks, swissprot, uci_tasks

# The stopping test is read after each batch of this share of the pile.
BATCH_SHARE = 0.02


@dataclass(frozen=True)
class Result:
    task: Task
    ids: list[str]
    probabilities: list[float]
    summary: dict[str, Any]

    @property
    def hits(self) -> list[bool]:
        return [self.task.truth[key] for key in self.ids]

    @property
    def error(self) -> float:
        return abs(float(self.summary["positive_share"]) - self.task.share)

    @property
    def covered(self) -> bool:
        return bool(self.summary["remaining_low"] <= sum(self.hits) <= self.summary["remaining_high"])

    def average_precision(self) -> float:
        depths = [depth for depth, hit in enumerate(self.hits, 1) if hit]
        return mean(found / depth for found, depth in enumerate(depths, 1))

    def calibration_error(self) -> float:
        """Over ten even ranges of probability, weighted by their papers."""
        gaps: dict[int, float] = defaultdict(float)
        for probability, hit in zip(self.probabilities, self.hits, strict=True):
            gaps[min(9, int(10 * probability))] += probability - hit
        return sum(map(abs, gaps.values())) / len(self.ids)


class Bench:
    def __init__(self, folder: Path, flags: list[str]) -> None:
        self.folder, self.flags, self.report = folder, flags, Report()

    def screen(self, task: Task, *flags: str | Path) -> Result:
        known, pile = task.write(self.folder)
        summary = self.folder / "summary.json"
        done = run(
            PROGRAM,
            "screen",
            "--positives",
            known,
            "--unlabeled",
            pile,
            "--summary",
            summary,
            "--format",
            "tsv",
            *self.flags,
            *flags,
        )
        rows = [line.split("\t") for line in done.output.split("\n")[1:-1]]
        return Result(
            task, [row[0] for row in rows], [float(row[1]) for row in rows], json.loads(summary.read_text())
        )

    def errors(self, label: str, results: list[Result], most: float) -> None:
        error = mean(result.error for result in results)
        self.report.at_most(label, f"{error:.3f}", error, most)
        by_estimator = (
            f"{name} {mean(abs(each.summary['estimates'][name] - each.task.share) for each in results):.3f}"
            for name in results[0].summary["estimates"]
        )
        print("    " + ", ".join(by_estimator))

    def swissprot(self) -> None:
        for step, most in ((1, 0.015), (8, 0.05)):
            task = swissprot(step)
            print(f"{task.name}; true share {task.share:.3f}; seeds 0 to 4")
            results = [self.screen(task, "--seed", str(seed)) for seed in range(5)]
            precision = mean(mean(result.hits[:300]) for result in results)
            self.report.at_least(
                "precision at 300", f"{precision:.3f}", precision, 0.78 if step == 1 else None
            )
            self.report.line(
                "estimated shares", " ".join(f"{each.summary['positive_share']:.3f}" for each in results)
            )
            self.report.line("calibration error", f"{mean(each.calibration_error() for each in results):.3f}")
            self.errors("error of the share", results, most)

    def reviews(self) -> None:
        print("drug reviews, every 3rd included paper known")
        results = [self.screen(task) for task in review_tasks("every 3rd")]
        precision = mean(result.average_precision() for result in results)
        self.report.at_least("mean average precision", f"{precision:.3f}", precision, 0.43)
        self.report.line(
            "intervals that cover", f"{sum(result.covered for result in results)} of {len(results)}"
        )
        self.errors("mean error of the share", results, 0.10)

    def uci(self) -> None:
        print("UCI sets")
        results = [self.screen(task) for task in uci_tasks(5)]
        for name in dict.fromkeys(result.task.name for result in results):
            self.report.line(name, f"{mean(each.error for each in results if each.task.name == name):.3f}")
        self.errors("mean error of the share", results, 0.06)

    def review_until_stopped(self, task: Task) -> tuple[float, float]:
        """The recall, and the share of the pile that was read."""
        decisions = self.folder / "decisions.csv"
        read: list[str] = []
        while True:
            decisions.write_text("id,decision\n" + "".join(f"{key},{int(task.truth[key])}\n" for key in read))
            result = self.screen(
                task, "--decisions", decisions, "--top", str(max(10, round(BATCH_SHARE * len(task.truth))))
            )
            if result.summary["stopping"]["may_stop"]:
                found = len(task.positives) + sum(task.truth[key] for key in read)
                return found / (len(task.positives) + sum(task.truth.values())), len(read) / len(task.truth)
            read += result.ids

    def stopping(self) -> None:
        for seeds in ("random", "look-alike"):
            print(f"drug reviews, {seeds} seeds: remaining, its interval, and recall at the stop")
            for task in review_tasks(seeds):
                first = self.screen(task, "--decisions", self.folder / "none.csv")
                recall, read = self.review_until_stopped(task)
                interval = f"{first.summary['remaining_low']:.0f}-{first.summary['remaining_high']:.0f}"
                verdict = "in" if first.covered else "OUTSIDE"
                self.report.line(
                    task.name, f"{sum(first.hits)} {verdict} {interval}; recall {recall:.3f} after {read:.0%}"
                )

    def loop(self) -> None:
        screen_review.loop(self.report)

    def labels(self) -> None:
        screen_review.labels(self.report)

    def page(self) -> None:
        screen_review.page(self.report, self.folder)

    def speed(self) -> None:
        print("speed on SwissProt, medians of 7 in turns")
        known, pile = swissprot(1).write(self.folder)
        times: dict[str, list[float]] = defaultdict(list)
        for _ in range(7):
            times["whole"].append(run(PROGRAM, "screen", "--positives", known, "--unlabeled", pile).seconds)
            times["fits"].append(float(run(PROGRAM.with_name("screen_speed"), known, pile).output))
            peer = run(sys.executable, Path(__file__).with_name("screen_peer.py"), known, pile)
            for key, seconds in json.loads(peer.output).items():
                times[key].append(seconds)
        took = {key: median(values) for key, values in times.items()}
        for label, own, other in (
            ("five fits, liblinear at C = 10", took["fits"], took["usual"]),
            ("five fits, liblinear at our C", took["fits"], took["same"]),
            ("from the files, C = 10", took["whole"], took["read"] + took["usual"]),
        ):
            self.report.at_least(
                label, f"{own:.3f} s against {other:.3f} s: {other / own:.1f} times", other / own, 2
            )


def main() -> None:
    parts = ("swissprot", "reviews", "uci", "stopping", "loop", "labels", "page", "speed")
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to forelink screen.")
    parser.add_argument("--only", action="append", choices=parts)
    arguments, flags = parser.parse_known_args()
    if not is_present(DATA / "pu"):
        return
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), flags)
        wanted: Iterable[str] = arguments.only or parts
        for part in wanted:
            getattr(bench, part)()
        bench.report.finish()


if __name__ == "__main__":
    main()
