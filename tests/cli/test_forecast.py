import csv
import io
import random
from collections import Counter

from support import WINDOW, Case, links, make_papers, make_vocabulary, pair_of, tsv_rows

EVERYTHING = ("--rank", "likely", "--top", 10**6)


class Backtest(Case):
    def test_agrees_with_an_independent_count_of_the_forecast(self):
        papers = make_papers()
        study = self.trained_study(papers, flags=("--seed", 4))
        forecast = self.json("predict", study, *EVERYTHING)
        past = links(papers, 2008)
        known = {term for pair in past for term in pair}
        new = {pair for pair in links(papers, 2011) - past if known.issuperset(pair)}
        pairs = [pair_of(row) for row in forecast]
        self.assertEqual(set(pairs), {(a, b) for a in known for b in known if a < b} - past)
        hits = [pair in new for pair in pairs]
        places = [place for place, hit in enumerate(hits, 1) if hit]

        rows = {row["model"]: row for row in self.json("backtest", study, *WINDOW, "--seed", 4)}
        walk = rows["walk"]
        self.assertEqual(
            [walk[key] for key in ("terms", "candidates", "new_links")], [len(known), len(pairs), len(new)]
        )
        for depth in (100, 1000, 10000):
            self.assertEqual(walk[f"p@{depth}"], sum(hits[:depth]) / depth)
        precisions = [found / place for found, place in enumerate(places, 1)]
        self.assertAlmostEqual(walk["average_precision"], sum(precisions) / len(new), 5)
        misses_above = sum(place - found for found, place in enumerate(places, 1))
        self.assertAlmostEqual(walk["auc"], 1 - misses_above / len(new) / (len(pairs) - len(new)), 5)
        expected = sum(row["probability"] for row in forecast)
        self.assertAlmostEqual(sum(part["expected"] for part in walk["calibration"]), expected, 3)

        self.assertIn("resource_allocation", rows)
        self.assertGreater(walk["p@1000"], 1.5 * rows["degree_product"]["p@1000"])
        self.assertLess(abs(expected / len(new) - 1), 0.75)

    def test_defaults_to_the_last_window_and_stores_nothing(self):
        self.run_program("ingest", "study", self.write("papers.jsonl", make_papers()))
        done = self.run_program("backtest", "study")
        self.assertIn("--until 2009 (the default) and --horizon 2 (the default)", done.stderr)
        self.assertIn("were linked in 2010-2011", done.stdout)
        self.assertEqual(self.json("info", "study")["models"], [])


class Invariance(Case):
    def forecast(self, name, files, *flags):
        inputs = [self.write(f"{name}{k}.jsonl", papers) for k, papers in enumerate(files)]
        self.run_program("ingest", name, *inputs, "--vocab", self.write("v.tsv", make_vocabulary()), *flags)
        self.run_program("train", name, "--until", 2008, *flags)
        queries = (EVERYTHING, ("--top", 100), ("--term", "Term007"))
        return [self.json("predict", name, *query, *flags) for query in queries]

    def test_papers_after_the_cutoff_change_nothing(self):
        papers = make_papers()
        papers[0] |= {"terms": ["Term001", "unlisted term"], "doi": "10.1/shared"}
        past = [paper for paper in papers if paper["year"] <= 2008]
        later = [paper for paper in papers if paper["year"] > 2008]
        changed = [paper | {"terms": [*paper["terms"][1:], "AAA new", "Unlisted Term"]} for paper in later]
        added = [
            {"id": f"x{k}", "year": 2009 + k % 15, "terms": ["Alias5", f"Term{k:03}"]} for k in range(200)
        ]
        added[0]["doi"] = "10.1/shared"
        expected = self.forecast("whole", [papers])
        for name, files in {"deleted": [past], "changed": [changed, past], "added": [added, papers]}.items():
            with self.subTest(name):
                self.assertTrue(self.forecast(name, files) == expected)
        self.run_program("ingest", "whole", self.write("update.jsonl", changed + added))
        self.assertTrue(self.json("predict", "whole", *EVERYTHING) == expected[0])

    def test_threads_and_input_order_change_nothing(self):
        papers = make_papers(12000, 400)
        expected = self.forecast("one", [papers], "--threads", 1)
        self.assertTrue(self.forecast("two", [papers], "--threads", 2) == expected)
        rng = random.Random(2)
        mixed = [paper | {"terms": paper["terms"][::-1]} for paper in rng.sample(papers, len(papers))]
        self.assertTrue(self.forecast("mixed", [mixed[700:], mixed[:900]], "--threads", 3) == expected)
        self.assertEqual(
            self.json("backtest", "one", "--threads", 1), self.json("backtest", "mixed", "--threads", 2)
        )

    def test_the_seed_matters(self):
        first = self.json("predict", self.trained_study(name="a"))
        self.assertNotEqual(self.json("predict", self.trained_study(name="b", flags=("--seed", 1))), first)


