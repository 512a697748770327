"""The study's one file: beside a writer, on a full disk, and after a change that outdates its model."""

import json
import os
import resource
import shutil
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from urllib.parse import urlsplit
from xml.etree import ElementTree

from support import OPENER, PROGRAM, Case, make_papers


def bulky_papers(count):
    """Each is 40 kB long, so that a thousand outgrow SQLite's cache."""
    papers = make_papers(count)
    return [paper | {"id": f"9{paper['id']}", "year": 2012, "abstract": "x" * 40_000} for paper in papers]


class Storage(Case):
    def files_of(self, study):
        return sorted(path.name for path in self.folder.glob(study + "*"))

    def papers_in_a_copy(self, study):
        shutil.copy(self.folder / study, self.folder / "copy")
        with closing(sqlite3.connect(self.folder / "copy")) as database:
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
        return self.json("info", "copy")["papers"]

    def test_queries_and_the_page_answer_during_a_large_ingest(self):
        study = self.trained_study()
        before, address = self.json("predict", study), self.serve(study)
        command = [PROGRAM, "ingest", study, "-", "--quiet"]
        with subprocess.Popen(
            command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
        ) as writer:
            writer.stdin.writelines(json.dumps(paper).encode() + b"\n" for paper in bulky_papers(1200))
            writer.stdin.flush()
            self.assertEqual(self.json("predict", study), before)
            with OPENER.open(address + "api/study") as reply:
                self.assertEqual(json.load(reply)["papers"], 2400)
            # A program that keeps the study open must not keep the new papers out of its file.
            idle = sqlite3.connect(self.folder / study)
            idle.execute("SELECT count(*) FROM records").fetchall()
        self.assertEqual((writer.returncode, self.papers_in_a_copy(study)), (0, 3600))
        idle.close()
        self.run_program("info", study)
        self.assertEqual(self.files_of(study), [study])
        self.assertEqual((self.folder / study).read_bytes()[18], 1, "at rest, it needs no write-ahead log")

    def test_after_a_full_disk_the_one_file_is_the_whole_study(self):
        self.run_program("ingest", "study", self.write("a.jsonl", bulky_papers(60)))
        whole = (self.folder / "study").read_bytes()
        stop, answers = threading.Event(), set()

        def read():
            while not stop.wait(0.05):
                done = subprocess.run(
                    [PROGRAM, "info", "study", "--format", "json"], cwd=self.folder, capture_output=True
                )
                answers.add(done.stderr or json.loads(done.stdout)["papers"])

        # One ingest uses the rollback journal. The other fits in the log, but not in the study.
        self.run_program("ingest", "small", self.write("b.jsonl", make_papers(500)))
        more = self.write("c.jsonl", [paper | {"id": f"8{paper['id']}"} for paper in bulky_papers(30)])
        reader = threading.Thread(target=read)
        reader.start()
        self.addCleanup(reader.join)
        self.addCleanup(stop.set)
        for study, papers in (("small", 500), ("study", 60)):
            size = (self.folder / study).stat().st_size
            for limit in (size // 2, size + 20_000, size + 600_000):
                with self.subTest(study=study, limit=limit):
                    cap = lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))  # noqa: E731
                    self.assertIn(
                        "space", self.run_program("ingest", study, more, status=1, preexec_fn=cap).stderr
                    )
                    self.assertEqual(self.papers_in_a_copy(study), papers)
                    self.assertNotIn(f"{study}-journal", self.files_of(study))
        stop.set()
        reader.join()
        self.assertEqual(answers, {60})
        self.assertEqual((self.folder / "study").stat().st_size, len(whole))

    def test_small_files_share_a_commit_and_each_goes_in_whole(self):
        for k, paper in enumerate(make_papers(200)):
            self.write(f"in/{k:03}.jsonl", [paper])
        self.write("in/150.jsonl", json.dumps(make_papers(1)[0] | {"id": "x"}) + '\n{"id": "y", "ye')
        done = self.run_program("ingest", "study", "in", status=1)
        self.assertIn("keeps the 150 files", done.stderr)
        self.assertEqual(
            (done.stderr.count("year from year"), self.json("info", "study")["papers"]), (1, 150)
        )
        commits = int.from_bytes((self.folder / "study").read_bytes()[24:28])
        self.assertLess(commits, 50)

    def test_an_ingest_that_outdates_a_model_gives_the_command(self):
        study = self.trained_study()
        again = self.run_program("ingest", study, "papers.jsonl", "--vocab", "vocabulary.tsv")
        self.assertNotIn("forelink train", again.stderr)
        paper = {"id": "new", "year": 2012, "terms": ["Term001", "Term200"]}
        later = self.run_program("ingest", study, self.write("later.jsonl", [paper]))
        self.assertIn(
            "only the papers up to 2008. To use the later ones, run: forelink train study", later.stderr
        )
        earlier = self.write("earlier.jsonl", [paper | {"year": 2001}])
        done = self.run_program("ingest", study, earlier, "--format", "json")
        self.assertEqual(json.loads(done.stdout)["stale_models"], ["walk"])
        self.run_program(*done.stderr.split("Run: forelink ")[1].splitlines()[0].split())
        self.run_program("predict", study)

    def test_a_server_that_is_killed_during_an_upload_leaves_no_file(self):
        (self.folder / "tmp").mkdir()
        command = ["env", f"TMPDIR={self.folder / 'tmp'}", PROGRAM, "serve", "study", "--port", "0"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True) as server:
            port = urlsplit(server.stdout.readline().split()[1]).port
            with socket.create_connection(("127.0.0.1", port)) as client:
                client.sendall(
                    b"POST /api/upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\nyear"
                )
                time.sleep(0.3)
                server.kill()
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_graphml_holds_no_character_that_xml_forbids(self):
        papers = make_papers()
        for paper in papers:
            paper["terms"] = [term.replace("Term001", "One\uffff") for term in paper["terms"]]
        address = self.serve(self.trained_study(papers))
        with OPENER.open(address + "api/explain?a=One%EF%BF%BF&b=Term002&format=graphml") as reply:
            self.assertIn("One\ufffd", "".join(ElementTree.parse(reply).getroot().itertext()))

    def test_the_server_notices_a_study_that_was_replaced_under_its_name(self):
        address = self.serve(self.trained_study())
        for seed in (2, 3):
            OPENER.open(address + "api/hypotheses").close()
            (self.folder / self.trained_study(make_papers(seed=seed), "new")).replace(self.folder / "study")
            with OPENER.open(address + "api/hypotheses") as reply:
                self.assertEqual(json.load(reply)["hypotheses"], self.json("predict", "study"))

    def test_a_query_that_stores_tags_starts_no_write_ahead_log(self):
        # The log's index is shared through memory, which queries on several hosts do not have in common.
        papers = [paper | {"title": f"On {' and '.join(paper['terms'])}"} for paper in make_papers(10_000)]
        study = "study"
        self.run_program("ingest", study, self.write("papers.jsonl", papers))
        with closing(sqlite3.connect(self.folder / study)) as database:
            database.execute("CREATE TABLE ballast AS SELECT zeroblob(20e6)")
        self.run_program("train", study)
        late = [
            {"year": 2012, "title": f"Paper {k} on zinc finger", "terms": ["Zinc finger"]} for k in range(50)
        ]
        self.run_program("ingest", study, self.write("late.jsonl", late))
        before = (self.folder / study).read_bytes()
        for suffix in ("-wal", "-shm"):
            (self.folder / (study + suffix)).symlink_to("nowhere/at/all")
        self.run_program("predict", study, "--shard", "1/2", "--out", "part")
        self.assertEqual((self.folder / study).read_bytes()[18], 1)
        self.assertFalse((self.folder / study).read_bytes() == before, "the query has stored the tags")

    def test_a_file_name_in_any_encoding_leaves_svg_and_xml_valid(self):
        name = os.fsdecode(b"r\xe9sum\xe9 <\x01\xef\xbf\xbe")
        pile = self.write(name + ".csv", "id,title\n" + "".join(f"{k},Paper {k} on soil\n" for k in range(9)))
        known = self.write("known.csv", "id,title\nk,Aspirin for migraine\n")
        decisions = ("--decisions", self.write("done.csv", "id,decision\n1,exclude\n"))
        for command in (
            ["screen", "--positives", known, "--unlabeled", pile, *decisions, "--prisma", "out.xml"],
            ["changes", name, "--since", 2006, "--feed", "out.xml"],
        ):
            if command[0] == "changes":
                (self.folder / self.trained_study()).rename(self.folder / name)
            self.run_program(*command, errors="replace")
            self.assertIn("sum", "".join(ElementTree.parse(self.folder / "out.xml").getroot().itertext()))
