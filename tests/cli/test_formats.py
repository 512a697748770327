"""A study of each format, from tests/data, opens whole and answers."""

import gzip
import json
import sqlite3
from contextlib import closing
from typing import Any

from support import OPENER, ROOT, Case

DATA = ROOT / "tests" / "data"
CURRENT_FORMAT = 5
TOP_THREE = ("--rank", "likely", "--top", 3, "--format", "json")


class Formats(Case):
    def unpack(self, number: int, name: str = "old") -> dict[str, Any]:
        """Returns what the version that made the study printed."""
        self.write(name, gzip.decompress((DATA / f"format-{number}.forelink.gz").read_bytes()))
        return dict(json.loads((DATA / f"format-{number}.json").read_text()))

    def format_of(self, study: str) -> int:
        with closing(sqlite3.connect(self.folder / study)) as database:
            return int(database.execute("PRAGMA user_version").fetchone()[0])

    def trained_afresh(self, number: int, model: dict[str, Any]) -> list[dict[str, Any]]:
        self.unpack(number, "fresh")
        names = ["model", "until", "horizon", "seed"]
        names += ["risk", "windows", "epochs"] if model["model"] == "trp" else []
        relation = ["--relation", model["relation"]] if model.get("relation") else []
        flags = [part for name in names for part in (f"--{name}", model[name])]
        flags += ["--recipe", "paper"] if model["model"] == "trp" else []
        self.run_program("train", "fresh", *flags, *relation)
        return list(json.loads(self.run_program("predict", "fresh", *relation, *TOP_THREE).stdout))

    def check_whole(self, number: int) -> None:
        expected = self.unpack(number)
        if number == 1:
            # That version took two of its records, which share a DOI but not their title, for one paper.
            expected["info"] |= {"papers": 302, "links": 386, "records_merged": 0}
            expected["info"]["papers_by_year"]["2001"] += 1
        info = self.json("info", "old")
        self.assertEqual(self.format_of("old"), CURRENT_FORMAT)
        self.assertEqual({key: info[key] for key in expected["info"]}, expected["info"])
        for model, wanted in zip(info["models"], expected["models"], strict=True):
            self.assertEqual({key: model.get(key) for key in wanted}, wanted)
        for model in expected["models"]:
            relation = ["--relation", model["relation"]] if model.get("relation") else []
            done = self.run_program("predict", "old", "--model", model["model"], *relation, *TOP_THREE)
            # A model that this version cannot use must be trained again with the same settings.
            is_new = "model again" in done.stderr
            forecast = (
                self.trained_afresh(number, model)
                if is_new
                else expected["forecasts"][model.get("relation") or model["model"]]
            )
            for row, wanted in zip(json.loads(done.stdout), forecast, strict=True):
                self.assertAlmostEqual(row.pop("probability"), wanted.pop("probability"), 3)
                # Which bridges are listed first is no part of the stored model.
                self.assertEqual(len(row["bridges"]), len(wanted.pop("bridges")))
                self.assertEqual({key: row[key] for key in wanted}, wanted)
        self.assertEqual(self.json("info", "old")["models"][0]["model"], expected["models"][0]["model"])
        with OPENER.open(self.serve("old") + "api/marks?as=shortlisted") as reply:
            self.assertEqual(
                [[row[key] for key in ("term_a", "term_b", "note")] for row in json.load(reply)],
                expected["shortlist"],
            )
        self.assertEqual(self.json("concepts", "old", "--decisions"), expected.get("decisions", []))
        if "marks" in expected:
            self.assertEqual(
                self.json("mark", "old"), [{"relation": None} | mark for mark in expected["marks"]]
            )

    def test_a_study_of_format_1_opens_whole(self) -> None:
        self.check_whole(1)

    def test_a_study_of_format_2_opens_whole(self) -> None:
        self.check_whole(2)

    def test_a_study_of_format_3_opens_whole(self) -> None:
        self.check_whole(3)

    def test_a_study_of_format_4_opens_whole(self) -> None:
        self.check_whole(4)

    def test_a_study_of_format_5_opens_whole(self) -> None:
        self.check_whole(5)

    def test_a_lean_study_of_format_5_has_its_papers_titles_and_tags(self) -> None:
        full = self.unpack(5)["info"]
        self.write("lean", gzip.decompress((DATA / "format-5-lean.forelink.gz").read_bytes()))
        info = self.json("info", "lean")
        self.assertEqual((info["lean"], info["papers_by_year"]), (True, full["papers_by_year"]))
        self.run_program("train", "lean")
        cited = self.json("explain", "lean", "Term003", "Term005", "--papers", 100)["together"]["cited"]
        self.assertIn("A paper with text", [paper["title"] for paper in cited])

    def test_an_old_model_whose_terms_are_now_read_otherwise_is_trained_again(self) -> None:
        self.unpack(1)
        self.run_program("concepts", "old", "--merge", "Term003", "Term004")
        done = self.run_program("predict", "old", "--model", "walk", "--term", "Term004")
        self.assertIn("another version of Forelink trained it", done.stderr)
        self.assertIn("Term003", done.stdout)

    def check_answers_unmigrated(self) -> None:
        rows = self.json("predict", "old", "--model", "walk")
        self.assertEqual(self.json("concepts", "old", "--decisions"), [])
        self.assertEqual(self.format_of("old"), 1)
        self.unpack(1, "free")
        self.assertEqual(rows, self.json("predict", "free", "--model", "walk"))

    def test_a_locked_study_of_format_1_answers(self) -> None:
        self.unpack(1)
        with closing(sqlite3.connect(self.folder / "old")) as writer:
            writer.execute("BEGIN IMMEDIATE")
            self.check_answers_unmigrated()

    def test_a_read_only_study_of_format_1_answers(self) -> None:
        self.unpack(1)
        # Permissions would not bind root. SQLite also only reads a file whose write version is too new.
        with open(self.folder / "old", "r+b") as study:
            study.seek(18)
            study.write(b"\x03")
        self.check_answers_unmigrated()
        self.refuses(["concepts", "old", "--merge", "Term001", "Term002"], "read-only")

    def test_a_migration_that_fails_changes_nothing(self) -> None:
        self.unpack(1)
        with closing(sqlite3.connect(self.folder / "old")) as database:
            database.execute("CREATE TABLE term_decisions (in_the_way)")
        before = (self.folder / "old").read_bytes()
        self.refuses(["info", "old"], "damaged")
        self.assertEqual((self.folder / "old").read_bytes(), before)
