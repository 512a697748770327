"""Screening tasks whose answers are known, written as the files that a user would bring."""

import csv
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import SHARED

DATA = SHARED / "data"
Paper = dict[str, Any]


@dataclass(frozen=True)
class Task:
    name: str
    positives: list[str]
    unlabeled: list[str]
    # For each id of the pile, whether it is a positive.
    truth: dict[str, bool]

    @property
    def share(self) -> float:
        return sum(self.truth.values()) / len(self.truth)

    def write(self, folder: Path) -> tuple[Path, Path]:
        paths = folder / "positives", folder / "unlabeled"
        for path, lines in zip(paths, (self.positives, self.unlabeled), strict=True):
            path.write_text("".join(line + "\n" for line in lines))
        return paths


def lines_of(path: Path) -> list[str]:
    with gzip.open(path, "rt") as file:
        return [line.strip() for line in file if line.strip()]


def svmlight_task(name: str, known: list[str], hidden: list[str], negatives: list[str]) -> Task:
    """From rows of features alone, so that no label reaches the program."""
    truth = {str(k + 1): k < len(hidden) for k in range(len(hidden) + len(negatives))}
    return Task(name, ["1 " + row for row in known], ["0 " + row for row in hidden + negatives], truth)


def swissprot(step: int) -> Task:
    p, q, n = (
        [line.split(None, 1)[1] for line in lines_of(DATA / "pu" / f"swissprot-{k}.svm.gz")] for k in "PQN"
    )
    return svmlight_task(
        f"SwissProt, 1 in {step} of P", p[::step], [x for k, x in enumerate(p) if k % step] + q, n
    )


def uci_tasks(seeds: int) -> Iterator[Task]:
    for file, positive in (
        ("landsat.txt", "123"),
        ("mushroom.csv", "p"),
        ("pageblock.txt", "2345"),
        ("spambase.csv", "1"),
    ):
        classes: dict[bool, list[str]] = defaultdict(list)
        for line in lines_of(DATA / "pu" / f"{file}.gz"):
            cells = re.split(r"[,\s]+", line)
            if positive == "p":
                label, features = cells[0], [f"{128 * k + ord(cell)}:1" for k, cell in enumerate(cells[1:])]
            else:
                label, features = cells[-1], [f"{k + 1}:{cell}" for k, cell in enumerate(cells[:-1])]
            classes[label in positive].append(" ".join(features))
        for seed in range(seeds):
            yes, no = (random.Random(seed).sample(classes[k], len(classes[k])) for k in (True, False))
            known = min(1000, len(yes) // 3)
            for share in (0.05, 0.25, 0.5, 0.75, 0.95):
                size = int(min((len(yes) - known) / share, len(no) / (1 - share)))
                hidden = round(size * share)
                yield svmlight_task(
                    file.split(".")[0], yes[:known], yes[known : known + hidden], no[: size - hidden]
                )


def look_alikes(included: Sequence[Paper], count: int, rng: random.Random) -> list[Paper]:
    """One included paper at random, and those whose words are most like its own."""
    words = {
        paper["id"]: set(re.findall(r"\w+", f"{paper.get('title')} {paper.get('abstract')}".lower()))
        for paper in included
    }
    uses = Counter(word for own in words.values() for word in own)
    first = words[rng.choice(included)["id"]]

    def likeness(paper: Paper) -> float:
        own = words[paper["id"]]
        return sum(1 / uses[word] for word in own & first) / sum(1 / uses[word] for word in own | first)

    return sorted(included, key=likeness, reverse=True)[:count]


def review_tasks(seeds: str) -> Iterator[Task]:
    """A third of each review's included papers are known: "every 3rd", "random" or "look-alike" ones."""
    papers = {str(paper["id"]): paper for paper in map(json.loads, lines_of(DATA / "drugs.jsonl.gz"))}
    reviews: dict[str, dict[str, bool]] = defaultdict(dict)
    for row in csv.DictReader(lines_of(DATA / "pu" / "drug-reviews.tsv.gz"), delimiter="\t"):
        if row["id"] in papers:
            reviews[row["review"]][row["id"]] = row["included"] == "1"
    rng = random.Random(0)
    for name, truth in reviews.items():
        included = [papers[key] for key in truth if truth[key]]
        known = included[::3]
        if seeds != "every 3rd":
            known = (
                rng.sample(included, len(known))
                if seeds == "random"
                else look_alikes(included, len(known), rng)
            )
        for paper in known:
            del truth[str(paper["id"])]
        yield Task(
            name, [json.dumps(paper) for paper in known], [json.dumps(papers[key]) for key in truth], truth
        )
