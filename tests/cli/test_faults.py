import json
import os
import random
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from support import PROGRAM, WINDOW, Case, make_papers, papers_with_text

NOBODY = 65534


class Faults(Case):
    def start(self, *arguments):
        command = [PROGRAM, *map(str, arguments), "--format", "json"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(command, cwd=self.folder, text=True, **pipes)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_writers_at_once_all_get_in(self):
        papers = make_papers(6000)
        files = [self.write(f"{k}.jsonl", papers[k::4]) for k in range(4)]
        for writer in [self.start("ingest", "study", name) for name in files]:
            self.assertEqual(writer.wait(), 0, writer.stderr.read())
        self.run_program("ingest", "alone", *files)
        self.assertEqual(self.json("info", "study"), self.json("info", "alone"))

    def test_a_reader_beside_a_writer_sees_whole_files(self):
        study = self.trained_study()
        before = self.json("predict", study)
        later = [paper | {"id": f"9{paper['id']}", "year": 2012} for paper in make_papers(9000)]
        writer = self.start("ingest", study, "-")
        # More than a pipe holds, so the writer is inside its transaction when this returns.
        writer.stdin.write("".join(json.dumps(paper) + "\n" for paper in later))
        writer.stdin.flush()
        self.assertEqual(self.json("info", study)["papers"], 2400)
        self.assertEqual(self.json("predict", study), before)
        writer.communicate()
        self.assertEqual((writer.returncode, self.json("info", study)["papers"]), (0, 11400))

    def test_a_study_that_stays_locked_is_said_to_be_in_use(self):
        study = self.trained_study()
        with closing(sqlite3.connect(self.folder / study)) as other:
            other.execute("BEGIN EXCLUSIVE")
            reader, writer = (self.start(command, study) for command in ("info", "train"))
            for process in (reader, writer):
                self.assertEqual(process.wait(), 1)
                self.assertIn("in use by another program", process.stderr.read())
        self.assertEqual(self.json("info", study)["papers"], 2400)

    def test_a_disk_that_fills_at_any_point_takes_nothing_away(self):
        study = self.trained_study(papers_with_text()[::2])
        before = self.json("predict", study)
        self.run_program("ingest", "part", self.write("more.jsonl", papers_with_text()[1::2]))
        whole = (self.folder / study).read_bytes()
        trp = ["train", study, *WINDOW, "--model", "trp", "--windows", 2, "--epochs", 2]
        for command in (["ingest", study, "more.jsonl"], ["merge", study, "part"], trp):
            for limit in (20_000, len(whole) + 20_000):
                with self.subTest(command=command[0], limit=limit):
                    self.write(study, whole)
                    cap = lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))  # noqa: E731
                    self.assertIn("space", self.run_program(*command, status=1, preexec_fn=cap).stderr)
                    self.assertEqual(self.json("predict", study), before)

    def test_a_full_disk_for_the_output_is_an_error(self):
        study = self.trained_study()
        self.refuses(["predict", study, "--out", "/dev/full"], "No space left")

    def test_a_read_only_study_answers_and_refuses_changes(self):
        study = self.trained_study()
        before = self.run_program("predict", study).stdout
        program = shutil.copy(PROGRAM, self.folder)
        (self.folder / study).chmod(0o444)
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        # Root may write to anything.
        user = {"executable": Path(program), "user": NOBODY if os.geteuid() == 0 else None}
        self.assertEqual(self.run_program("predict", study, **user).stdout, before)
        for command in (["ingest", study, "papers.jsonl"], ["train", study]):
            self.assertIn("is read-only", self.run_program(*command, status=1, **user).stderr)

    def test_a_truncated_study_is_refused_at_any_length(self):
        whole = (self.folder / self.trained_study()).read_bytes()
        for length in (50, 100, 5000, 16384, len(whole) // 2, len(whole) - 16384, len(whole) - 1):
            with self.subTest(length):
                self.refuses(["info", self.write("cut", whole[:length])], "cut is damaged or truncated")

    def test_a_corrupted_study_answers_as_before_or_is_refused(self):
        study = self.trained_study(papers_with_text()[::3])
        whole = (self.folder / study).read_bytes()
        commands = [["info"], ["explain", "Term001", "Term002"]]
        answers = [self.json(command, study, *rest) for command, *rest in commands]
        used = [place for place, byte in enumerate(whole) if byte]
        rng = random.Random(1)
        refusals = 0
        for trial in range(60):
            changed = bytearray(whole)
            place = rng.choice(used)
            if trial % 3 == 0:
                changed[place : place + 512] = rng.choice([bytes, rng.randbytes])(512)
            else:
                changed[place] ^= 1 << rng.randrange(8)
            # Under the old name, what was prepared from the whole study would answer.
            study = self.write(f"{trial}/study", bytes(changed))
            for (command, *rest), answer in zip(commands, answers, strict=True):
                with self.subTest(place=place, command=command):
                    process = self.start(command, study, *rest)
                    output, errors = process.communicate()
                    if process.returncode == 0:
                        self.assertEqual(json.loads(output), answer)
                    else:
                        self.assertEqual(process.returncode, 1)
                        self.assertRegex(errors, "study is (damaged|not a Forelink study)")
                        refusals += 1
        self.assertGreater(refusals, 20)