class Predict(Case):
    def setUp(self):
        super().setUp()
        self.papers = make_papers()
        self.study = self.trained_study(self.papers)

    def test_rows_have_ids_and_true_bridges(self):
        past = links(self.papers, 2008)
        rows = tsv_rows(self.run_program("predict", self.study, "--format", "tsv").stdout)
        self.assertEqual([row["rank"] for row in rows], [str(k) for k in range(1, 21)])
        for row in rows:
            self.assertEqual(row["id_a"], f"V{int(row['term_a'][4:])}")
            self.assertTrue(0 < float(row["probability"]) < 1)
            for bridge in row["bridges"].split("|"):
                self.assertLessEqual({tuple(sorted((bridge, term))) for term in pair_of(row)}, past)

    def test_useful_spreads_over_terms_but_does_not_bind_the_one_asked_about(self):
        papers = Counter(
            term for paper in self.papers if paper["year"] <= 2008 for term in set(paper["terms"])
        )
        hubs = [term for term, _ in papers.most_common(4)]
        rows = Counter(
            term for row in self.json("predict", self.study, "--top", 150) for term in pair_of(row)
        )
        self.assertEqual((rows.total(), max(rows.values())), (300, 3))
        self.assertFalse(rows.keys() & set(hubs))
        asked = self.json("predict", self.study, "--term", hubs[0])
        self.assertEqual([row["term_a"] for row in asked], [hubs[0]] * 20)

    def test_a_term_is_found_by_synonym_id_or_any_case(self):
        expected = self.json("predict", self.study, "--term", "Term042")
        for typed in ("term042", "alias42", "V42", " Term042 "):
            self.assertEqual(self.json("predict", self.study, "--term", typed), expected)
        self.refuses(["predict", self.study, "--term", "Trem042"], "unknown term 'Trem042'", "mean 'Term042'")

    def test_one_term_and_pairs_give_the_probabilities_of_the_whole_list(self):
        whole = {pair_of(row): row["probability"] for row in self.json("predict", self.study, *EVERYTHING)}
        for row in self.json("predict", self.study, "--term", "Term100", *EVERYTHING):
            self.assertAlmostEqual(row["probability"], whole[pair_of(row)], 5)
        best, worst = next(iter(whole)), next(reversed(whole))
        asked = [
            worst,
            min(links(self.papers, 2000)),
            best[::-1],
            ("nothing", best[0]),
            worst,
            (best[0], best[0]),
        ]
        table = self.write("pairs.csv", "Term A;Term B\n" + "".join(f"{a};{b}\n" for a, b in asked))
        rows = self.json("predict", self.study, "--pairs", table)
        self.assertEqual([(row["term_a"], row["term_b"]) for row in rows], asked)
        self.assertEqual(
            [(row["rank"], row["probability"], row["note"]) for row in rows],
            [
                (2, whole[worst], ""),
                (None, None, "already linked in 2000"),
                (1, whole[best], ""),
                (None, None, "unknown term_a"),
                (3, whole[worst], ""),
                (None, None, "the same term"),
            ],
        )

    def test_a_model_that_no_longer_matches_its_papers_is_refused(self):
        self.run_program("ingest", self.study, self.write("one.jsonl", [self.papers[5] | {"year": 2003}]))
        self.refuses(["predict", self.study], "stale", "train study --model walk --until 2008 --horizon 3")


