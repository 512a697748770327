"""Kills the program at random moments while another reads the study, and checks what is left."""

import json
import random
import shutil
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from contextlib import closing

from support import PROGRAM, WINDOW, Case, make_papers, make_vocabulary

FILES = 5
PAPERS_PER_FILE = 800


class KillTrial:
    """A study has acknowledged one file and a model. A second ingest or training of it is killed."""

    def __init__(self, folder):
        self.folder = folder
        self.random = random.Random(1)
        papers = make_papers(FILES * PAPERS_PER_FILE)
        for k, paper in enumerate(papers):
            paper["title"] = f"Paper {k} on Term{k % 220:03}"
        self.files = [f"{k}.jsonl" for k in range(FILES)]
        for k, name in enumerate(self.files):
            (folder / name).write_text("".join(json.dumps(paper) + "\n" for paper in papers[k::FILES]))
        (folder / "v.tsv").write_text(make_vocabulary())
        self.run("ingest", "start", self.files[0], "--vocab", "v.tsv")
        self.run("train", "start", *WINDOW)
        self.old_forecast = self.run("predict", "start")

        # Its size makes this ingest use the write-ahead log.
        (folder / "padded.jsonl").write_text((folder / self.files[1]).read_text() + (" " * 999 + "\n") * 2200)
        trp = ["--model", "trp", "--windows", 2, "--epochs", 3, "--batch", 1024]
        self.jobs = {
            "ingest": ["ingest", "study", *self.files[1:]],
            "large ingest": ["ingest", "study", "padded.jsonl", *self.files[2:]],
            "walk": ["train", "study", *WINDOW, "--seed", 1],
            "trp": ["train", "study", *WINDOW, *trp],
        }
        self.seconds, self.results = {}, {}
        for name, job in self.jobs.items():
            self.reset()
            started = time.perf_counter()
            self.run(*job)
            self.seconds[name] = time.perf_counter() - started
            self.results[name] = self.result(name)

    def command(self, *arguments):
        return [PROGRAM, *map(str, arguments), "--format", "json", "--quiet"]

    def run(self, *arguments):
        done = subprocess.run(self.command(*arguments), cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def reset(self):
        for path in self.folder.glob("study-*"):
            path.unlink()
        shutil.copy(self.folder / "start", self.folder / "study")

    def result(self, name):
        return (
            self.run("info", "study")
            if "ingest" in name
            else self.run("predict", "study", "--term", "Term005")
        )

    def kill(self, name):
        """Returns what the kill left, or None if the job had ended by then."""
        self.reset()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(self.command(*self.jobs[name]), cwd=self.folder, **quiet)
        stop, answers = threading.Event(), []

        def read():
            while not answers or not stop.wait(0.05):
                answers.append(
                    subprocess.run(self.command("info", "study"), cwd=self.folder, capture_output=True)
                )

        reader = threading.Thread(target=read)
        reader.start()
        time.sleep(self.random.uniform(0, self.seconds[name]))
        process.kill()
        process.wait()
        outcome = "inside a transaction" if any(self.folder.glob("study-*")) else "between transactions"
        stop.set()
        reader.join()
        for answer in answers:
            assert answer.returncode == 0, answer.stderr
            assert json.loads(answer.stdout)["papers"] % PAPERS_PER_FILE == 0
        if process.returncode == 0:
            assert self.result(name) == self.results[name]
            self.seconds[name] *= 0.9
            return None

        info = self.run("info", "study")
        assert info["papers"] in range(PAPERS_PER_FILE, FILES * PAPERS_PER_FILE + 1, PAPERS_PER_FILE), info
        assert not any(self.folder.glob("study-wal"))
        with closing(sqlite3.connect(self.folder / "study")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        models = [(model["model"], model["seed"]) for model in info["models"]]
        assert models in ([("walk", 0)], [("walk", 1)], [("trp", 0), ("walk", 0)]), models
        if info["papers"] == PAPERS_PER_FILE and ("walk", 0) in models:
            assert self.run("predict", "study", "--model", "walk") == self.old_forecast
        if "ingest" in name or models == [("walk", 0)]:
            self.run(*self.jobs[name])
        assert self.result(name) == self.results[name]
        return outcome

    def kill_many(self, count):
        outcomes = Counter()
        turns = ["ingest", "walk", "large ingest", "walk"] * 2 + ["large ingest", "trp"]
        while outcomes.total() < count:
            name = turns[outcomes.total() % len(turns)]
            if outcome := self.kill(name):
                outcomes[name, outcome] += 1
        return outcomes


class Kills(Case):
    def test_a_hundred_kills_lose_nothing(self):
        outcomes = KillTrial(self.folder).kill_many(100)
        print(dict(outcomes))
        self.assertGreater(outcomes["large ingest", "inside a transaction"], 0)
