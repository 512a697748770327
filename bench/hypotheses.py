"""Measures the default list with the judge and the audit, and the server's answers on the genes study."""

import argparse
import csv
import gzip
import io
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import mean, median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from harness import ALZHEIMER, CORPORA, PROGRAM, SHARED, Corpus, Report, is_present, run

# Without a tree, no row is implied, so the judge is enough.
LEAST_HITS = {"genes": 45}
# The fewest rows of the top 100 that are new and came true: by default, and with --types drug,disease.
LEAST_NEW_HITS = {"drugs": (41, 23), "migraine": (33, 15), "alzheimer": (20, 6)}
MOST_WASTE = {"implied": 0, "thin": 0, "crowd": 5}
CLIENTS = 20
OPENER = build_opener(ProxyHandler({}))


def as_json_lines(corpus: Corpus, folder: Path) -> Corpus:
    """The judges read only JSON Lines."""
    if not corpus.papers.name.endswith(".xml.gz"):
        return corpus
    papers = folder / "papers.jsonl.gz"
    lines = run(PROGRAM, "papers", corpus.papers, "--terms-from", "given").output
    papers.write_bytes(gzip.compress(lines.encode(), 1))
    return replace(corpus, papers=papers)


def mean_and_each(counts: list[int]) -> str:
    return f"{mean(counts):.1f} ({' '.join(map(str, counts))})"


def judge_lists(corpus: Corpus, lists: list[Path], report: Report) -> None:
    verdicts = [
        run(sys.executable, SHARED / "judge.py", corpus.papers, each, *corpus.window) for each in lists
    ]
    hits = [round(100 * json.loads(each.output)["p@100"]) for each in verdicts]
    report.at_least(
        "default top 100 that came true", mean_and_each(hits), mean(hits), LEAST_HITS[corpus.name]
    )


def audit_lists(corpus: Corpus, lists: list[Path], label: str, least: int, report: Report) -> None:
    audit = (sys.executable, SHARED / "audit.py", corpus.papers)
    audits = [json.loads(run(*audit, each, corpus.vocabulary, *corpus.window).output) for each in lists]
    for name, most in MOST_WASTE.items():
        counts = [each[name] for each in audits]
        report.at_most(f"{label}: {name}", mean_and_each(counts), max(counts), most)
    hits = [each["new_hits"] for each in audits]
    report.at_least(f"{label}: new and true", mean_and_each(hits), mean(hits), least)


def measure_lists(corpus: Corpus, study: Path, seeds: int, report: Report) -> None:
    default = [study.with_name(f"default-{seed}.tsv") for seed in range(seeds)]
    typed = [study.with_name(f"typed-{seed}.tsv") for seed in range(seeds)]
    for seed in range(seeds):
        run(PROGRAM, "train", study, *corpus.window, "--seed", str(seed))
        run(PROGRAM, "predict", study, "--top", "100", "--out", default[seed])
        if corpus.name in LEAST_NEW_HITS:
            run(PROGRAM, "predict", study, "--top", "100", "--types", "drug,disease", "--out", typed[seed])
    if corpus.name in LEAST_HITS:
        judge_lists(corpus, default, report)
    if least := LEAST_NEW_HITS.get(corpus.name):
        audit_lists(corpus, default, "default", least[0], report)
        audit_lists(corpus, typed, "drug,disease", least[1], report)


def timed(url: str) -> float:
    """In milliseconds. Any status but 200 raises."""
    started = time.perf_counter()
    with OPENER.open(url) as reply:
        json.load(reply)
    return 1000 * (time.perf_counter() - started)


def measure_server(study: Path, report: Report) -> None:
    """On pairs drawn from the likeliest 10,000, whose terms are the popular and so the slow ones."""
    table = run(PROGRAM, "predict", study, "--rank", "likely", "--top", "10000", "--format", "csv").output
    rows = random.Random(0).sample(list(csv.DictReader(io.StringIO(table))), 200)
    with subprocess.Popen(
        [PROGRAM, "serve", study, "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout is not None
        base = server.stdout.readline().split()[1] + "api/"
        queries = {
            "term query": [base + "hypotheses?" + urlencode({"term": row["term_a"]}) for row in rows],
            "explanation": [
                base + "explain?" + urlencode({"a": row["term_a"], "b": row["term_b"]}) for row in rows
            ],
        }
        try:
            for name, urls in queries.items():
                times = [timed(url) for url in urls]
                report.at_most(
                    f"{name}, median ms",
                    f"{median(times):.0f} (the first: {times[0]:.0f})",
                    median(times),
                    100,
                )
            with ThreadPoolExecutor(CLIENTS) as clients:
                times = list(
                    clients.map(timed, [url for pair in zip(*queries.values(), strict=True) for url in pair])
                )
            report.line(
                f"{CLIENTS} clients at once", f"{len(times)} answers, no error, median {median(times):.0f} ms"
            )
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--audit", action="store_true", help="measure only the three corpora of the audit")
    args = parser.parse_args()
    report = Report()
    for source in (*CORPORA, ALZHEIMER):
        if (args.audit and source.name not in LEAST_NEW_HITS) or not is_present(source.papers):
            continue
        print(source.name)
        with tempfile.TemporaryDirectory() as folder:
            study = Path(folder) / "study"
            corpus = as_json_lines(source, Path(folder))
            run(
                PROGRAM, "ingest", study, corpus.papers, "--vocab", corpus.vocabulary, "--terms-from", "given"
            )
            if corpus.name in LEAST_HITS or corpus.name in LEAST_NEW_HITS:
                measure_lists(corpus, study, args.seeds, report)
            else:
                run(PROGRAM, "train", study, *corpus.window)
            if corpus.name in ("genes", "example"):
                measure_server(study, report)
    report.finish()


if __name__ == "__main__":
    main()
