"""A systematic review from the command line: decisions, reviewers, duplicates and exports."""

import csv
import io
import json
import random

from support import ROOT, Case, article, article_set
from test_screen import make_topic

SETS = ("screen", "--positives", "known.jsonl", "--unlabeled", "pile.csv")


def as_csv(rows, columns=None):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns or list(rows[0]), extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


class ReviewCase(Case):
    def setUp(self):
        super().setUp()
        heart = make_topic("heart", 45)
        self.pile = heart[5:] + make_topic("other", 160)
        self.relevant = {paper["title"] for paper in heart}
        self.write("known.jsonl", heart[:5])
        self.write("pile.csv", as_csv(self.pile))

    def screen(self, *flags, files=("done.csv",)):
        rows = self.json(*SETS, "--decisions", *files, "--summary", "summary.json", *flags)
        return rows, json.loads((self.folder / "summary.json").read_text())

    def listed(self, name, **options):
        return self.screen("--list", name, **options)[0]


class Decisions(ReviewCase):
    def test_a_released_pages_file_opens_whole(self):
        self.write("done.csv", (ROOT / "tests" / "data" / "decisions-1.csv").read_bytes())
        # With other ids in the pile, only the stored keys can find the papers.
        self.write("pile.csv", as_csv([paper | {"id": f"new {paper['id']}"} for paper in self.pile]))
        self.assertEqual(
            [(row["id"], row["decisions"]) for row in self.listed("screened")],
            [
                ("new heart-9", "first: include; second: exclude"),
                ("new heart-11", 'first: exclude (Mice, "not" people\nSee the methods)'),
                ("new heart-16", "first: include (Über)"),
            ],
        )

    def test_they_stay_with_their_papers_when_the_pile_is_exported_again(self):
        self.write("pile.csv", as_csv(self.pile, ["title", "abstract"]))
        batch = self.screen("--top", 60)[0]
        for row in batch:
            row["decision"] = "include" if row["title"] in self.relevant else "exclude"
        random.Random(0).shuffle(self.pile)
        again = [{"title": p["title"].upper() + ".", "abstract": p["abstract"]} for p in self.pile]
        self.write("pile.csv", as_csv(again))
        expected = [(row["key"], row["decision"]) for row in batch]
        for columns in (["id", "key"], ["key"], ["id", "title"], ["id", "key", "title", "abstract"]):
            self.write("done.csv", as_csv(batch, [*columns, "decision"]))
            self.assertEqual([(row["key"], row["decision"]) for row in self.listed("screened")], expected)
        self.write("done.csv", as_csv(batch, ["id", "decision"]))
        self.assertIn("by row number alone", self.run_program(*SETS, "--decisions", "done.csv").stderr)

    def test_a_pmid_a_doi_and_an_id_from_a_spreadsheet_match(self):
        pile = [{**p, "id": k + 1, "pmid": 7000000 + k, "doi": f"10.1/a{k}"} for k, p in enumerate(self.pile)]
        self.write("pile.csv", as_csv(pile))
        rows = "1,7000004.0,,1.0\n1,,https://doi.org/10.1/A5,0\n123.0,,,yes\n007,,,no\n"
        self.write("done.csv", "id,pmid,doi,decision\n" + rows)
        self.assertEqual([row["id"] for row in self.listed("screened")], ["5", "6", "123", "7"])

    def test_one_that_fits_no_paper_or_another_title_is_refused(self):
        first, second = self.screen("--top", 2)[0]
        for row, phrase in (
            ("gone,,", "fits no paper"),
            (f"{first['id']},k0123456789ab,", "fits no paper"),
            (f"{first['id']},,A paper on quite another matter", "its id is that of"),
            (f",{first['key']},{second['title']}", "its key is that of"),
        ):
            self.write("done.csv", f"id,key,title,decision\n{row},exclude\n")
            self.refuses([*SETS, "--decisions", "done.csv"], "done.csv, line 2", phrase)

    def test_one_known_paper_starts_a_review_and_the_count_holds(self):
        self.write("known.jsonl", make_topic("heart", 1))
        done = []
        for _ in range(3):
            rows, summary = self.screen("--top", 10)
            left = 40 - sum(row["decision"] for row in done)
            done += [{"key": row["key"], "decision": int(row["title"] in self.relevant)} for row in rows]
            self.write("done.csv", as_csv(done))
        self.assertGreaterEqual(sum(row["decision"] for row in done), 28)
        self.assertTrue(summary["remaining_low"] <= left <= summary["remaining_high"], summary)

    def test_a_few_exclusions_push_their_like_down(self):
        mixed = [
            {**x, "abstract": x["abstract"] + " " + y["abstract"] * 2}
            for x, y in zip(make_topic("liver", 30), make_topic("heart", 75)[45:], strict=True)
        ]
        self.write("pile.csv", as_csv(self.pile + mixed))

        def near_misses_on_top():
            return sum(row["id"].startswith("liver") for row in self.screen("--top", 35)[0])

        before = near_misses_on_top()
        self.write("done.csv", "id,decision\n" + "".join(f"liver-{k},no\n" for k in range(18, 30)))
        self.assertLess(near_misses_on_top(), 0.7 * before)

    def test_a_pile_that_is_all_read_lists_nothing(self):
        self.write("done.csv", as_csv([{**p, "decision": p["title"] in self.relevant} for p in self.pile]))
        rows, summary = self.screen("--report", "report.html")
        self.assertEqual((rows, summary["remaining"], summary["stopping"]["may_stop"]), ([], 0, True))


