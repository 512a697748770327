import math
from xml.etree import ElementTree

from mock_pubmed import MockPubmed
from support import (
    HOSTILE,
    WINDOW,
    Case,
    article_set,
    links,
    make_papers,
    pair_of,
    papers_with_text,
    tsv_rows,
)


def qualified(pmid, term, other, qualifier, abstract):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleDate><Year>2003</Year></ArticleDate>"
        f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article><MeshHeadingList><MeshHeading>"
        f"<DescriptorName>{term}</DescriptorName><QualifierName>{qualifier}</QualifierName></MeshHeading><MeshHeading>"
        f"<DescriptorName>{other}</DescriptorName></MeshHeading></MeshHeadingList></MedlineCitation></PubmedArticle>"
    )


class Evidence(Case):
    def test_an_explanation_agrees_with_the_forecast_and_the_papers(self):
        papers = papers_with_text()
        study = self.trained_study(papers)
        row = self.json("predict", study, "--rank", "likely", "--top", 30)[-1]
        pair = self.json("explain", study, row["term_a"], row["term_b"])
        for key in ("rank", "probability", "surprise", "novelty", "pubmed"):
            self.assertEqual(pair[key], row[key])
        self.assertEqual([bridge["term"] for bridge in pair["bridges"][:3]], row["bridges"])
        partners = self.json("predict", study, "--term", row["term_a"], "--rank", "likely", "--top", 999)
        self.assertEqual(
            (partners[pair["rank_for_a"] - 1]["term_b"], len(partners)),
            (row["term_b"], pair["candidates_for_a"]),
        )
        for bridge in pair["bridges"]:
            for side in "ab":
                both = {bridge["term"], row[f"term_{side}"]}
                shared = [
                    paper["id"] for paper in papers if both <= set(paper["terms"]) and paper["year"] <= 2008
                ]
                self.assertEqual(bridge[f"with_{side}"]["papers"], len(shared))
                for cited in bridge[f"with_{side}"]["cited"]:
                    self.assertIn(cited["pmid"], shared)
                    if HOSTILE not in both:
                        self.assertEqual(
                            {cited["sentence"][start:end] for start, end in cited["marks"]}, both
                        )

    def test_the_drivers_multiply_to_the_odds(self):
        study = self.trained_study()
        ordinary = []
        for row in self.json("predict", study, "--top", 300)[::140]:
            pair = self.json("explain", study, row["term_a"], row["term_b"])
            odds = pair["probability"] / (1 - pair["probability"])
            ordinary.append(odds / math.prod(driver["factor"] for driver in pair["drivers"]))
        self.assertAlmostEqual(min(ordinary) / max(ordinary), 1, 2)

    def test_therapy_and_harm_and_a_pair_that_is_linked(self):
        xml = article_set(
            qualified(
                1, "Foozine", "Term050", "therapeutic use", "It rained. Foozine eased Alias50. The end."
            ),
            qualified(2, "Foozine", "Term050", "adverse effects", "Nothing."),
        )
        self.run_program("ingest", "study", self.write("a.xml", xml))
        pair = self.json("explain", self.trained_study(), "foozine", "V50")
        self.assertEqual(
            (pair["linked"], pair["probability"], pair["novelty"]), (True, None, "already linked in 2003")
        )
        cited = {p["url"][-3:]: (p["sentence"], p["therapy"], p["harm"]) for p in pair["together"]["cited"]}
        self.assertEqual(cited, {"/1/": ("Foozine eased Alias50.", True, False), "/2/": ("", False, True)})
        self.assertIn(
            "1 indexed as therapy and 1 as harm",
            self.run_program("explain", "study", "Foozine", "V50").stdout,
        )
        self.refuses(["explain", "study", "Term050", "Alias50"], "the same term")
        self.assertIn(
            "the evidence is thin: only 2 papers",
            self.run_program("predict", "study", "--term", "Foozine").stderr,
        )

    def test_markup_stays_text_in_graphml_and_the_report(self):
        study = self.trained_study(papers_with_text())
        partner = self.json("predict", study, "--term", HOSTILE, "--report", "report.html")[0]["term_b"]
        report = (self.folder / "report.html").read_text()
        self.assertTrue(
            "<mark>" in report and "not linked in these 1,800 papers" in report and "came true" in report
        )
        self.assertNotIn("<img", report)
        self.run_program("explain", study, HOSTILE, partner, "--out", "pair.graphml")
        graph = ElementTree.parse(self.folder / "pair.graphml").getroot()
        names = [each.text for each in graph.findall(".//{*}node/{*}data[@key='name']")]
        self.assertEqual(
            (names[:2], len(graph.findall(".//{*}edge"))), ([HOSTILE, partner], 2 * len(names) - 3)
        )

    def test_a_past_forecast_is_the_one_made_then_and_is_marked(self):
        papers = make_papers()
        study = self.trained_study(papers)
        rows = self.json("predict", study, "--as-of", 2006, "--top", 100)
        self.assertEqual(self.json("info", study)["models"][0]["until"], "2008")
        first = {pair: year for year in range(2011, 2006, -1) for pair in links(papers, year)}
        for row in rows:
            year = first.get(pair_of(row))
            self.assertEqual(
                (row.pop("linked_in"), row.pop("came_true")), (year, year is not None and year <= 2009)
            )
            del row["outcome"]
        self.run_program("train", study, "--until", 2006, "--horizon", 3)
        self.assertEqual(rows, self.json("predict", study, "--top", 100))
        self.assertEqual(
            {row["came_true"] for row in self.json("predict", study, "--as-of", 2010, "--top", 99)},
            {True, None},
        )

    def test_lists_groups_surprise_and_min_papers(self):
        papers = make_papers()
        study = self.trained_study(papers)
        names = self.write("mine.csv", "My list;\nDrug name;dose\nalias200;1\nTerm000;2\nNosuchzine;3\n")
        done = self.run_program("predict", study, "--candidates", names, "--format", "tsv")
        self.assertIn("left out 1 of 3 candidates", done.stderr)
        self.assertEqual(
            {row.split("\t")[1] for row in done.stdout.splitlines()[1:]} - {"Term200"}, {"Term000"}
        )
        rows = self.json("predict", study, "--term", "Term120", "--candidates", names)
        self.assertEqual({row["term_b"] for row in rows}, {"Term000", "Term200"})
        year = min(paper["year"] for paper in papers if {"Term000", "Term001"} <= set(paper["terms"]))
        self.assertIn(
            f"already linked to the term: Term000 ({year})",
            self.run_program("predict", study, "--term", "Term001", "--candidates", names).stderr,
        )
        rows = self.json("predict", study, "--term", "Term100", "--term", "Term150")
        self.assertEqual(
            ({row["term_a"] for row in rows}, len({row["term_b"] for row in rows})),
            ({"Term100", "Term150"}, 20),
        )
        surprises = [row["surprise"] for row in self.json("predict", study, "--sort", "surprise")]
        self.assertEqual(surprises, sorted(surprises, reverse=True))
        self.assertIn("--keep hubs shows them", self.run_program("predict", study).stderr)

        rows = self.json("predict", study, "--min-papers", 2)
        shared = [
            sum(set(pair_of(row)) <= set(p["terms"]) for p in papers if p["year"] <= 2008) for row in rows
        ]
        self.assertEqual(max(shared), 1)
        self.run_program("train", study, *WINDOW, "--min-papers", 2)
        self.assertEqual(self.json("predict", study), rows)
        self.refuses(["train", study, "--min-papers", 999], "lower --min-papers")
        self.refuses(["predict", study, "--as-of", 2020], "end in 2011")

    def test_a_terms_record_is_that_of_terms_like_it(self):
        study = self.trained_study()
        for flags, by_walk in [((), True), (("--backtest",), False)]:
            output = self.run_program("predict", study, "--term", "Term210", *flags).stdout
            self.assertRegex(
                output,
                r"for 32 terms that had \d+ to \d+ papers by 2005, "
                r"\d+ of 640 such forecasts came true in 2006-2008",
            )
            self.assertEqual("untrained" in output, by_walk)

    def test_pubmed_is_asked_once_with_synonyms_and_up_to_the_cutoff(self):
        study = self.trained_study()
        row = self.json("predict", study, "--top", 1)[0]
        server = MockPubmed(self)
        both = [row["term_a"], f"Alias{int(row['term_b'][4:])}"]
        server.papers = {1: ("2008/12/31", both), 2: ("2009/01/01", both), 3: ("2001/01/01", both[:1])}
        for _ in range(2):
            done = self.run_program(
                "predict", study, "--top", 2, "--check-pubmed", "--format", "tsv", env=server.environment
            )
            self.assertEqual([row["pubmed_papers"] for row in tsv_rows(done.stdout)], ["1", "0"])
        self.assertEqual([request["datetype"] for request in server.requests], ["pdat"] * 2)
