import gzip
import random
import resource
import sqlite3
from contextlib import closing

from support import WINDOW, Case, make_papers


class BadFiles(Case):
    def test_a_file_that_fails_is_named_and_leaves_nothing(self):
        self.run_program("ingest", "study", self.write("good.jsonl", make_papers(50)))
        before = (self.folder / "study").read_bytes()
        text = (self.folder / self.write("more.jsonl", make_papers(5000, seed=2))).read_bytes()
        packed = gzip.compress(text)
        cases = {
            "missing.jsonl": (None, "does not exist"),
            "empty.csv": (b"", "is empty"),
            "blank.gz": (gzip.compress(b" \n"), "is empty"),
            "header.csv": (b"id,year,terms\n", "holds no records"),
            "cut.jsonl": (text[:-10], "truncated"),
            "cut.jsonl.gz": (packed[: len(packed) // 2], "truncated"),
            "trailer.jsonl.gz": (packed[:-3], "truncated"),
            "flipped.gz": (packed[:-6] + b"xx" + packed[-4:], "damaged"),
            "noise.bin": (random.Random(1).randbytes(5000), "binary"),
            "zeros.bin": (bytes(5000), "binary"),
            "book.xlsx": (b"PK\3\4" + bytes(50), "truncated"),
            "book.xls": (b"\xd0\xcf\x11\xe0" + bytes(50), "Excel"),
            "page.html": (b"<html><body>Too many requests</body></html>", "no PubMed or BioC records"),
            "notes.txt": (b"Dear diary\nNothing happened\n", "--year-column"),
            "serials.csv": (b"year,terms\n37014,a;b\n", "line 2 has '37014'"),
            "garbage.jsonl": (b"{a}\n{b}\n{c}\n", "3 of 3 records cannot be read"),
            "bomb.gz": (gzip.compress(b"year,terms\n" + (b" " * 9999 + b"\n") * 7000), "times its size"),
        }
        for name, (content, cause) in cases.items():
            with self.subTest(name):
                if content is not None:
                    self.write(name, content)
                self.refuses(["ingest", "study", name, "--terms-from", "given"], name, cause)
                self.assertTrue((self.folder / "study").read_bytes() == before)
                self.refuses(["ingest", "fresh", name], cause)
                self.assertFalse((self.folder / "fresh").exists())

    def test_files_before_the_failure_stay_with_the_settings_asked_for(self):
        files = self.write("a.jsonl", make_papers(50)), self.write("b.jsonl", '{"id": "1", "ye')
        vocabulary = self.write("v.csv", "name\nTerm001\n")
        done = self.run_program(
            "ingest", "study", *files, "--terms-from", "given", "--vocab", vocabulary, status=1
        )
        self.assertIn("keeps the 1 file", done.stderr)
        info = self.json("info", "study")
        self.assertEqual((info["papers"], info["terms_from"], info["vocabulary_entries"]), (50, "given", 1))

    def test_a_disk_that_fills_leaves_the_study_as_it_was(self):
        self.run_program("ingest", "study", self.write("a.jsonl", make_papers(50)))
        limit = (self.folder / "study").stat().st_size + 20_000
        done = self.run_program(
            "ingest",
            "study",
            self.write("b.jsonl", make_papers(5000)),
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
        self.assertIn("space", done.stderr)
        self.assertEqual(self.json("info", "study")["papers"], 50)


class BadStudies(Case):
    def alter(self, name, sql):
        with closing(sqlite3.connect(self.folder / name)) as database:
            database.executescript(sql)
        return name

    def test_a_file_that_is_not_a_study_is_left_alone(self):
        papers = self.write("papers.jsonl", make_papers(50))
        for name in (papers, self.write("one-byte", "x"), self.alter("other.db", "CREATE TABLE t (x)")):
            before = (self.folder / name).read_bytes()
            for command in (
                ["ingest", name, papers],
                ["info", name],
                ["train", name],
                ["predict", name],
                ["backtest", name],
            ):
                self.refuses(command, name, "not a Forelink study")
            self.assertEqual((self.folder / name).read_bytes(), before)
        self.refuses(["info", self.write("empty", "")], "not a Forelink study")
        self.refuses(["train", "absent"], "absent does not exist", "forelink ingest")
        self.refuses(["info", "."], "is a folder")
        self.assertFalse((self.folder / "absent").exists())

    def test_damage_and_newer_formats_are_named(self):
        whole = (self.folder / self.trained_study()).read_bytes()
        self.refuses(["predict", self.write("cut", whole[: len(whole) // 2])], "damaged or truncated")
        self.refuses(
            ["info", self.alter(self.write("new", whole), "PRAGMA user_version = 99")], "format 99", "Upgrade"
        )
        for name, sql in (
            ("model", "UPDATE matrices SET floats = zeroblob(length(floats))"),
            ("papers", "UPDATE records SET spellings = x'ffffff7f'"),
        ):
            self.refuses(["predict", self.alter(self.write(name, whole), sql)], "damaged")


class BadCorpora(Case):
    def study(self, papers):
        self.run_program("ingest", "study", self.write("papers.jsonl", papers))
        return "study"

    def test_one_year(self):
        study = self.study([paper | {"year": 2005} for paper in make_papers(200)])
        for command in (["train", study], ["backtest", study], ["discover", "papers.jsonl"]):
            self.refuses(command, "one year, 2005", "Add papers")

    def test_no_links(self):
        study = self.study([paper | {"terms": paper["terms"][:1]} for paper in make_papers(200)])
        for command in (["train", study], ["backtest", study], ["discover", "papers.jsonl"]):
            self.refuses(command, "no links", "two terms in one paper")

    def test_nothing_new_to_learn_from(self):
        study = self.study([{"year": year, "terms": ["a", "b"]} for year in range(2000, 2010)])
        self.refuses(["train", study], "were newly linked", "add papers")
        self.refuses(["backtest", study], "nothing to test against")

    def test_a_history_too_short_for_the_horizon(self):
        study = self.study(make_papers(600))
        self.refuses(
            ["train", study, "--horizon", 12], "too short", "first link dates from 2000", "--horizon"
        )
        self.refuses(["train", study, "--until", 1990], "no papers up to 1990", "later --until")
        self.refuses(["train", study, "--horizon", "6m"], "no month", "in years")
        self.refuses(["backtest", study, "--horizon", 6], "too short to backtest", "shorter --horizon")
        self.refuses(["backtest", study, "--until", 2009, "--horizon", 3], "end in 2011", "earlier --until")
        self.refuses(["predict", study], "no trained model", "forelink train study")

    def test_a_thin_last_year_is_pointed_out(self):
        study = self.study([*make_papers(), *({"year": 2012, "terms": ["a", f"b{k}"]} for k in range(30))])
        self.assertIn("2012 has 30 papers, against 200 in 2011", self.run_program("train", study).stderr)

    def test_terms_that_cannot_be_asked_about(self):
        extra = [{"year": 2001, "terms": ["Lonely"]}, {"year": 2010, "terms": ["Later", "Term001"]}]
        study = self.trained_study(make_papers() + extra)
        self.refuses(["predict", study, "--term", "Lonely"], "has no link up to 2008")
        self.refuses(["predict", study, "--term", "Later"], "unknown term", "up to 2008")
        self.refuses(
            ["predict", study, "--pairs", self.write("p.csv", "term_a,term_b\nx,y\n")], "unknown term 'x'"
        )
        self.refuses(["predict", study, "--pairs", self.write("q.csv", "x,y\n")], "q.csv needs the columns")


class WrongCalls(Case):
    def test_exit_with_status_2(self):
        self.write("a.jsonl", make_papers(50))
        for arguments, phrase in (
            ([], "name a command"),
            (["forecast"], "'forecast' is not a command"),
            (["ingest", "study"], "files to add"),
            (["predict"], "study is required"),
            (["predict", "s", "--top", "-3"], "--top"),
            (["predict", "s", "--rank", "best"], "useful, likely"),
            (["predict", "s", "--term", "a", "--pairs", "b"], "excludes"),
            (["train", "s", "--until", "soon"], "2020-06"),
            (["train", "s", "--until", "9999"], "from 1000 to 20"),
            (["train", "s", "--threads", "0"], "--threads"),
            (["serve", "s", "--threads", "1000"], "--threads takes a whole number from 1 to 512"),
            (["serve", "s", "--memory", "1M"], "--memory takes a size of 64M or more"),
            (["predict", "s", "--top", "1", "--top", "2"], "more than once"),
            (["predict", "s", "--subtypes"], "requires --term"),
            (["discover", "a.jsonl", "--model", "oracle"], "walk"),
            (["papers", "a.jsonl", "--out", "./a.jsonl"], "would overwrite"),
        ):
            with self.subTest(arguments):
                self.refuses(arguments, phrase, status=2)

    def test_no_silent_fallback_or_half_written_output(self):
        self.refuses(["info", "--device", "cuda"], "no CUDA")
        self.refuses(["info", "--out", "absent/info.json"], "cannot write absent/info.json")
        self.write("kept.tsv", "earlier result")
        self.refuses(["backtest", "absent", *WINDOW, "--out", "kept.tsv"], "does not exist")
        self.assertEqual(
            {path.name: path.read_text() for path in self.folder.iterdir()}, {"kept.tsv": "earlier result"}
        )
