#!/usr/bin/env python3
"""Measure TRP's speed and accuracy, and new terms. docs/benchmarks.md has the method."""

import argparse
import csv
import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from harness import ALZHEIMER, CORPORA, PROGRAM, SHARED, Corpus, Report, is_present, run
from hypotheses import as_json_lines
from walk import judge

LEAST_AUC = {"genes": 0.878, "drugs": 0.906, "migraine": 0.919}
# The degree product's precision at 1,000 and at 10,000.
LEAST_PRECISION = {"drugs": (0.267, 0.193), "migraine": (0.234, 0.167)}
MOST_MISCALIBRATION = 0.3
LEAST_NEW_TERM_GAIN = {"drugs": 1.2, "migraine": 1.2, "alzheimer": 1}
# For each planted prior, the number of communities and of links that give it.
PLANTED = {0.2: (7, 2800), 0.4: (3, 4400), 0.6: (2, 9500)}
PLANTED_TERMS = 400
RISKS = ("upu", "nnpu", "pn")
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


def measure_top(corpus: Corpus, study: Path, seeds: list[str], report: Report) -> None:
    ranked = study.with_suffix(".tsv")
    came: dict[int, list[float]] = {1_000: [], 10_000: []}
    said: dict[int, list[float]] = {1_000: [], 10_000: []}
    for seed in seeds:
        run(PROGRAM, "train", study, *corpus.window, "--model", "trp", "--seed", seed)
        run(PROGRAM, "predict", study, "--rank", "likely", "--top", "10000", "--prune", "--out", ranked)
        figures = judge(corpus, ranked)
        chances = [float(row["probability"]) for row in read_table(ranked)]
        for depth in came:
            came[depth].append(figures[f"p@{depth}"])
            said[depth].append(statistics.mean(chances[:depth]))
    for depth, least in zip(came, LEAST_PRECISION.get(corpus.name, (None, None)), strict=True):
        truth, chance = statistics.mean(came[depth]), statistics.mean(said[depth])
        report.at_least(f"precision at {depth:,}", f"{truth:.3f}", truth, least)
        error = abs(chance / truth - 1)
        report.at_most("  mean probability", f"{chance:.3f}, off by {error:.2f}", error, MOST_MISCALIBRATION)


def paper_rows(
    corpus: Corpus, study: Path, model: str, seeds: list[str], group: str
) -> list[dict[str, float]]:
    command: list[str | Path] = [
        "backtest",
        study,
        *corpus.window,
        "--protocol",
        "paper",
        "--model",
        model,
        "--format",
        "json",
    ]
    tables = [json.loads(run(PROGRAM, *command, "--seed", seed).output) for seed in seeds]
    return [row for table in tables for row in table if (row["model"], row["group"]) == (model, group)]


def measure_auc(corpus: Corpus, study: Path, seeds: list[str], report: Report) -> None:
    auc = statistics.mean(row["auc"] for row in paper_rows(corpus, study, "trp", seeds, "known"))
    report.at_least("AUC, known terms", f"{auc:.3f}", auc, LEAST_AUC.get(corpus.name))


def measure_risks(corpus: Corpus, study: Path, seeds: list[str], report: Report) -> None:
    for risk in RISKS:
        rows = paper_rows(corpus, study, f"trp_{risk}", seeds, "all")
        keys = ("f1_s", "f1_m", "f1_p", "lrap", "prior", "labeled_share")
        means = [f"{statistics.mean(row[key] for row in rows):.3f}" for key in keys]
        report.line(f"trp_{risk}", f"{' / '.join(means[:4])}, prior {means[4]}, labeled {means[5]}")


