"""What an explanation says about a pair that may not be new, and which warnings reach the reader."""

import json

from support import OPENER, WINDOW, Case, make_papers, make_vocabulary, tsv_rows

VOCABULARY = (
    "A1\tAlphamide\t\tD02.10.1\t\nA2\tAlphamide Sulfate\t\tD02.10.1.5\t\nA3\tBetazole\t\tD02.10.2\t\n"
    "B1\tGreyitis\t\tC05.1.1\t\n"
)
LINK = ["Alphamide", "Term001"]
PLANTED = [
    (2001, [*LINK, "Maze Learning"], "Alphamide in rats", "Alphamide lowered Term001."),
    (
        2002,
        [*LINK, "Double-Blind Method"],
        "A trial of it",
        "Alphamide did not affect Term001 (NCT00000001).",
    ),
    (2003, [*LINK, "Cross-Over Studies"], "The trial at two years", "See NCT00000001."),
    (2004, LINK, "A review of the class", ""),
    (2002, ["Greyitis", "Term001"], "Greyitis", ""),
    (2003, ["Greyitis", "Term002"], "Not yet indexed", "Alphamide worsened greyitis."),
    (2004, ["Greyitis", "Alphamide Sulfate"], "The salt", ""),
    (2005, ["Greyitis", "Betazole"], "Its neighbor", ""),
    (2010, ["Greyitis", "Term003"], "After the cut-off", "Alphamide eased greyitis."),
]


class NearMisses(Case):
    def setUp(self):
        super().setUp()
        fields = ("year", "terms", "title", "abstract")
        self.papers = make_papers() + [dict(zip(fields, each, strict=True)) for each in PLANTED]
        self.papers[-6]["publication_types"] = ["Review"]

    def train(self):
        vocabulary = self.write("v.tsv", make_vocabulary() + VOCABULARY)
        papers = self.write("papers.jsonl", self.papers)
        self.run_program("ingest", "study", papers, "--vocab", vocabulary, "--terms-from", "given")
        self.run_program("train", "study", *WINDOW)

    def test_shows_the_papers_that_nearly_link_a_pair_and_what_kind_its_bridges_rest_on(self):
        self.train()
        call = ["explain", "study", "Alphamide", "Greyitis"]
        pair = self.json(*call)
        misses = [(m["kind"], m["papers"], m["cited"][0]["through"]) for m in pair["near_misses"]]
        self.assertEqual(
            misses, [("text", 1, []), ("narrower", 1, ["Alphamide Sulfate"]), ("sibling", 1, ["Betazole"])]
        )
        self.assertEqual(pair["near_misses"][0]["cited"][0]["effect"], "raises")
        side = pair["bridges"][0]["with_a"]
        self.assertEqual((side["papers"], side["independent"]), (4, 2))
        self.assertEqual(side["study_types"], {"animal": 1, "trial": 2, "review": 1})
        self.assertEqual(side["effects"], {"lowers": 1, "no effect": 1})

        prose = self.run_program(*call).stdout
        self.assertIn("1 paper up to 2008, the first from 2003, already names both terms", prose)
        self.assertIn("By the walk model", prose)
        self.assertNotIn("not linked in", prose)
        rows = tsv_rows(self.run_program(*call, "--format", "tsv").stdout)
        self.assertEqual([row["near_miss"] for row in rows[-3:]], ["text", "narrower", "sibling"])
        self.assertEqual({row["model"] for row in rows}, {"walk"})

    def test_the_one_topic_warning_comes_with_each_query_that_it_affects(self):
        for paper in self.papers[:2400:3] + self.papers[1:2400:3]:
            paper["terms"].append("Greyitis")
        self.train()
        advice = "forelink fetch QUERY --expand"
        for query in ([], ["--term", "Greyitis"], ["--types", "disease"], ["--report", "report.html"]):
            done = self.run_program("predict", "study", *query, "--quiet", "--format", "tsv")
            self.assertEqual(done.stderr.count(advice), 1, query)
        self.assertEqual({row["model"] for row in tsv_rows(done.stdout)}, {"walk"})
        report = (self.folder / "report.html").read_text()
        self.assertIn("is in most of these papers", report)
        self.assertNotIn(advice, report)
        self.assertIn(advice, self.run_program("explain", "study", "Alphamide", "Greyitis").stderr)
        self.assertNotIn(advice, self.run_program("explain", "study", "Term100", "Term200").stderr)
        elsewhere = ["--term", "Term100", "--candidate", "Term200"]
        self.assertNotIn(advice, self.run_program("predict", "study", *elsewhere).stderr)
        with OPENER.open(self.serve("study") + "api/hypotheses?term=Greyitis") as answer:
            self.assertIn("neighboring subjects", " ".join(json.load(answer)["warnings"]))
