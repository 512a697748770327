"""Screening, as a curator or a reviewer runs it."""

import csv
import json
import random

from support import Case, tsv_rows

SETS = ("screen", "--positives", "known.jsonl", "--unlabeled", "pile.jsonl")


def make_topic(topic, count):
    """Papers whose ids begin with their topic, and a quarter of whose words belong to it."""
    rng = random.Random(topic)

    def text(length):
        return " ".join(
            f"{topic}{rng.randrange(15)}" if rng.random() < 0.25 else f"word{rng.randrange(300)}"
            for _ in range(length)
        )

    return [{"id": f"{topic}-{k}", "title": text(8), "abstract": text(40)} for k in range(count)]


class Screen(Case):
    def setUp(self):
        super().setUp()
        self.heart, self.liver, self.other = (
            make_topic(*each) for each in (("heart", 120), ("liver", 100), ("other", 240))
        )
        self.pile = self.heart[60:] + self.other
        self.write("known.jsonl", self.heart[:60])
        self.write("pile.jsonl", self.pile)

    def screen(self, *flags, sets=SETS):
        rows = self.json(*sets, "--summary", "summary.json", *flags)
        return rows, json.loads((self.folder / "summary.json").read_text())

    def test_the_hidden_positives_come_first_and_are_counted(self):
        for flags in ((), ("--classifier", "svm"), ("--em", 2), ("--estimator", "bbe", "--all-estimators")):
            rows, summary = self.screen(*flags)
            chances = [row["probability"] for row in rows]
            self.assertEqual(chances, sorted(chances, reverse=True))
            self.assertTrue(chances[-1] >= 0 and chances[0] <= 1)
            self.assertGreaterEqual(sum(row["id"].startswith("heart") for row in rows[:60]), 58)
            self.assertTrue(rows[0]["words"][0].startswith("heart"))
            self.assertAlmostEqual(summary["positive_share"], 0.2, delta=0.07, msg=flags)
            self.assertAlmostEqual(sum(chances), summary["remaining"])
            self.assertAlmostEqual(rows[49]["expected_recall"], sum(chances[:50]) / sum(chances))
            self.assertTrue(summary["remaining_low"] <= 60 <= summary["remaining_high"])
        self.assertEqual(len(summary["estimates"]), 10)

    def test_threads_order_and_overlap_change_nothing(self):
        expected = self.screen("--threads", 1)[0]
        self.write("pile.jsonl", self.heart[::-1] + self.other + self.other[:3])
        rows, summary = self.screen("--threads", 2)
        self.assertEqual(rows, expected)
        self.assertEqual(summary["left_out"], {"also among the positives": 60, "repeated": 3})

    def test_files_that_both_number_their_rows_share_no_paper(self):
        for name, papers in (("known.jsonl", self.heart[:60]), ("pile.jsonl", self.pile)):
            rows = [
                {**paper, "id": k + 1, "title": "One title for all the papers"}
                for k, paper in enumerate(papers)
            ]
            self.write(name, rows)
        self.assertEqual(len(self.screen()[0]), len(self.pile))

    def test_known_negatives_push_their_like_down(self):
        mixed = [
            {**x, "abstract": x["abstract"] + " " + y["abstract"]}
            for x, y in zip(self.liver, self.heart, strict=False)
        ]
        self.write("pile.jsonl", self.pile + mixed[:20])
        self.write("no.jsonl", mixed[20:])
        plain, told = (
            sum(row["probability"] for row in self.screen(*flags)[0] if row["id"].startswith("liver"))
            for flags in ((), ("--negatives", "no.jsonl"))
        )
        self.assertLess(told, plain / 2)

    def test_each_papers_labels_are_ranked(self):
        known = [{**paper, "gene": paper["id"].split("-")[0]} for paper in self.heart[:60] + self.liver[:25]]
        self.write("known.jsonl", [*known, {**self.other[0], "gene": "rare"}])
        self.write("pile.jsonl", self.heart[60:] + self.liver[25:] + self.other[1:])
        sets = (*SETS[:3], "--unlabeled", "pile.jsonl", "--labels", "--label-column", "gene")
        rows, summary = self.screen("--report", "report.html", sets=sets)
        self.assertEqual(set(summary["labels"]), {"heart", "liver"})
        first = [row for row in rows if row["label_rank"] == 1 and not row["id"].startswith("other")]
        self.assertEqual(len(first), 135)
        self.assertTrue(all(row["id"].startswith(row["label"]) for row in first))
        self.assertIn("Calibration of liver", (self.folder / "report.html").read_text())

    def test_a_known_paper_in_the_pile_is_ranked_for_its_other_labels(self):
        both = {
            "id": "both",
            "title": self.heart[119]["title"] + " x",
            "abstract": self.liver[99]["abstract"],
        }
        known = [{**paper, "terms": [paper["id"][:5]]} for paper in self.heart[:40] + self.liver[:40]]
        self.write("known.jsonl", [*known, {**both, "terms": ["heart"]}])
        self.write("pile.jsonl", self.heart[40:] + self.liver[40:99] + self.other)
        rows, summary = self.screen("--labels", sets=(*SETS, "known.jsonl"))
        [row] = [row for row in rows if row["id"] == "both"]
        self.assertEqual((row["label"], summary["left_out"]), ("liver", {}))
        self.assertGreater(row["probability"], 0.5)
        sure = [row for row in rows if row["probability"] >= 0.5 and row["id"] != "both"]
        self.assertEqual([row["id"][:5] for row in sure], [row["label"] for row in sure])
        self.assertGreater(len(sure), 130)

    def test_a_review_goes_batch_by_batch_until_the_test_lets_it_stop(self):
        lines = ["id;Decision"]
        for _ in range(len(self.pile)):
            rows, summary = self.screen("--decisions", "done.csv", "--top", 40)
            self.assertEqual(summary["undecided"], len(self.pile) + 1 - len(lines))
            if summary["stopping"]["may_stop"]:
                break
            lines += [f"{row['id']};{'Include' if row['id'].startswith('heart') else 'no'}" for row in rows]
            self.write("done.csv", "\r\n".join([*lines, "other-1;", ""]))
        self.assertEqual(summary["stopping"]["included"], 60)
        self.assertTrue(80 < summary["stopping"]["screened"] < 240)
        self.write("done.csv", "id,decision\nother-1,perhaps\n")
        self.refuses([*SETS, "--decisions", "done.csv"], "done.csv", "line 2", "include or exclude")
        self.refuses([*SETS, "--decisions", "done.csv", "--out", "done.csv"], "would overwrite", status=2)

    def test_ris_and_csv_keep_text_as_text(self):
        title = '=HYPERLINK("x"), <img src=x> heart1'
        self.write(
            "pile.jsonl",
            [*self.pile, {"title": title, "abstract": "a\nER  - \nb", "doi": "10.1/x", "year": 2001}],
        )
        for name in ("out.ris", "out.csv"):
            self.run_program(*SETS, "--out", name, "--report", "report.html", "--top", 1000)
        ris = (self.folder / "out.ris").read_text().splitlines()
        self.assertEqual([ris.count("TY  - JOUR"), ris.count("ER  - ")], [301, 301])
        self.assertIn("TI  - " + title, ris)
        self.assertEqual(self.run_program("papers", "out.ris").stdout.count('"doi":"10.1/x"'), 1)
        with open(self.folder / "out.csv", newline="") as file:
            self.assertIn("'" + title, [row["title"] for row in csv.DictReader(file)])
        self.assertNotIn("<img", (self.folder / "report.html").read_text())

    def test_svmlight_rows_are_numbered_and_their_labels_ignored(self):
        rng = random.Random(0)
        rows = [f"1:{rng.gauss(500 * (k < 150), 100):.2f} 7:{rng.random():.3f}\n" for k in range(400)]
        self.write("p.svm", "".join("+1 " + row for row in rows[:100]))
        outputs = []
        for label in ("-1 ", "+1 "):
            self.write("u.svm", "".join(label + row for row in rows[100:]))
            outputs.append(
                self.run_program(
                    "screen", "--positives", "p.svm", "--unlabeled", "u.svm", "--format", "tsv"
                ).stdout
            )
        self.assertEqual(*outputs)
        self.assertGreaterEqual(sum(int(row["id"]) <= 50 for row in tsv_rows(outputs[0])[:50]), 47)
        self.refuses(["screen", "--positives", "p.svm", *SETS[3:]], "svmlight", "one kind")
        self.write("u.svm", "".join("0 " + row for row in rows[90:]))
        warnings = self.run_program("screen", "--positives", "p.svm", "--unlabeled", "u.svm").stderr
        self.assertIn("10 rows with just the features of a positive", warnings)
        self.write("u.svm", "0 1:nan\n")
        self.refuses(["screen", "--positives", "p.svm", "--unlabeled", "u.svm"], "u.svm", "line 1", "finite")

    def test_bad_input_is_named(self):
        self.write("known.jsonl", self.heart[:3])
        self.refuses(SETS, "known.jsonl has 3 positives", "--folds 3")
        self.write("known.jsonl", "")
        self.refuses(SETS, "no positives", "known.jsonl")
        self.write("known.jsonl", self.pile)
        self.refuses(SETS, "the pile is empty")
        self.write("pile.jsonl", "\n")
        self.refuses(SETS, "no pile", "pile.jsonl")
        self.refuses([*SETS, "--estimator", "guess"], "dedpul", status=2)
        self.write("known.jsonl", self.other[:60])
        self.write("pile.jsonl", self.other[60:])
        self.assertIn("can hardly be told", self.run_program(*SETS).stderr)

    def test_books_and_chapters_go_out_as_such_in_ris(self):
        entries = [("book", "Soil"), ("incollection", "Rain"), ("inproceedings", "Wheat"), ("article", "Hay")]
        pile = "".join(f"@{kind}{{k{title}, title = {{All about {title}}}}}\n" for kind, title in entries)
        known = self.write("known.csv", "id,title\nk,Aspirin for migraine\n")
        files = ("--positives", known, "--unlabeled", self.write("pile.bib", pile), "--decisions", "none.csv")
        lines = self.run_program("screen", *files, "--format", "ris").stdout.splitlines()
        kinds = sorted(line[6:] for line in lines if line.startswith("TY"))
        self.assertEqual(kinds, ["BOOK", "CHAP", "CPAPER", "JOUR"])
