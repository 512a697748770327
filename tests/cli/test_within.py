"""A topic as a view: in a study that is modeled whole, and in a vast one."""

import json
import os
from collections import Counter
from itertools import chain
from unittest import mock

from support import (
    OPENER,
    WINDOW,
    Case,
    as_table,
    links,
    make_papers,
    make_statements,
    make_vocabulary,
    pair_of,
)

TOPIC = ("Term060", "Term062")
WITHIN = ("--within", TOPIC[0], "--within", TOPIC[1])


def field_of(papers, until, topic=TOPIC):
    known = [set(paper["terms"]) for paper in papers if paper["year"] <= until]
    own = [terms for terms in known if not terms.isdisjoint(topic)]
    everywhere, on_topic = Counter(chain(*known)), Counter(chain(*own))
    return {term for term in on_topic if on_topic[term] * len(known) >= 3 * len(own) * everywhere[term]}


class Whole(Case):
    flags = ("--terms-from", "given")

    def setUp(self):
        super().setUp()
        self.papers = make_papers()
        self.study = self.make("study", self.papers)

    def make(self, name, papers):
        vocabulary = self.write("vocabulary.tsv", make_vocabulary())
        self.run_program(
            "ingest", name, self.write("papers.jsonl", papers), "--vocab", vocabulary, *self.flags
        )
        self.run_program("train", name, *WINDOW)
        return name

    def test_the_rows_are_unlinked_pairs_of_the_field(self):
        for until, flags in ((2008, ()), (2006, ("--as-of", 2006))):
            field = field_of(self.papers, until)
            rows = self.json("predict", self.study, *WITHIN, *flags)
            self.assertEqual(len(rows), 20)
            self.assertLessEqual(set(chain(*map(pair_of, rows))), field)
            self.assertFalse(set(map(pair_of, rows)) & links(self.papers, until))
            said = self.run_program("predict", self.study, *WITHIN, *flags).stdout
            self.assertIn(f"has {len(field)} terms", said)

    def test_the_track_record_is_that_of_the_earlier_list(self):
        earlier = self.json("predict", self.study, *WITHIN, "--as-of", 2005)
        hits = len(set(map(pair_of, earlier)) & links(self.papers, 2008))
        self.assertGreater(hits, 0)
        self.assertIn(
            f"{hits} of the top {len(earlier)} forecasts",
            self.run_program("predict", self.study, *WITHIN).stdout,
        )

    def test_later_papers_change_neither_the_field_nor_the_rows(self):
        later = [
            {"id": str(9000 + k), "year": 2010, "terms": [TOPIC[0], f"Term{k % 30:03}"]} for k in range(300)
        ]
        cut = [paper for paper in self.papers if paper["year"] <= 2008]
        expected = self.json("predict", self.study, *WITHIN)
        self.assertEqual(self.json("predict", self.make("more", self.papers + later), *WITHIN), expected)
        self.assertEqual(self.json("predict", self.make("fewer", cut[::-1]), *WITHIN), expected)
        self.assertEqual(self.json("trends", "more", *WITHIN), self.json("trends", "fewer", *WITHIN))

    def test_a_hub_of_the_field_stays(self):
        hub = Counter(chain(*(each["terms"] for each in self.papers))).most_common(1)[0][0]
        rows = self.json("predict", self.study, "--within", hub, "--within", "Term060", "--top", 100)
        self.assertIn(hub, chain(*map(pair_of, rows)))

    def test_a_term_gets_partners_from_the_field_and_the_topic_from_beyond_it(self):
        field = field_of(self.papers, 2008)
        rows = self.json("predict", self.study, *WITHIN, "--term", "Term150")
        self.assertTrue(rows and {row["term_b"] for row in rows} <= field)
        own = self.json("predict", self.study, "--within", TOPIC[0], "--term", TOPIC[0])
        self.assertEqual(len(own), 20)
        self.assertFalse(set(map(pair_of, own)) & links(self.papers, 2008))

    def test_a_backtest_counts_the_pairs_of_the_field(self):
        field = field_of(self.papers, 2008)
        before, after = (
            {pair for pair in links(self.papers, year) if set(pair) <= field} for year in (2008, 2011)
        )
        said = self.run_program("backtest", self.study, *WINDOW, *WITHIN).stdout
        candidates = len(field) * (len(field) - 1) // 2 - len(before)
        self.assertIn(
            f"{len(field)} terms left {candidates} pairs unlinked; {len(after - before)} of those", said
        )

    def test_trends_the_map_and_changes_keep_to_the_field(self):
        field = field_of(self.papers, 2008)
        self.assertEqual({row["term"] for row in self.json("map", self.study, *WITHIN)}, field)
        self.assertEqual(
            {row["term"] for row in self.json("trends", self.study, *WITHIN, "--top", 500)}, field
        )
        earlier = self.json("predict", self.study, *WITHIN, "--as-of", 2006)
        changes = self.json("changes", self.study, *WITHIN, "--since", 2006)
        self.assertEqual(
            {pair_of(row) for row in changes if row["change"] == "came_true"},
            set(map(pair_of, earlier)) & links(self.papers, 2008),
        )
        for command in (("map",), ("trends",), ("changes", "--since", 2006)):
            self.assertIn(
                f"has {len(field)} terms",
                self.run_program(command[0], self.study, *command[1:], *WITHIN).stdout,
            )

    def test_an_update_reports_on_the_list_that_was_shown(self):
        study = self.make("old", [paper for paper in self.papers if paper["year"] <= 2008])
        shown = self.json("predict", study, *WITHIN)
        new = self.write("new.jsonl", [paper for paper in self.papers if paper["year"] == 2009])
        changes = self.json("update", study, new, *WITHIN)
        came_true = {pair_of(row) for row in changes if row["change"] == "came_true"}
        self.assertTrue(came_true)
        self.assertEqual(came_true, set(map(pair_of, shown)) & links(self.papers, 2009))
        self.assertEqual(self.json("changes", study, *WITHIN), changes)

    def test_a_relation_keeps_to_the_field(self):
        statements = make_statements(6000)
        self.run_program(
            "ingest",
            "typed",
            self.write("s.tsv", as_table(statements)),
            "--vocab",
            "vocabulary.tsv",
            *self.flags,
        )
        self.run_program("train", "typed", "--relation", "causes", *WINDOW)
        topic = [f"Disease{k:03}" for k in (20, 24, 28, 32)] + ["Drug07", "Drug09"]
        papers = [{"year": row["year"], "terms": [row["subject"], row["object"]]} for row in statements]
        rows = self.json(
            "predict", "typed", "--relation", "causes", *chain(*(("--within", term) for term in topic))
        )
        self.assertTrue(rows and set(chain(*map(pair_of, rows))) <= field_of(papers, 2008, topic))

    def test_the_server_gives_the_same_rows(self):
        page = self.serve(self.study)
        with OPENER.open(f"{page}api/hypotheses?within={TOPIC[0]}&within={TOPIC[1]}") as reply:
            answer = json.load(reply)
        self.assertEqual(answer["hypotheses"], self.json("predict", self.study, *WITHIN))
        self.assertEqual(answer["field"]["terms"], len(field_of(self.papers, 2008)))
        with OPENER.open(f"{page}api/terms?q=alias60") as reply:
            self.assertEqual(json.load(reply)[0]["name"], "Term060")

    def test_an_unknown_topic_is_refused(self):
        self.refuses(["predict", self.study, "--within", "Trem060"], "unknown term 'Trem060'", "Term060")


