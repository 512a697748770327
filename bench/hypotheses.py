"""Measures the default list with the judge, and the server's answers on the genes study."""

import argparse
import csv
import io
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from harness import CORPORA, PROGRAM, SHARED, Corpus, Report, is_present, run

LEAST_HITS = {"genes": 45, "drugs": 30, "migraine": 35}
CLIENTS = 20
OPENER = build_opener(ProxyHandler({}))


def measure_list(corpus: Corpus, study: Path, seeds: int, report: Report) -> None:
    ranked = study.with_suffix(".tsv")
    hits = []
    for seed in range(seeds):
        run(PROGRAM, "train", study, *corpus.window, "--seed", str(seed))
        run(PROGRAM, "predict", study, "--top", "100", "--out", ranked)
        verdict = run(sys.executable, SHARED / "judge.py", corpus.papers, ranked, *corpus.window).output
        hits.append(round(100 * json.loads(verdict)["p@100"]))
    text = f"{mean(hits):.1f} ({' '.join(map(str, hits))})"
    report.at_least("default top 100 that came true", text, mean(hits), LEAST_HITS[corpus.name])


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
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    report = Report()
    for corpus in filter(lambda each: is_present(each.papers), CORPORA):
        print(corpus.name)
        with tempfile.TemporaryDirectory() as folder:
            study = Path(folder) / "study"
            run(
                PROGRAM, "ingest", study, corpus.papers, "--vocab", corpus.vocabulary, "--terms-from", "given"
            )
            if corpus.name in LEAST_HITS:
                measure_list(corpus, study, args.seeds, report)
            else:
                run(PROGRAM, "train", study, *corpus.window)
            if corpus.name in ("genes", "example"):
                measure_server(study, report)
    report.finish()


if __name__ == "__main__":
    main()
