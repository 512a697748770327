"""Simulated reviews beside ASReview, many labels, and the speed of the page."""

import json
import os
import subprocess
import sys
import time
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import geometric_mean, mean, median
from typing import Any
from urllib.parse import urlsplit

from harness import PROGRAM, ROOT, SHARED, Report, run
from screen_tasks import DATA, lines_of

SEEDS = ("1", "2", "3")
PAGE_PILE = 20_000


def figures_of(script: str, *arguments: str | Path, python: str | Path = sys.executable) -> dict[str, float]:
    return dict(json.loads(run(python, SHARED / script, *arguments).output))


def python_with_asreview() -> Path:
    python = ROOT / "build" / "asreview" / "bin" / "python"
    run(sys.executable, "-m", "venv", python.parents[1])
    run(python, "-m", "pip", "install", "-r", ROOT / "scripts" / "requirements" / "asreview.txt")
    return python


def loop(report: Report) -> None:
    print("simulated reviews: the share read at 95% recall, against ASReview's")
    os.environ["OMP_NUM_THREADS"] = "1"
    python = python_with_asreview()
    runs, leads = [], []
    for review in sorted((DATA / "reviews").iterdir()):
        own = [figures_of("review_loop.py", PROGRAM, review, seed) for seed in SEEDS]
        read = mean(each["read_at_95"] for each in own)
        peer = mean(
            figures_of("peers/asreview_loop.py", review, seed, "0.02", python=python)["read_at_95"]
            for seed in SEEDS
        )
        text = f"{read:.1%} against {peer:.1%}; stops at {mean(each['stops_at'] for each in own):.1%}"
        report.at_most(review.name.split(".")[0], text, read - peer, 0.03)
        runs += own
        leads.append(peer - read)
    report.at_least("mean lead", f"{mean(leads):.3f}", mean(leads), 0.02)
    for key, most in (("first_counts_off", 1.6), ("first_intervals_span", 12)):
        factor = geometric_mean(each[key] for each in runs)
        report.at_most(key, f"{factor:.2f}", factor, most)
    covering = mean(each["first_intervals_covering"] for each in runs)
    report.at_least("first_intervals_covering", f"{covering:.2f}", covering, 0.8)
    safe = sum(each["recall_at_stop"] >= 0.95 for each in runs)
    report.at_least("stops with 95% recall", f"{safe} of {len(runs)}", safe, len(runs) - 1)
    report.line("mean stop", f"{mean(each['stops_at'] for each in runs):.1%}")
    del os.environ["OMP_NUM_THREADS"]


def labels(report: Report) -> None:
    for count in (50, 500):
        print(f"{count} labels on drugs, against a logistic regression for each")
        got = figures_of("many_labels.py", PROGRAM, DATA / "drugs.jsonl.gz", str(count))
        report.at_least("first label right", f"{got['top_label']:.3f}", got["top_label"], got["reference"])
        text = f"{got['sure_right']:.2f} right, {got['sure_said']:.2f} said"
        report.at_most("probabilities of 0.5 or more", text, abs(got["sure_right"] - got["sure_said"]), 0.1)
        speed = got["reference_seconds"] / got["seconds"]
        report.at_least(
            "speed", f"{got['seconds']:.1f} s: {speed:.1f} times", speed, 5 if count == 500 else None
        )


def write_large_pile(folder: Path) -> set[str]:
    """Writes the abstracts of two corpora, and returns the ids of the papers on opioids."""
    corpus = [DATA / "drugs.jsonl.gz", *sorted((DATA / "trials").iterdir())]
    lines = (line for path in corpus if path.name.endswith(".jsonl.gz") for line in lines_of(path))
    papers = [json.loads(line) for line in islice(lines, PAGE_PILE + 5)]
    relevant = [paper for paper in papers if "Analgesics, Opioid" in paper.get("terms", ())]
    known = {paper["id"] for paper in relevant[:5]}
    for name, is_known in (("known.jsonl", True), ("pile.jsonl", False)):
        part = (paper | {"terms": []} for paper in papers if (paper["id"] in known) == is_known)
        (folder / name).write_text("".join(json.dumps(paper) + "\n" for paper in part))
    return {str(paper["id"]) for paper in relevant}


def page(report: Report, folder: Path) -> None:
    relevant = write_large_pile(folder)
    sets = ["--positives", "known.jsonl", "--unlabeled", "pile.jsonl", "--decisions", "page.csv"]
    command = [str(PROGRAM), "screen", *sets, "--serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        host = urlsplit(server.stdout.readline().split()[1]).netloc

        def ask(method: str, route: str) -> Any:
            connection = HTTPConnection(host)
            connection.request(method, f"/api/screen{route}", "" if method == "POST" else None)
            return json.load(connection.getresponse())

        state = ask("GET", "")
        print(f"the page on a pile of {state['prisma']['not_screened']:,}: from a decision to the next paper")
        times = []
        for _ in range(300):
            decision = "include" if state["paper"]["id"] in relevant else "exclude"
            started = time.perf_counter()
            state = ask("POST", f"/decisions?key={state['paper']['key']}&decision={decision}")
            times.append(1000 * (time.perf_counter() - started))
        server.terminate()
    report.at_most("milliseconds", f"median {median(times):.0f}, slowest {max(times):.0f}", max(times), 200)