class Output(Case):
    def test_names_stay_text(self):
        odd = [
            "=SUM(A1)",
            "+x",
            "-y",
            "@z",
            'a,"b"',
            "tab\there",
            "new\nline",
            "β \x1b[2J",
            "'); DROP TABLE records",
        ]
        names = {f"Term{k:03}": name for k, name in enumerate(odd, 100)}
        papers = [
            paper | {"terms": [names.get(term, term) for term in paper["terms"]]} for paper in make_papers()
        ]
        query = ("predict", self.trained_study(papers), "--term", "Term000", *EVERYTHING)
        exact = [row["term_b"] for row in self.json(*query)]
        self.assertLessEqual(set(odd), set(exact))
        guarded = ["'" + name if name[0] in "=+-@" else name for name in exact]
        self.run_program(*query, "--out", "out.csv")
        saved = (self.folder / "out.csv").read_text(encoding="utf-8")
        self.assertEqual([row["term_b"] for row in csv.DictReader(io.StringIO(saved))], guarded)
        tsv = tsv_rows(self.run_program(*query, "--format", "tsv").stdout)
        self.assertEqual(
            [row["term_b"] for row in tsv], [name.translate({9: 32, 10: 32, 27: 32}) for name in guarded]
        )
        self.assertNotIn("\x1b", self.run_program(*query).stdout)
        read_back = [row["term_b"] for row in self.json(*query[:2], "--pairs", "out.csv")]
        self.assertEqual(read_back, [name.replace("\x1b", " ") for name in exact])


class Discover(Case):
    def test_needs_no_flag_and_ends_with_the_track_record(self):
        done = self.run_program("discover", self.write("papers.jsonl", make_papers()))
        self.assertIn("--until 2011 (the default) and --horizon 2 (the default)", done.stderr)
        self.assertNotIn("warning", done.stderr)
        self.assertIn("whether as cure, as harm", done.stdout)
        self.assertRegex(
            done.stdout.splitlines()[-1], r"up to 2009, \d+ of the top 20 forecasts came true in 2010-2011"
        )
        self.assertEqual([path.name for path in self.folder.iterdir()], ["papers.jsonl"])

    def test_equals_the_three_steps(self):
        steps = self.json("predict", self.trained_study())
        flags = ("--vocab", "vocabulary.tsv", "--study", "kept", *WINDOW)
        self.assertEqual(self.json("discover", "papers.jsonl", *flags), steps)
        self.assertEqual(self.json("predict", "kept"), steps)

    def test_still_forecasts_when_the_history_allows_no_backtest(self):
        done = self.run_program("discover", self.write("papers.jsonl", make_papers()), "--until", 2001)
        self.assertIn("term_a", done.stdout)
        self.assertIn("no track record", done.stderr)

    def test_warns_of_a_download_on_one_topic_but_not_of_check_tags(self):
        papers = [paper | {"terms": [*paper["terms"], "Humans"]} for paper in make_papers()]
        self.assertNotIn("warning", self.run_program("discover", self.write("a.jsonl", papers)).stderr)
        for paper in papers[::3] + papers[1::3]:
            paper["terms"].append("Migraine")
        warned = self.run_program("discover", self.write("b.jsonl", papers), "--quiet").stderr
        self.assertRegex(
            warned, r"^warning: 'Migraine' is in most of these papers \(67%\).*cannot yield leads"
        )

    def test_works_in_months(self):
        papers = [
            {"date": f"2020-{paper['year'] - 1999:02}-15", "terms": paper["terms"]} for paper in make_papers()
        ]
        done = self.run_program(
            "discover", self.write("papers.jsonl", papers), "--until", "2020-09", "--horizon", "3m"
        )
        self.assertIn("came true in 2020-07 to 2020-09", done.stdout)