class Vast(Whole):
    flags = ("--terms-from", "given", "--lean")

    def setUp(self):
        self.enterContext(mock.patch.dict(os.environ, FORELINK_MOST_WHOLE_PAPERS="400"))
        super().setUp()

    def test_a_query_without_a_topic_is_refused(self):
        for command in ("predict", "backtest", "trends", "map"):
            self.refuses([command, self.study], "one topic at a time", "--within")
        self.refuses(["train", self.study, "--model", "trp"], "walk model", status=2)

    def test_a_full_study_gives_the_same_rows(self):
        self.flags = Whole.flags
        self.assertEqual(
            self.json("predict", self.make("full", self.papers), *WITHIN),
            self.json("predict", self.study, *WITHIN),
        )

    def test_a_listed_pair_is_explained_by_the_model_of_its_list(self):
        row = self.json("predict", self.study, *WITHIN)[0]
        self.assertEqual(self.json("explain", self.study, *pair_of(row))["probability"], row["probability"])

    def test_whether_two_terms_have_met_is_exact(self):
        pairs = [(f"Term{a:03}", f"Term{a + step:03}") for a in range(0, 190, 7) for step in (1, 9, 25)]
        table = self.write("pairs.tsv", as_table([{"term_a": a, "term_b": b} for a, b in pairs]))
        rows = self.json("predict", self.study, "--pairs", table)
        linked = {pair_of(row) for row in rows if row["note"].startswith("already linked")}
        self.assertEqual(linked, set(pairs) & links(self.papers, 2008))

    def test_the_index_follows_revisions_and_joins_duplicates(self):
        first, second = map(pair_of, self.json("predict", self.study, *WITHIN)[:2])
        title = "A long title that tells this one paper from all the others"
        news = [
            self.papers[5] | {"terms": list(first)},
            {"id": "a", "year": 2007, "doi": "10.1000/x", "title": title, "terms": [second[0]]},
            {"id": "b", "year": 2008, "doi": "10.1000/x", "title": title, "terms": [second[1]]},
        ]
        self.assertEqual(self.json("ingest", self.study, self.write("news.jsonl", news))["records_merged"], 1)
        for pair in (first, second):
            self.assertEqual(self.json("explain", self.study, *pair)["together"]["papers"], 1)
        self.assertFalse(self.json("explain", self.study, *second, "--as-of", 2007)["linked"])