class TwoReviewers(ReviewCase):
    def test_conflicts_are_listed_measured_and_settled(self):
        # Both include 20 and exclude 15; Ann alone includes 5, and Bob alone 10.
        votes = [(1, 1)] * 20 + [(0, 0)] * 15 + [(1, 0)] * 5 + [(0, 1)] * 10
        for k, name in enumerate(("ann.csv", "bob.csv")):
            rows = [{"id": p["id"], "decision": v[k]} for p, v in zip(self.pile, votes, strict=False)]
            self.write(name, as_csv(rows))
        files = ("ann.csv", "bob.csv", "settled.csv")
        conflicts, summary = self.screen("--list", "conflicts", "--reviewer", "Cy", files=files)
        self.assertAlmostEqual(summary["kappa"], 0.4)
        self.assertEqual([summary["agreement"][0][key] for key in ("papers", "agreed")], [50, 35])
        self.assertEqual([len(conflicts), len(summary["conflicts"]), summary["undecided"]], [15, 15, 150])
        self.assertEqual(conflicts[0]["decisions"], "ann: include; bob: exclude")

        self.write("settled.csv", as_csv([{**row, "decision": "include"} for row in conflicts[:14]]))
        included, summary = self.screen("--list", "included", files=files)
        self.assertEqual([len(included), summary["prisma"]["conflicts"]], [34, 1])
        self.assertIn("Cy: include", included[-1]["decisions"])
        self.assertAlmostEqual(summary["kappa"], 0.4)


class Reporting(ReviewCase):
    def test_duplicates_are_found_and_the_prisma_counts_add_up(self):
        title = "Sjögren's syndrome: a <i>randomized</i> trial"
        text = self.pile[0]["abstract"]
        more = [
            {"id": "a", "title": title, "abstract": "", "year": 2001, "journal": ""},
            {"id": "b", "title": "SJOGRENS SYNDROME - A RANDOMIZED TRIAL.", "abstract": text, "journal": "J"},
            {"id": "c", "title": title, "abstract": text + " Copyright 2002.", "year": 2002},
            *({"id": k, "title": "Results of the trial", "abstract": f"{k}1 {k}2"} for k in "de"),
            {"id": "f", "title": "Results of the trial"},
            *({"id": k, "title": "Another paper on the heart", "doi": f"10.1/{k}"} for k in "gh"),
            make_topic("heart", 1)[0],
        ]
        self.write(
            "pile.csv", as_csv(self.pile + more, ["id", "title", "abstract", "year", "doi", "journal"])
        )
        self.write("done.csv", "id,decision\nb,include\nc,exclude\nd,exclude\ng,exclude\n")
        rows, summary = self.screen("--list", "duplicates", "--prisma", "prisma.svg")
        self.assertEqual([(row["id"], row["kept_id"]) for row in rows[:2]], [("b", "a"), ("c", "a")])
        wanted = {"identified": 209, "duplicates": 2, "already_known": 1, "screened": 3, "not_screened": 203}
        self.assertEqual({key: summary["prisma"][key] for key in wanted}, wanted)
        self.assertIn("Records excluded (n = 2)", (self.folder / "prisma.svg").read_text())
        [kept] = self.listed("included")
        self.assertEqual([kept["id"], kept["abstract"], kept["journal"]], ["a", text, "J"])
        self.assertEqual(len({row["key"] for row in self.screen()[0]}), 203)

    def test_what_came_in_goes_out(self):
        authors = "<AuthorList><Author><LastName>Roe</LastName><ForeName>A</ForeName></Author>"
        authors += "<Author><LastName>Doe</LastName><ForeName>B</ForeName></Author></AuthorList>"
        xml = article(7000001, []).replace("</Journal>", "<Title>Heart</Title></Journal>" + authors)
        files = {
            "a.ris": "TY  - CHAP\nTI  - One\nAU  - Roe, A\nAU  - Doe, B\nT2  - Heart\nC7  - e17\nER  - \n",
            "a.nbib": "PMID- 7000002\nTI  - Two\nFAU - Roe, A\nAU  - Roe A\nFAU - Doe, B\nJT  - Heart\n",
            "a.bib": "@article{x, title={Three}, author={Roe, A and Doe, B}, journal={Heart}}\n",
            "a.csv": 'Title,Authors,Source title,"Cited, by",Rank\nFour,"Roe, A; Doe, B",Heart,12,high\n',
            "a.jsonl": [{"title": "Five", "authors": ["Roe, A", {"name": "Doe, B"}], "journal": "Heart"}],
            "a.xml": article_set(xml),
        }
        sets = (*SETS, *(self.write(name, content) for name, content in files.items()))
        rows = csv.DictReader(io.StringIO(self.run_program(*sets, "--format", "csv").stdout))
        rows = {row["title"]: row for row in rows if row["journal"] == "Heart"}
        self.assertEqual([row["authors"] for row in rows.values()], ["Roe, A; Doe, B"] * len(files))
        self.assertEqual([rows["Four"]["Cited, by"], rows["Four"]["source_Rank"]], ["12", "high"])
        self.assertEqual(rows["One"]["C7"], "e17")
        ris = self.run_program(*sets, "--format", "ris").stdout
        self.assertEqual(ris.count("AU  - Roe, A\nAU  - Doe, B\n"), len(files))
        for line in ("TY  - CHAP", "T2  - Heart", "JF  - Heart", "C7  - e17", "N1  - Cited, by: 12"):
            self.assertIn(line, ris)