def measure_new_terms(corpus: Corpus, study: Path, _seeds: list[str], report: Report) -> None:
    """Nothing in it is drawn by the seed."""
    run(PROGRAM, "train", study, *corpus.window)
    script: list[str | Path] = [SHARED / "new_terms.py", corpus.papers, corpus.vocabulary, *corpus.window]
    figures = json.loads(run(sys.executable, "-B", *script, "--program", PROGRAM, "--study", study).output)
    for name, value in figures.items():
        report.line(name[:31], str(value))
    gain = figures["forelink"] / max(figures["popularity"], figures["links of similarly described terms"])
    report.at_least("times the better baseline", f"{gain:.2f}", gain, LEAST_NEW_TERM_GAIN[corpus.name])


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def estimate_planted_prior(communities: int, links: int, seed: str, folder: Path) -> tuple[float, ...]:
    """A pair is positive if its terms are of one community, and a random few of those are linked.

    Returns the positive share of the training pairs, their labeled share, and the estimate.
    """
    rng = random.Random(seed)
    pairs = [(a, b) for b in range(PLANTED_TERMS) for a in range(b % communities, b, communities)]
    papers, vocabulary, study, split = (folder / name for name in ("p.jsonl", "v.tsv", "study", "split"))
    records = (
        {"id": f"p{k}", "year": 2000 + k % 5, "terms": [f"T{a}", f"T{b}"]}
        for k, (a, b) in enumerate(rng.sample(pairs, links * 5 // 4))
    )
    papers.write_text("".join(json.dumps(record) + "\n" for record in records))
    rows = (f"T{k}\tgroup{k % communities} noise{rng.randrange(50)}\n" for k in range(PLANTED_TERMS))
    vocabulary.write_text("name\tdescription\n" + "".join(rows))
    run(PROGRAM, "ingest", study, papers, "--vocab", vocabulary, "--terms-from", "given")
    flags = ["--protocol", "paper", "--model", "trp_upu", "--until", "2003", "--horizon", "1", "--seed", seed]
    row = json.loads(
        run(PROGRAM, "backtest", study, *flags, "--export-split", split, "--format", "json").output
    )[0]
    groups = {term["index"]: int(term["name"][1:]) % communities for term in read_table(split / "terms.tsv")}
    windows = len(read_table(split / "windows.tsv"))
    states = [
        groups[pair["index_a"]] == groups[pair["index_b"]]
        for pair in read_table(split / "train_pairs.tsv")
        for _ in range(int(pair["counted_from"]), windows)
    ]
    return sum(states) / len(states), row["labeled_share"], row["prior"]


def measure_prior(seeds: list[str], report: Report) -> None:
    print("planted priors", flush=True)
    for prior, (communities, links) in PLANTED.items():
        runs = []
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                runs.append(estimate_planted_prior(communities, links, seed, Path(folder)))
        truths, labeled, estimates = zip(*runs, strict=True)
        label = f"{prior} (drawn {statistics.mean(truths):.2f}, labeled {statistics.mean(labeled):.2f})"
        report.line(label, ", ".join(f"{each:.3f}" for each in estimates))


# Each part, with the corpora that it runs on.
PARTS = {
    "top": (measure_top, ("genes", "drugs", "migraine")),
    "auc": (measure_auc, ("genes", "drugs", "migraine")),
    "risks": (measure_risks, ("genes", "drugs", "migraine")),
    "new-terms": (measure_new_terms, tuple(LEAST_NEW_TERM_GAIN)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=["speed", "prior", *PARTS])
    parser.add_argument("--corpus", action="append", choices=["genes", *LEAST_NEW_TERM_GAIN])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    wanted = arguments.only or ["speed", "prior", *PARTS]
    seeds = list(map(str, range(arguments.seeds)))
    report = Report()
    if "speed" in wanted:
        measure_speed(report)
    if "prior" in wanted:
        measure_prior(seeds, report)
    for source in (*CORPORA, ALZHEIMER):
        parts = [part for name, (part, names) in PARTS.items() if name in wanted and source.name in names]
        if (
            not parts
            or source.name not in (arguments.corpus or [source.name])
            or not is_present(source.papers)
        ):
            continue
        print(f"{source.name}, {' '.join(source.window)}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            corpus, study = as_json_lines(source, Path(folder)), Path(folder) / "study.forelink"
            run(
                PROGRAM, "ingest", study, corpus.papers, "--vocab", corpus.vocabulary, "--terms-from", "given"
            )
            for part in parts:
                part(corpus, study, seeds, report)
    report.finish()


if __name__ == "__main__":
    main()
