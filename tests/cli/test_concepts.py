"""Merging and splitting terms, and the models that are trained again afterwards."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.request import Request

from support import OPENER, WINDOW, Case, make_papers, tsv_rows

RETRAINED = "Trained the walk model again"


class Decisions(Case):
    def setUp(self) -> None:
        super().setUp()
        self.study = self.trained_study(make_papers(600, 80))

    def merge(self) -> None:
        self.run_program("concepts", self.study, "--merge", "Term010", "--merge", "Alias11")

    def test_the_next_query_trains_again_once_and_keeps_the_order_of_models(self) -> None:
        self.run_program("train", self.study, *WINDOW, "--model", "trp", "--epochs", 1, "--windows", 2)
        self.merge()
        query = ("predict", self.study, "--model", "walk", "--term", "Term011", "--format", "tsv")
        first, second = self.run_program(*query), self.run_program(*query)
        self.assertIn(RETRAINED, first.stderr)
        self.assertNotIn(RETRAINED, second.stderr)
        self.assertEqual(first.stdout, second.stdout)
        self.assertEqual({row["term_a"] for row in tsv_rows(first.stdout)}, {"Term010"})
        self.assertEqual(
            [model["model"] for model in self.json("info", self.study)["models"]], ["trp", "walk"]
        )
        self.run_program(
            "ingest", self.study, self.write("more.jsonl", [{"year": 2001, "terms": ["a", "b"]}])
        )
        self.refuses(query, "stale")

    def test_decisions_survive_ingests_and_merges_until_they_are_undone(self) -> None:
        self.merge()
        self.run_program(
            "ingest", self.study, self.write("more.jsonl", [{"year": 2012, "terms": ["a", "b"]}])
        )
        self.run_program("merge", "both", self.study)
        [term] = self.json("concepts", "both")
        self.assertEqual((term["name"], sorted(term["spellings"])), ("Term010", ["Term010", "Term011"]))
        self.run_program("concepts", "both", "--split", "Term011")
        self.assertEqual(self.json("concepts", "both", "Alias11")[0]["id"], "V11")
        self.assertEqual(
            [row["decision"] for row in self.json("concepts", "both", "--decisions")], ["merge", "split"]
        )
        self.assertEqual(len(self.json("concepts", "both", "--undo", 2)), 1)
        self.assertEqual(self.json("concepts", "both"), [term])
        self.refuses(["concepts", "both", "--merge", "Term001"], "at least two", status=2)

    def test_a_study_that_another_program_is_writing_to_answers_from_memory(self) -> None:
        self.merge()
        with closing(sqlite3.connect(self.folder / self.study)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            locked = self.run_program("predict", self.study)
        self.assertIn("not stored", locked.stderr)
        self.assertEqual(locked.stdout, self.run_program("predict", self.study).stdout)

    def test_the_server_merges_and_then_answers_many_at_once(self) -> None:
        address = self.serve(self.study)

        def ask(route: str, method: str = "GET") -> object:
            body = b"" if method in ("POST", "PUT") else None
            with OPENER.open(Request(f"{address}api/{route}", body, method=method)) as reply:
                return json.load(reply)

        ask("marks?a=Term011&b=Term070&as=shortlisted", "PUT")
        decision = ask("concepts/merge?term=Term010&term=Term011", "POST")
        self.assertEqual(decision, {"number": 1, "decision": "merge", "spellings": ["Term010", "Term011"]})
        with ThreadPoolExecutor(8) as clients:
            answers = list(clients.map(ask, ["hypotheses?term=Term011"] * 8))
        self.assertEqual(answers, answers[:1] * 8)
        self.assertIn(RETRAINED, str(answers[0]))
        self.assertEqual(ask("concepts"), self.json("concepts", self.study))
        self.assertEqual(ask("concepts/decisions"), [decision])
        self.assertIn("'term_a': 'Term010'", str(ask("marks")))
        self.assertEqual(ask("marks?a=Term070&b=Term010", "DELETE"), [])
        ask("concepts/split?spelling=Term011", "POST")
        self.assertEqual(ask("concepts/decisions?number=2", "DELETE"), [decision])
