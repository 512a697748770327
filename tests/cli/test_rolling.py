import random
import re
import statistics
from collections import Counter
from itertools import combinations

from support import WINDOW, Case, links, make_papers, pair_of, tsv_rows


class RollingBacktest(Case):
    def test_each_cutoff_is_its_own_backtest_and_the_mean_is_theirs(self):
        study = self.trained_study()
        rows = self.json("backtest", study, *WINDOW, "--cutoffs", 3, "--step", 1)
        for until in ("2006", "2007", "2008"):
            alone = self.json("backtest", study, "--until", until, "--horizon", 3)
            self.assertEqual([row for row in rows if row["until"] == until], alone)
        *walks, mean = (row for row in rows if row["model"] == "walk")
        self.assertEqual(mean["until"], "mean")
        for column in ("p@100", "p@1000", "lead", "auc", "strong_p@100"):
            self.assertAlmostEqual(mean[column], statistics.mean(row[column] for row in walks))
        for row in rows:
            for column in ("p@100", "p@1000", "term_p@10"):
                self.assertLess(row[f"{column}_low"], row[column])
                self.assertGreater(row[f"{column}_high"], row[column])
        self.run_program("backtest", study, *WINDOW, "--cutoffs", 2, "--report", "r.html")
        self.assertIn("The mean over 2 cut-offs", (self.folder / "r.html").read_text())

    def test_too_many_cutoffs_are_cut_short_and_wrong_flags_refused(self):
        study = self.trained_study()
        self.assertIn("of 9 cut-offs", self.run_program("backtest", study, *WINDOW, "--cutoffs", 9).stderr)
        self.refuses(["backtest", study, "--step", 1], "Add --cutoffs", status=2)
        self.refuses(["backtest", study, "--cutoffs", 2, "--step", "3m"], "no month")
        self.refuses(["backtest", study, "--cutoffs", 2, "--export-split", "x"], "one cut-off", status=2)

    def test_an_empty_window_is_skipped(self):
        study = self.trained_study([paper for paper in make_papers() if paper["year"] != 2009])
        rows = self.json("backtest", study, "--horizon", 1, "--cutoffs", 5)
        self.assertEqual({row["until"] for row in rows}, {"2006", "2007", "2009", "2010", "mean"})

    def test_groups_and_strong_links_match_a_count_from_the_forecast(self):
        papers = make_papers()
        study = self.trained_study(papers)
        top = [pair_of(row) for row in self.json("predict", study, "--rank", "likely", "--top", 10000)]
        shared = Counter(pair for paper in papers for pair in combinations(sorted(set(paper["terms"])), 2))
        counts = Counter(term for paper in papers if paper["year"] <= 2008 for term in set(paper["terms"]))
        walk = self.json("backtest", study, *WINDOW)[0]
        self.assertEqual(walk["strong_p@1000"], sum(shared[pair] >= 3 for pair in top[:1000]) / 1000)
        self.assertEqual(
            walk["window_papers"],
            sum(paper["year"] > 2008 and len(set(paper["terms"])) > 1 for paper in papers),
        )
        rows = tsv_rows(self.run_program("backtest", study, *WINDOW, "--groups", "--format", "tsv").stdout)
        groups = {row["group"]: row for row in rows if (row["model"], row["measure"]) == ("walk", "p@10000")}
        members = [pair for pair in top if 6 <= min(counts[term] for term in pair) <= 20]
        self.assertEqual(int(groups["6-20 papers"]["size"]), len(members))
        share = statistics.mean(shared[pair] > 0 for pair in members)
        self.assertAlmostEqual(float(groups["6-20 papers"]["precision"]), share, 3)
        self.assertEqual(groups["disease ~ disease"]["size"], "10000")


class Regimes(Case):
    def test_an_incomplete_last_year_leaves_the_probabilities_as_they_were(self):
        papers = [paper for paper in make_papers(9000, 700) if paper["year"] <= 2008]
        cut = [paper for k, paper in enumerate(papers) if paper["year"] < 2008 or k % 3 == 0]
        means = []
        for name, each in (("whole", papers), ("cut", cut)):
            study = self.trained_study(each, name)
            rows = self.json("predict", study, "--rank", "likely", "--top", 2000)
            means.append(statistics.mean(row["probability"] for row in rows))
            volume = self.json("info", study)["models"][0]["expected_papers"]
            linking = sum(paper["year"] > 2005 and len(set(paper["terms"])) > 1 for paper in papers)
            self.assertAlmostEqual(volume / linking, 1, delta=0.1)
            done = self.run_program("predict", study)
            self.assertIn(f"adds {volume:,} papers", done.stdout + done.stderr)
        self.assertAlmostEqual(means[1] / means[0], 1, delta=0.15)

    def test_a_field_that_grows_fast_gets_a_range_for_its_volume(self):
        steady = make_papers(6000, 400)
        growing = [paper for k, paper in enumerate(steady) if k % 100 < 100 * 0.75 ** (2008 - paper["year"])]
        self.assertNotIn(
            "uncertain", self.run_program("predict", self.trained_study(steady, "steady")).stderr
        )
        said = self.run_program("predict", self.trained_study(growing, "growing")).stderr
        low, high = map(float, re.search(r"the odds would be (\S+) to (\S+) times", said).groups())
        self.assertTrue(low < 0.7 and high >= 1, said)

    def test_a_cutoff_among_stray_dates_is_pointed_out(self):
        papers = [*make_papers(), {"id": "late", "year": 2014, "terms": ["Term001", "Term090"]}]
        self.run_program("ingest", "study", self.write("p.jsonl", papers))
        self.assertIn("Train with --until 2011", self.run_program("train", "study", "--until", 2014).stderr)

    def test_a_passing_burst_does_not_put_the_model_below_the_untrained_scores(self):
        rng = random.Random(3)
        papers = make_papers(9000, 700)
        topic = rng.sample(sorted({term for pair in links(papers, 2005) for term in pair}), 60)
        shares = [1 / rank for rank in range(1, 61)]
        papers += [
            {"id": f"b{k}", "year": 2007 + k % 2, "terms": rng.choices(topic, shares, k=3)}
            for k in range(600)
        ]
        walk, *baselines = self.json("backtest", self.trained_study(papers), *WINDOW)
        self.assertGreater(walk["p@1000"], max(row["p@1000"] for row in baselines))
