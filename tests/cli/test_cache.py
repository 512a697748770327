"""Whatever state the cache is in, a query gives the answer that it gives without one."""

import os
import random
import shutil
import signal
import subprocess
import time

from support import PROGRAM, WINDOW, Case, make_papers, make_statements, papers_with_text

QUERIES = [
    ["predict", "study"],
    ["predict", "study", "--top", 400, "--sort", "surprise"],
    ["predict", "study", "--term", "Term020"],
    ["predict", "study", "--term", "Term020", "--keep", "siblings", "--backtest"],
    ["predict", "study", "--backtest"],
    ["predict", "study", "--relation", "causes", "--backtest"],
    ["predict", "study", "--new-term", "Novel", "--description", "family3 shape1"],
    ["explain", "study", "Term020", "Term120"],
    ["explain", "study", "Drug01", "Disease100", "--relation", "causes"],
    ["term", "study", "Term020"],
    ["info", "study"],
    ["trends", "study"],
    ["map", "study"],
]


class Cached(Case):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"
        self.trained_study(papers_with_text()[::2])
        self.run_program("ingest", "study", self.write("stated.jsonl", make_statements()))
        self.train()

    def train(self, *flags):
        self.run_program("train", "study", *WINDOW, *flags)
        self.run_program("train", "study", *WINDOW, "--relation", "causes", *flags)

    def start(self, query, cache):
        return subprocess.Popen(
            [PROGRAM, *map(str, query), "--format", "json"],
            cwd=self.folder,
            env=os.environ | {"FORELINK_CACHE": str(cache)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def finish(self, process):
        output, remarks = process.communicate()
        self.assertEqual(process.returncode, 0, remarks)
        return output, remarks

    def answers(self, cache=None):
        return [self.finish(self.start(query, cache or self.cache)) for query in QUERIES]

    def without_cache(self):
        """No folder can be made inside a file."""
        return self.answers(self.folder / "study" / "cache")

    def parts(self):
        files = (path for path in self.cache.rglob("*") if path.is_file() and not path.is_symlink())
        return {path: path.stat().st_ino for path in files}

    def test_a_repeated_query_prepares_nothing_and_a_damaged_cache_changes_no_answer(self):
        right = self.without_cache()
        self.assertEqual(self.answers(), right)
        prepared = self.parts()
        self.assertTrue([path for path in prepared if path.name.endswith("past.matrices")])
        self.assertEqual(self.answers(), right)
        self.assertEqual(self.parts(), prepared)

        rng = random.Random(1)
        for share in (0.3, 1):
            for path in rng.sample(sorted(prepared), int(share * len(prepared))):
                whole = path.read_bytes()
                place = rng.randrange(len(whole))
                changed = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
                path.write_bytes(rng.choice([changed, whole[: place + 1], b"?"]))
            self.assertEqual(self.answers(), right)

    def test_no_change_to_the_study_is_answered_from_before_it(self):
        before = self.answers()
        shutil.copy(self.folder / "study", self.folder / "backup")
        more = self.write(
            "more.jsonl", [paper | {"id": "x" + paper["id"]} for paper in make_papers(300, seed=5)]
        )
        for change in (
            lambda: self.train("--seed", 7),
            lambda: self.run_program("concepts", "study", "--merge", "Term020", "--merge", "Term060"),
            lambda: (self.run_program("ingest", "study", more), self.train()),
        ):
            change()
            # A model that a change has outdated is trained again by its first query, which says so.
            self.without_cache()
            after = self.answers()
            self.assertNotEqual(after, before)
            self.assertEqual(after, self.without_cache())
        shutil.copy(self.folder / "backup", self.folder / "study")
        self.assertEqual(self.answers(), before)

    def test_processes_may_prepare_at_once_or_be_killed(self):
        right = self.without_cache()
        together = [self.start(query, self.cache) for query in QUERIES[:5] * 2]
        self.assertEqual([self.finish(each) for each in together], right[:5] * 2)
        for parts_written in range(1, 12, 2):
            shutil.rmtree(self.cache)
            process = self.start(QUERIES[4], self.cache)
            while process.poll() is None and len(list(self.cache.glob("studies/*/*"))) < parts_written:
                time.sleep(0.001)
            process.send_signal(signal.SIGKILL)
            process.communicate()
            self.assertEqual(self.finish(self.start(QUERIES[4], self.cache)), right[4])

    def test_it_is_private_and_goes_with_its_study(self):
        self.finish(self.start(QUERIES[0], self.cache))
        self.assertEqual((self.cache / "studies").stat().st_mode & 0o077, 0)
        [own] = (self.cache / "studies").iterdir()
        (self.folder / "study").rename(self.folder / "other")
        self.finish(self.start(["predict", "other"], self.cache))
        self.assertFalse(own.exists())

    def test_a_mark_keeps_it_and_takes_effect(self):
        first = self.finish(self.start(QUERIES[0], self.cache))
        prepared = self.parts()
        [top] = self.json("predict", "study", "--top", 1)
        self.run_program("mark", "study", top["term_a"], top["term_b"], "--as", "known")
        self.assertNotEqual(self.finish(self.start(QUERIES[0], self.cache)), first)
        self.assertLessEqual(prepared.items(), self.parts().items())
