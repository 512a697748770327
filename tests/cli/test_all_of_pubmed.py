"""`fetch --pubmed`, against an imitation of the National Library of Medicine's files."""

import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

from mock_pubmed import MockPubmed
from support import PROGRAM, Case, make_papers, pair_of

KILLS = 50
WITHIN = ("--within", "Term060")


class AllOfPubmed(Case):
    def setUp(self):
        super().setUp()
        self.server = MockPubmed(self)
        self.environment = self.server.environment | {"FORELINK_MOST_WHOLE_PAPERS": "1000"}
        self.server.publish_mesh(f"Term{k:03}" for k in range(220))
        self.papers = make_papers(6000)
        for k in range(20):
            self.server.publish_file(f"baseline/pubmed26n{k + 1:04}", self.papers[300 * k : 300 * k + 300])
        self.server.publish_file(
            "updatefiles/pubmed26n0021", [self.papers[0] | {"terms": ["Term060", "Term200"]}], [1001, 1002]
        )

    def run_program(self, *arguments, **options):
        return super().run_program(*arguments, env=self.environment, **options)

    def fetch(self, study, **options):
        return self.run_program("fetch", "--pubmed", "--study", study, "--retries", 0, **options)

    def contents(self, study):
        tables = (
            "records",
            "text_blocks",
            "spellings",
            "statements",
            "deletions",
            "files",
            "pubmed_files",
            "vocabulary",
        )
        with closing(sqlite3.connect(self.folder / study)) as database:
            rows = [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
        self.assertEqual([path.name for path in self.folder.glob(f"{study}*")], [study])
        return rows, self.json("info", study), self.json("predict", study, *WITHIN)

    def test_one_command_makes_a_study_whose_rows_count_as_checked(self):
        self.assertIn("--within TERM", self.fetch("study").stderr)
        _, info, rows = self.contents("study")
        self.assertEqual((info["papers"], info["lean"]), (5998, True))
        self.assertEqual({row["checked"] for row in rows}, {"PubMed"})
        self.assertEqual(
            self.json("explain", "study", "Term060", "Term200")["together"]["cited"][0]["pmid"], "1000"
        )

    def test_kills_end_in_the_same_study(self):
        started = time.perf_counter()
        self.fetch("clean")
        seconds = time.perf_counter() - started
        expected = self.contents("clean")
        lots = random.Random(1)
        kills = 0
        while kills < KILLS:
            study = f"study{kills}-"
            command = [PROGRAM, "fetch", "--pubmed", "--study", study, "--quiet"]
            environment = self.environment | {"FORELINK_CACHE": str(self.folder / f"cache-{study}")}
            while kills < KILLS:
                with subprocess.Popen(
                    command, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL
                ) as process:
                    time.sleep(lots.uniform(0, seconds / 2))
                    process.kill()
                if process.returncode == 0:
                    break
                kills += 1
            self.fetch(study)
            self.assertEqual(self.contents(study), expected)
            (self.folder / study).unlink()

    def test_a_wrong_checksum_and_a_full_disk_end_in_the_same_study(self):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        self.fetch("clean")
        page = "/baseline/pubmed26n0004.xml.gz"
        self.server.files[page], whole = self.server.files[page][:-9] + bytes(9), self.server.files[page]
        self.assertIn("pubmed26n0004.xml.gz does not match its MD5", self.fetch("study", status=1).stderr)
        self.assertEqual(self.json("info", "study")["papers"], 900)
        self.server.files[page] = whole
        limit = (self.folder / "study").stat().st_size + 100_000
        self.assertIn("study", self.fetch("study", status=1, preexec_fn=fill_disk).stderr)
        self.server.requests.clear()
        self.fetch("study")
        self.assertNotIn({"path": "/baseline/pubmed26n0003.xml.gz"}, self.server.requests)
        self.assertEqual(self.contents("study"), self.contents("clean"))

    def test_the_disk_is_checked_before_anything_is_downloaded(self):
        free = os.statvfs(self.folder)
        count = min(9000, 5 * free.f_bavail * free.f_frsize // 2**30)
        self.server.files["/baseline/"] = "".join(
            f"pubmed26n{k + 1:04}.xml.gz 1.9G\n" for k in range(count)
        ).encode()
        self.assertIn("Make room", self.fetch("study", status=1).stderr)
        self.assertEqual({each["path"] for each in self.server.requests}, {"/baseline/", "/updatefiles/"})
        self.assertFalse((self.folder / "study").exists())

    def test_an_update_follows_the_daily_files_and_a_new_baseline(self):
        self.fetch("study")
        lead = pair_of(self.json("predict", "study", *WITHIN)[0])
        news = [paper | {"id": str(9000 + k), "year": 2012} for k, paper in enumerate(self.papers[:400])]
        self.server.publish_file(
            "updatefiles/pubmed26n0022", [*news, {"id": "9999", "year": 2012, "terms": lead}], [1003]
        )
        changes = json.loads(self.run_program("update", "study", *WITHIN, "--format", "json").stdout)
        self.assertEqual(next(row for row in changes if pair_of(row) == lead)["first_paper"], "9999")
        self.assertEqual(self.json("info", "study")["papers"], 5998 + 400)

        self.run_program(
            "ingest", "study", self.write("own.jsonl", [{"id": "77", "year": 2005, "terms": lead}])
        )
        self.server.publish_file("baseline/pubmed27n0001", self.papers[10:])
        self.server.publish_file("updatefiles/pubmed27n0002", news[:100])
        self.run_program("update", "study")
        self.assertEqual(self.json("info", "study")["papers"], 5990 + 100 + 1)
        self.assertEqual(self.json("explain", "study", *lead)["together"]["papers"], 1)
        self.server.requests.clear()
        self.run_program("update", "study")
        self.assertEqual(len(self.server.requests), 2)

    def test_a_study_that_is_not_lean_is_refused(self):
        self.run_program("ingest", "full", self.write("papers.jsonl", self.papers[:10]))
        self.assertIn("not lean", self.fetch("full", status=1).stderr)
