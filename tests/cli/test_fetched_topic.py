"""The default list of a fetched topic, which PubMed checks."""

import json
import time
from collections import Counter
from itertools import chain

from mock_pubmed import MockPubmed
from support import Case, links, make_papers, pair_of

WINDOW = ("--until", 2008, "--horizon", 3, "--terms-from", "given")


def publish_topic(server, papers):
    """The query "aches" finds a third of the papers on some terms, so PubMed links many more pairs."""
    server.publish(papers, "anything")
    own = [paper for paper in papers[::3] if any("Term040" <= term <= "Term070" for term in paper["terms"])]
    server.aliases["aches"] = {int(paper["id"]) for paper in own}
    for pmid, (day, headings) in server.papers.items():
        server.papers[pmid] = (day, headings[1:])
    return own


class FetchedTopic(Case):
    def setUp(self):
        super().setUp()
        self.server = MockPubmed(self)
        self.papers = [paper for paper in make_papers(4000) if paper["year"] <= 2009]
        self.own = publish_topic(self.server, [paper for paper in self.papers if paper["year"] <= 2008])
        self.online("fetch", "aches", "--out", "papers")
        self.server.requests.clear()

    def online(self, *arguments):
        return self.run_program(*arguments, env=self.server.environment)

    def discover(self, *flags):
        return self.online(
            "discover", "papers", "--study", "study", *WINDOW, "--no-backtest", "--top", 5, *flags
        )

    def rows(self, *flags):
        return self.json("predict", "study", "--top", 5, *flags)

    def searches(self):
        return " ".join(request.get("term", "") for request in self.server.requests)

    def test_the_list_has_only_new_pairs_of_the_field_and_needs_no_network_later(self):
        done = self.discover()
        self.assertTrue(done.stdout.startswith("These pairs were checked against PubMed"))
        self.assertIn("that PubMed already links", done.stderr)
        rows = self.rows()
        self.assertEqual(len(rows), 5)
        self.assertFalse(set(map(pair_of, rows)) & links(self.papers, 2008))
        self.assertEqual(
            {(row["checked"], row["checked_on"]) for row in rows},
            {("PubMed", time.strftime("%F", time.gmtime()))},
        )
        known = [paper for paper in self.papers if paper["year"] <= 2008]
        everywhere, on_topic = (
            Counter(chain(*(set(paper["terms"]) for paper in each))) for each in (known, self.own)
        )
        for term in chain(*map(pair_of, rows)):
            self.assertGreaterEqual(on_topic[term] * len(known), 3 * len(self.own) * everywhere[term])
            self.assertIn(term, done.stdout)
        self.assertTrue(set(map(pair_of, self.rows("--keep", "pubmed"))) & links(self.papers, 2008))
        self.server.requests.clear()
        self.discover()
        self.assertEqual(self.server.requests, [])

    def test_offline_asks_nothing_and_says_how_to_check(self):
        self.refuses(["discover", "papers", "--offline", "--check-pubmed"], "Leave out one", status=2)
        heading = self.discover("--offline").stdout.splitlines()[0]
        self.assertEqual(self.server.requests, [])
        self.assertRegex(heading, "^Unchecked.*--check-pubmed")
        self.assertEqual({row["checked"] for row in self.rows()}, {"no"})
        self.run_program("predict", "study", "--report", "report.html")
        self.assertIn("Unchecked", (self.folder / "report.html").read_text())
        self.online("predict", "study", "--top", 5, "--check-pubmed")
        self.assertEqual({row["checked"] for row in self.rows()}, {"PubMed"})

    def test_a_pubmed_that_fails_gives_the_list_unchecked(self):
        self.server.script = [(503, "")]
        done = self.discover("--retries", 0)
        self.assertIn("PubMed could not be reached", done.stderr)
        self.assertTrue(done.stdout.startswith("Unchecked"))
        self.assertEqual(len(self.server.requests), 1)

    def test_the_list_ends_with_its_budget_and_a_later_run_reads_on(self):
        done = self.discover("--max-requests", 4, "--format", "tsv")
        self.assertIn("budget of 4 requests", done.stderr)
        self.assertEqual(len(self.server.requests), 4)
        self.assertNotIn("\tno\t", done.stdout)
        self.discover()
        self.assertEqual(max(Counter(request["term"] for request in self.server.requests).values()), 1)

    def test_pairs_of_very_common_terms_cost_no_request(self):
        self.discover("--offline")
        a, b = pair_of(self.rows("--term", "Term050")[0])
        self.server.papers |= {10**6 + k: ("2001/01/01", [(a, b)[k % 2]]) for k in range(2000)}
        done = self.online("predict", "study", "--term", "Term050", "--top", 2, "--check-pubmed")
        self.assertIn("so common", done.stderr)
        self.assertFalse([each for each in self.server.requests if a in each["term"] and b in each["term"]])

    def test_the_users_own_terms_are_sent_only_on_request(self):
        self.discover("--candidate", "Term050")
        self.discover("--new-term", "Secretol", "--like", "Term050")
        self.assertNotIn("Term", self.searches())
        first = pair_of(self.rows()[0])
        self.run_program("mark", "study", *first, "--as", "dismissed")
        self.discover("--extra-terms", self.write("own.tsv", "name\tsynonyms\nTerm055\tSecretol\n"))
        self.assertNotIn("Secretol", self.searches())
        self.assertFalse(
            [each for each in self.server.requests if all(term in each["term"] for term in first)]
        )
        self.online(
            "predict", "study", "--top", 1, "--new-term", "Secretol2", "--like", "Term050", "--check-pubmed"
        )
        self.assertIn("Secretol2", self.searches())

    def test_the_leads_of_a_term_are_checked_among_the_neighbors_but_not_among_private_papers(self):
        self.write("papers/forelink-neighbors.txt", "Term000\nTerm001\nTerm002\n")
        self.online("fetch", "aches", "--out", "papers", "--expand")
        notes = [
            {"id": f"note{k}", "year": 2008, "terms": ["Secretol", f"Term{k:03}"]} for k in range(51, 70)
        ]
        self.run_program("ingest", "study", self.write("own.jsonl", "\n".join(map(json.dumps, notes))))
        query = ("--term", "Term050", "--top", 200, "--keep", "hopeless", "--max-requests", 1000)
        rows = json.loads(
            self.online("discover", "papers", "--study", "study", *WINDOW, *query, "--format", "json").stdout
        )
        checked = {row["term_b"] for row in rows if row["checked"] == "PubMed"}
        self.assertEqual({row["term_b"] for row in rows} - checked, {"Secretol"})
        self.assertTrue(checked - set(chain(*(paper["terms"] for paper in self.own))))
        self.assertNotIn("Secretol", self.searches())

    def test_an_update_learns_from_pubmed_that_a_lead_came_true(self):
        self.discover()
        lead = pair_of(self.rows()[0])
        publish_topic(self.server, self.papers)
        self.server.papers[10**6] = ("2009/01/01", list(lead))
        done = self.online("update", "study", "--top", 5)
        self.assertTrue(done.stdout.startswith("These pairs were checked against PubMed up to 2009"))
        changes = {pair_of(row): row["change"] for row in self.json("changes", "study", "--top", 5)}
        self.assertEqual(changes[lead], "came_true")
        self.assertFalse(set(map(pair_of, self.rows())) & (links(self.papers, 2009) | {lead}))
