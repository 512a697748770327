"""What papers found: the command `findings`, and the verdict at the top of an explanation."""

from support import WINDOW, Case, make_papers, make_vocabulary, tsv_rows

VOCABULARY = "A1\tAlphamide\t\tD02.10.1\t\nB1\tGreyitis\t\tC05.1.1\t\nM1\tZorbin\t\tD12.10.1\t\n"
LOWERED = "Alphamide significantly reduced zorbin compared with placebo (P = 0.001)."
UNCHANGED = "Alphamide did not reduce zorbin compared with placebo (P = 0.62)."
RAISED = "We found that zorbin significantly increased greyitis in mice."


def trial(pmid, result, year=2003):
    return {
        "pmid": str(pmid),
        "year": year,
        "terms": ["Alphamide", "Zorbin", "Double-Blind Method"],
        "title": f"Alphamide and zorbin in trial {pmid}",
        "abstract": f"We asked whether alphamide lowers zorbin. Adults were randomized to placebo. {result}",
    }


EXPERIMENT = {
    "pmid": "90009",
    "year": 2004,
    "terms": ["Zorbin", "Greyitis", "Disease Models, Animal"],
    "title": "Zorbin in a model of greyitis",
    "abstract": f"Its role is unknown. We injected it into mice. {RAISED}",
}
PAPERS = [trial(90001, LOWERED), trial(90002, UNCHANGED), trial(90003, LOWERED, 2005), EXPERIMENT]


class Findings(Case):
    def findings(self, pairs, papers=PAPERS):
        files = self.write("papers.jsonl", papers), "--pairs", self.write("pairs.csv", pairs)
        done = self.run_program("findings", *files, "--format", "tsv")
        return tsv_rows(done.stdout), done.stderr

    def test_answers_each_row_in_order_and_drops_none(self):
        rows, warnings = self.findings(
            "id,term_a,term_b\n90002.0,alphamide,zorbin levels\nPMID:90001,alphamide,zorbin\n"
            "7,alphamide,zorbin\n90001,alphamide,bone density\n"
        )
        self.assertEqual([row["effect"] for row in rows], ["no effect", "lowers", "", ""])
        self.assertEqual([row["sentence"] for row in rows[:2]], [UNCHANGED, LOWERED])
        self.assertEqual(
            [row["note"] for row in rows], ["", "", "no paper has this id", "term_b is not named"]
        )
        self.assertEqual((rows[1]["actor"], rows[3]["confidence"]), ("alphamide", ""))
        self.assertGreater(float(rows[1]["confidence"]), 0.8)
        self.assertIn("no paper has the id of 1 row, such as '7'", warnings)

    def test_without_ids_each_paper_that_names_the_pair_answers_once(self):
        undated = [{key: value for key, value in paper.items() if key != "year"} for paper in PAPERS]
        again = undated[0] | {"abstract": ""}
        rows, warnings = self.findings(
            "term_a,term_b\nAlphamide,Zorbin\nAlphamide,Greyitis\n", [again, *undated, again]
        )
        self.assertEqual(
            [(row["pmid"], row["effect"]) for row in rows],
            [("90001", "lowers"), ("90002", "no effect"), ("90003", "lowers")],
        )
        self.assertIn("no paper names both terms of 1 pair, such as Alphamide ~ Greyitis", warnings)

    def test_needs_a_table_of_pairs(self):
        papers = self.write("papers.jsonl", PAPERS)
        self.refuses(["findings", papers], "--pairs", status=2)
        self.refuses(["findings", papers, "--pairs", self.write("p.csv", "x,y\n1,2\n")], "p.csv", "term_a")


class Verdicts(Case):
    def train(self, papers):
        files = self.write("papers.jsonl", make_papers() + papers)
        vocabulary = self.write("v.tsv", make_vocabulary() + VOCABULARY)
        self.run_program("ingest", "study", files, "--vocab", vocabulary, "--terms-from", "given")
        self.run_program("train", "study", *WINDOW)

    def test_a_bridge_with_two_directions_gives_a_hypothesis_and_its_contradiction(self):
        self.train(PAPERS)
        pair = self.json("explain", "study", "Alphamide", "Greyitis")
        side = pair["bridges"][0]["with_a"]
        self.assertEqual(side["trial_votes"], {"for": 2, "against": 0, "no_effect": 1})
        self.assertEqual((side["direction"], side["actor"], side["contested"]), ("lowers", "Alphamide", True))
        self.assertEqual(side["cited"][0]["sentence"], UNCHANGED)
        brief = pair["brief"]
        self.assertRegex(
            brief["hypothesis"],
            r"^Alphamide might lower Greyitis: it is reported to lower Zorbin \(PMID 9000[13]\), which is "
            r"reported to raise Greyitis \(PMID 90009\), though some papers disagree\.$",
        )
        self.assertEqual([each["sentence"] for each in brief["evidence"]], [LOWERED, RAISED])
        self.assertEqual([each["claim"] for each in brief["against"]], ["Alphamide has no effect on Zorbin"])
        self.assertTrue(brief["novelty"].startswith("Unchecked"))
        opening = self.run_program("explain", "study", "Alphamide", "Greyitis").stdout.split("\n\n")[1]
        self.assertIn(brief["hypothesis"], opening)
        self.assertLess(len(opening.split()), 160)

    def test_no_hypothesis_follows_from_a_link_that_its_trials_do_not_support(self):
        self.train(PAPERS[:2] + PAPERS[3:])
        pair = self.json("explain", "study", "Alphamide", "Greyitis")
        self.assertEqual(pair["bridges"][0]["hypothesis"], "")
        self.assertIn("No direction follows", pair["brief"]["hypothesis"])
        self.assertIn("1 of 2 trials", pair["brief"]["objection"])

    def test_a_background_has_its_say_on_whether_the_pair_is_new(self):
        self.train(PAPERS)
        wide = [*make_papers(), *PAPERS, {"year": 2001, "terms": ["Alphamide", "Greyitis"]}]
        self.run_program("ingest", "wide", self.write("wide.jsonl", wide), "--terms-from", "given")
        pair = self.json("explain", "study", "Alphamide", "Greyitis", "--background", "wide")
        self.assertEqual(
            pair["brief"]["novelty"], "Not new: the background has 1 paper with both up to 2008."
        )

    def test_a_hub_is_the_last_bridge(self):
        hub = [{"year": 2002, "terms": ["Hubness", f"Term{k % 200:03}"]} for k in range(600)]
        hub += [
            {"year": 2003, "terms": ["Hubness", end]} for end in ("Alphamide", "Greyitis") for _ in range(9)
        ]
        self.train(PAPERS + hub)
        pair = self.json("explain", "study", "Alphamide", "Greyitis")
        self.assertEqual([each["term"] for each in pair["bridges"]], ["Zorbin", "Hubness"])
