"""Terms without links, as the default model places them."""

import json
import unittest
from urllib.parse import urlencode

from browser import CHROMIUM, Browser
from support import HOSTILE, OPENER, WINDOW, Case, links, make_papers, pair_of

TOPICS = ["statin", "triptan", "opioid", "steroid", "insulin", "heparin"]
PER_TOPIC = 10
NEW = ("--new-term", "Novel", "--description", "a triptan")


def late_papers():
    """Each year from 2003 brings a term for each topic, which is studied with three older terms of it."""
    return [
        {
            "id": f"late{year}-{k}",
            "year": year,
            "terms": [f"Late{year}{k}", *(f"Term{PER_TOPIC * k + (year + n) % 10:03}" for n in range(3))],
        }
        for year in range(2003, 2012)
        for k in range(len(TOPICS))
    ]


def topic_of(name):
    return TOPICS[int(name[-1]) if name.startswith("Late") else int(name[4:]) // PER_TOPIC]


class Placed(Case):
    def setUp(self):
        super().setUp()
        self.papers = make_papers(300, PER_TOPIC * len(TOPICS)) + late_papers()
        names = sorted({name for paper in self.papers for name in paper["terms"]})
        rows = "".join(f"{name}\t{topic_of(name)}\n" for name in names)
        vocabulary = self.write("vocabulary.tsv", "name\tdescription\n" + rows)
        self.run_program("ingest", "study", self.write("papers.jsonl", self.papers), "--vocab", vocabulary)
        self.run_program("train", "study", *WINDOW)

    def topics(self, *flags):
        return [topic_of(row["term_b"]) for row in self.json("predict", "study", *flags, "--top", 5)]


class Queries(Placed):
    def test_the_description_decides_the_partners(self):
        for topic in ("triptan", "heparin"):
            self.assertEqual(self.topics("--new-term", "Novel", "--description", topic), 5 * [topic])
        self.assertEqual(self.topics("--new-term", "Late20114"), 5 * ["insulin"])

    def test_related_terms_do_too(self):
        like = ("--like", "Late20085", "--like", "late20075")
        done = self.run_program("predict", "study", "--new-term", "Novel", *like)
        self.assertIn("Late20085 (named as related); Late20075 (named as related)", done.stdout)
        self.assertNotIn("warning", done.stderr)
        self.assertEqual(self.topics("--new-term", "Novel", *like)[0], "heparin")
        two = ("--new-term", "A", "--new-term", "B", "--like", "Late20085|Late20075")
        self.assertEqual(self.topics(*two, "--like", "Late20084", "--term", "B")[0], "insulin")
        self.refuses(["predict", "study", *two], "one --like for each", status=2)
        self.refuses(["predict", "study", "--like", "Term001"], "--new-term", status=2)
        self.refuses(["predict", "study", "--new-term", "A", "--like", "Nothing"], "Nothing")

    def test_a_description_that_resembles_nothing_gets_a_warning(self):
        self.assertNotIn("resembles", self.run_program("predict", "study", *NEW).stderr)
        done = self.run_program("predict", "study", "--new-term", "Chair", "--description", "Made of wood")
        self.assertIn("'Chair' resembles no term", done.stderr)
        self.assertIn("no similar term", done.stdout)

    def test_lists_pairs_and_explanations_agree(self):
        both = (*NEW, "--new-term", "Other", "--description", "opioid")
        rows = self.json("predict", "study", *both, "--rank", "likely", "--top", 1000, "--threads", 1)
        chances = {pair_of(row): row["probability"] for row in rows}
        pairs = self.write("pairs.csv", "term_a,term_b\nother,Novel\nTerm015,Novel\n")
        for row in self.json("predict", "study", *both, "--pairs", pairs, "--threads", 3):
            self.assertEqual(row["probability"], chances[pair_of(row)])
        for pair in (("Novel", "Term015"), ("Term015", "Novel")):
            fields = self.json("explain", "study", *pair, *NEW)
            self.assertEqual(fields["probability"], chances["Novel", "Term015"])
            self.assertEqual({topic_of(each["term"]) for each in fields["similar_terms"]}, {"triptan"})
            self.assertEqual(len(fields["bridges"]), 5)
            for bridge in fields["bridges"]:
                self.assertIn(tuple(sorted((bridge["term"], "Term015"))), links(self.papers, 2008))
        self.assertIn(
            "borrows the links", self.run_program("explain", "study", "Novel", "Other", *both).stdout
        )
        self.run_program("predict", "study", *NEW, "--report", "report.html")
        self.assertIn("Track record of new terms", (self.folder / "report.html").read_text())

    def test_the_record_is_that_of_the_backtest_one_horizon_earlier(self):
        rows = {row["model"]: row for row in self.json("backtest", "study", "--until", 2005, "--horizon", 3)}
        own, popular = (rows[model]["new_term_p@10"] for model in ("walk", "degree_product"))
        self.assertGreater(own, 2 * popular)
        self.assertEqual(rows["walk"]["new_terms"], 18)
        printed = self.run_program("predict", "study", *NEW, "--backtest").stdout
        self.assertIn("for 18 terms first linked in 2006-2008", printed)
        self.assertIn(f" {round(180 * own)} of their 180 ", printed)
        self.assertIn("new_term_p@10", self.run_program("backtest", "study", *WINDOW).stdout)

    def test_looking_back_marks_what_came_true(self):
        rows = self.json("predict", "study", "--as-of", 2008, "--new-term", "Late20091", "--rank", "likely")
        came = {row["term_b"] for row in rows if row["came_true"]}
        self.assertEqual(came, {"Term019", "Term010", "Term011"})


class Page(Placed):
    def test_the_server_answers_as_the_command_line_does(self):
        query = urlencode({"new_term": "Novel", "description": "a triptan"})
        with OPENER.open(f"{self.serve('study')}api/hypotheses?{query}") as reply:
            answer = json.load(reply)
        self.assertEqual(answer["hypotheses"], self.json("predict", "study", *NEW))
        self.assertIn("Track record of new terms", answer["new_terms"][-1])

    @unittest.skipUnless(CHROMIUM, "Chromium is absent")
    def test_from_a_description_to_the_papers_of_a_similar_term(self):
        page = Browser(self.folder)
        self.addCleanup(page.close)
        page.open(self.serve("study"))
        page.click("nav a", "New term")
        page.type("#new-term", HOSTILE)
        page.type("#description", "a triptan")
        page.click("#place")
        page.element("p", f"{HOSTILE} borrows the links")
        page.click("td a.lender")
        page.element("#together > summary", "shared paper")
        self.assertEqual(page.errors(), [])
