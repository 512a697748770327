#!/usr/bin/env python3
"""Count how often a baseline stands in for a small study's network, and what that does to the next window."""

import gzip
import json
import random
import tempfile
from pathlib import Path
from typing import Any

from harness import PROGRAM, SHARED, is_present, run

SEEDS = range(10, 16)
# The file, the relation, the cut-off, the horizon, and how many of its lines a sample has.
TASKS = (
    ("drugs.jsonl.gz", "", 2001, 2, (100, 200, 400, 800)),
    ("migraine.jsonl.gz", "", 1985, 2, (100, 200, 400, 800)),
    ("relations.tsv.gz", "causes", 2005, 5, (1000, 2000, 5000, 12000)),
    ("relations.tsv.gz", "tested_for", 2007, 2, (1000, 2000, 5000, 12000)),
)


def ask(*words: object) -> Any:
    return json.loads(run(PROGRAM, *map(str, words), "--format", "json").output)


def hits_of(text: str, relation: str, until: int, horizon: int) -> tuple[int, int] | None:
    """Returns the hits in the top 1,000 of the baseline and of the network, if the baseline is shown."""
    with tempfile.TemporaryDirectory() as folder:
        study, sample = Path(folder) / "study", Path(folder) / "sample"
        sample.write_text(text)
        ask("ingest", study, sample, "--terms-from", "given")
        choice = ["--relation", relation] if relation else []
        window = [*choice, "--until", until, "--horizon", horizon]
        if ask("train", study, *window)["baseline"] is None:
            return None
        rows = ask("predict", study, *choice, "--as-of", until, "--rank", "likely", "--top", 1000)
        return sum(bool(row["came_true"]) for row in rows), round(
            1000 * ask("backtest", study, *window)[0]["p@1000"]
        )


def main() -> None:
    for name, relation, until, horizon, sizes in TASKS:
        if not is_present(SHARED / "data" / name):
            continue
        with gzip.open(SHARED / "data" / name, "rt") as file:
            header = file.readline() if relation else ""
            lines = [line for line in file if not relation or f"\t{relation}\t" in line]
        for size in sizes:
            samples = (header + "".join(random.Random(seed).sample(lines, size)) for seed in SEEDS)
            replaced = [hits for text in samples if (hits := hits_of(text, relation, until, horizon))]
            by_baseline, by_network = (sum(hits[k] for hits in replaced) for k in (0, 1))
            print(
                f"{relation or name}, {size:,} records: a baseline in {len(replaced)} of {len(SEEDS)} "
                f"studies, with {by_baseline} hits against the network's {by_network}",
                flush=True,
            )


if __name__ == "__main__":
    main()
