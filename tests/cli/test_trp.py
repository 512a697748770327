"""The model trp, the paper protocol and outside scores, as a user runs them."""

import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from html.parser import HTMLParser

from support import PROGRAM, WINDOW, Case, links, make_papers, make_vocabulary, pair_of, tsv_rows

QUICK = ("--windows", 2, "--epochs", 1)
TRP = ("--model", "trp", *QUICK)
PAPER = ("--protocol", "paper", *WINDOW)
MARKUP = '=<script>alert("x")</script>'
TERMS = 60


def small_papers():
    """With two terms that are first linked after the cut-off."""
    late = [[name, f"Term{k:03}"] for k in range(4) for name in (MARKUP, "Term070")]
    added = [{"id": f"late{k}", "year": 2010, "terms": terms} for k, terms in enumerate(late)]
    return make_papers(160, TERMS) + added


class Training(Case):
    def test_the_prior_is_printed_and_stored(self):
        study = self.trained_study(small_papers())
        printed = self.run_program("train", study, *WINDOW, *TRP, "--recipe", "paper").stdout
        model = self.json("info", study)["models"][0]
        self.assertIn(f"estimated at {model['prior']:.3f}", printed)
        self.assertGreaterEqual(model["prior"], model["labeled_share"])
        flags = ("--prior", 0.25, "--risk", "nnpu", "--aggregator", "maxpool", "--neighbors", "sampled")
        self.run_program("train", study, *WINDOW, *TRP, "--recipe", "paper", *flags)
        model = self.json("info", study)["models"][0]
        stored = [model[key] for key in ("prior", "prior_estimated", "risk", "aggregator", "neighbors")]
        self.assertEqual(stored, [0.25, False, "nnpu", "maxpool", "sampled"])

    def test_a_setting_of_the_paper_needs_its_recipe(self):
        study = self.trained_study(small_papers())
        train = ("train", study, *WINDOW, *TRP)
        model = self.json(*train)
        self.assertEqual([model[key] for key in ("recipe", "risk", "prior")], ["forecast", "logistic", None])
        for flags in (("--risk", "upu"), ("--prior", 0.4)):
            self.refuses([*train, *flags], "requires --recipe paper", status=2)
            self.assertEqual(self.json(*train, *flags, "--recipe", "paper")["recipe"], "paper")
        self.refuses([*train, "--recipe", "forecast", "--risk", "pn"], "requires --recipe paper", status=2)

    def test_nnpu_is_clamped_unless_asked_to_ascend(self):
        flags = (*TRP, "--recipe", "paper", "--risk", "nnpu", "--prior", 0.6)
        clamped = self.trained_study(small_papers(), "clamped", flags)
        ascended = self.trained_study(small_papers(), "ascended", (*flags, "--ascent"))
        self.assertNotEqual(self.json("predict", clamped), self.json("predict", ascended))

    def test_later_papers_and_input_order_change_nothing(self):
        papers = [{**paper, "title": f"word{k % 7} word{k % 5}"} for k, paper in enumerate(small_papers())]
        earlier = [paper for paper in reversed(papers) if paper["year"] <= 2008]
        studies = [self.trained_study(each, name, TRP) for each, name in ((papers, "a"), (earlier, "b"))]
        self.assertEqual(*(self.json("predict", study, "--top", 200) for study in studies))

    def test_a_killed_run_resumes_to_the_same_model(self):
        flags = (*WINDOW, "--model", "trp", "--windows", 2, "--epochs", 3)
        whole, broken = self.trained_study(small_papers(), "whole", flags[4:]), "broken"
        self.trained_study(small_papers(), broken)
        command = [PROGRAM, "train", broken, *map(str, flags)]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            with closing(sqlite3.connect(self.folder / broken, timeout=60)) as database:
                while process.poll() is None and not database.execute("SELECT 1 FROM checkpoint").fetchall():
                    time.sleep(0.005)
            process.send_signal(signal.SIGKILL)
        self.assertEqual([model["model"] for model in self.json("info", broken)["models"]], ["walk"])
        self.assertIn("Resuming from the checkpoint", self.run_program("train", broken, *flags).stderr)
        self.assertEqual(self.json("predict", broken), self.json("predict", whole))

    def test_bad_histories_and_divergence_store_nothing(self):
        study = self.trained_study(small_papers())
        train = ("train", study, *WINDOW, "--model", "trp")
        self.refuses([*train, "--window", 30], "too few windows", "--window")
        self.refuses([*train, "--window", "6m"], "no month", "--window in years")
        self.refuses([*train, *QUICK, "--learning-rate", "1e30"], "diverged", "No model was stored")
        self.refuses([*train, "--prior", 1], "--prior", status=2)
        self.assertEqual([model["model"] for model in self.json("info", study)["models"]], ["walk"])

    def test_windows_without_new_links_and_terms_without_descriptions_are_named(self):
        papers = [paper for paper in small_papers() if not 2003 <= paper["year"] <= 2005]
        self.run_program("ingest", "study", self.write("papers.jsonl", papers))
        warnings = self.run_program("train", "study", *WINDOW, "--model", "trp", "--epochs", 1).stderr
        self.assertIn("2003-2005 has no new links", warnings)
        self.assertIn("no term has a description", warnings)
        self.refuses(["train", "study", *TRP, "--until", 2005, "--horizon", 3], "no window after 2002")


class Forecasts(Case):
    def test_new_terms_pairs_and_the_shortlist(self):
        study = self.trained_study(small_papers(), flags=TRP)
        new = ("--new-term", "Novel", "--description", "family2 shape1")
        both = (*new, "--new-term", "Other", "--description", "family4")
        rows = self.json("predict", study, *both, "--rank", "likely", "--top", 1000)
        known = self.json("info", study)["models"][0]["terms"]
        self.assertEqual(len(rows), 2 * known + 1)
        chances = {pair_of(row): row["probability"] for row in rows}
        self.assertNotEqual(chances["Novel", "Term005"], chances["Other", "Term005"])
        pairs = self.write("pairs.csv", "term_a,term_b\nother,Novel\nTerm005,Novel\n")
        for row in self.json("predict", study, *both, "--pairs", pairs):
            self.assertEqual(row["probability"], chances[pair_of(row)])
        for term, count in (("Term005", 2), ("Other", 20)):
            rows = self.json("predict", study, *both, "--term", term)
            self.assertEqual([row["term_a"] for row in rows], count * [term])
        self.assertIn(
            "vocabulary's entry", self.run_program("predict", study, "--new-term", "Term070").stderr
        )

        self.refuses(["predict", study, "--new-term", "Term005"], "not new", "--term")
        self.refuses(["predict", study, "--new-term", "Zzz", "--description", "qqq"], "knows no word")
        self.refuses(["predict", study, "--description", "family2"], "--new-term", status=2)

        everything = self.json("predict", study, "--rank", "likely", "--top", 5000)
        short = self.json("predict", study, "--rank", "likely", "--top", 5000, "--shortlist", 50)
        listed = set(map(pair_of, short))
        self.assertEqual(len(listed), 50)
        self.assertEqual(list(map(pair_of, short)), [p for p in map(pair_of, everything) if p in listed])

        self.run_program("train", study, *WINDOW)
        self.assertEqual(self.json("predict", study, *new)[0]["model"], "walk")
        for row in self.json("predict", study, *new, "--model", "trp"):
            self.assertEqual(row["probability"], chances[pair_of(row)])

    def test_the_top_beats_the_degree_product_and_survives_pruning(self):
        study = self.trained_study(make_papers(2400, 400), flags=("--model", "trp", "--windows", 3))
        came = links(make_papers(2400, 400), 2011)
        top = ("predict", study, "--rank", "likely", "--top", 100)
        rows = self.json(*top)
        degree = self.json("backtest", study, *WINDOW)[-1]
        self.assertEqual(degree["model"], "degree_product")
        self.assertGreater(sum(pair_of(row) in came for row in rows) / 100, degree["p@100"])
        kept = set(map(pair_of, rows)) & set(map(pair_of, self.json(*top, "--prune")))
        self.assertGreater(len(kept), 95)


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names.append(tag)

    def handle_data(self, data):
        self.text += data


class Backtests(Case):
    def setUp(self):
        super().setUp()
        vocabulary = self.write("vocabulary.tsv", make_vocabulary())
        self.run_program("ingest", "study", self.write("papers.jsonl", small_papers()), "--vocab", vocabulary)

    def read(self, name):
        return tsv_rows((self.folder / name).read_text())

    def test_the_figures_match_a_count_over_the_exported_embeddings(self):
        outputs = ("--embeddings", "h.tsv", "--report", "report.html", "--incremental")
        rows = self.json("backtest", "study", *PAPER, *TRP, "--recipe", "paper", *outputs)
        pairs = self.read("h.tsv")
        self.assertEqual(len(pairs[0]), 4 + 128)
        linked = [float(pair["score"]) for pair in pairs if pair["label"] == "1"]
        others = [float(pair["score"]) for pair in pairs if pair["label"] == "0"]
        self.assertEqual(len(linked), len(links(small_papers(), 2011) - links(small_papers(), 2008)))
        hits, false = (sum(score > 0 for score in scores) for scores in (linked, others))
        misses, rest = len(linked) - hits, len(others) - false
        f1 = 2 * hits / (2 * hits + false + misses)
        everything = linked + others
        expected = {
            "f1_s": f1,
            "f1_m": (f1 + 2 * rest / (2 * rest + false + misses)) / 2,
            "f1_p": (hits / len(linked)) ** 2 / ((hits + false) / len(pairs)),
            "lrap": sum(sum(x >= y for x in linked) / sum(x >= y for x in everything) for y in linked)
            / len(linked),
            "auc": sum((x > y) + (x == y) / 2 for x in linked for y in others) / len(linked) / len(others),
        }
        for key, value in expected.items():
            self.assertAlmostEqual(rows[0][key], value, msg=key)
        self.assertEqual({row["group"] for row in rows}, {"all", "known", "new"})
        self.assertEqual({row["until"] for row in rows if row["section"] == "incremental"}, {"2005", "2008"})
        report = Tags((self.folder / "report.html").read_text())
        self.assertNotIn("script", report.names)
        self.assertIn(MARKUP, report.text)
        self.assertGreater(report.names.count("circle"), 800)

    def test_the_whole_table_has_every_baseline(self):
        rows = [row for row in self.json("backtest", "study", *PAPER, *QUICK) if row["group"] == "all"]
        linear = [
            "supervised",
            "scar_c",
            "scar_km2",
            "scar_tice",
            "sar_em",
            "elkan",
            "penl1_nnpu",
            "penl1_upu",
        ]
        others = ["trp_pn", "trp_nnpu", "trp_upu", "walk", "degree_product", "always_yes"]
        self.assertEqual([row["model"] for row in rows], linear + others)
        self.assertEqual((rows[-1]["f1_p"], rows[-1]["lrap"]), (1, rows[-1]["base_rate"]))
        flags = ("--model", "Supervised", "--node-embedding", "dynae,graphsage")
        self.assertNotEqual(self.json("backtest", "study", *PAPER, *QUICK, *flags)[0]["auc"], rows[0]["auc"])

    def test_the_papers_names_have_the_papers_recipe(self):
        rows = self.json("backtest", "study", *PAPER, *TRP, "--model", "trp_upu")
        paper = self.json("backtest", "study", *PAPER, *TRP, "--recipe", "paper")[0]
        self.assertEqual(rows[1], paper | {"model": "trp_upu"})
        self.assertIsNone(rows[0]["prior"])

    def test_a_diverging_trp_loses_only_its_row(self):
        flags = ("backtest", "study", *PAPER, *TRP, "--learning-rate", "1e30")
        self.refuses(flags, "diverged")
        self.assertEqual(self.json(*flags, "--model", "walk")[0]["model"], "walk")

    def test_stability_has_a_row_for_each_risk_rate_and_epoch(self):
        self.run_program("ingest", "tiny", self.write("tiny.jsonl", make_papers(40, 20)))
        flags = ("--model", "always_yes", "--stability", *QUICK, "--report", "report.html")
        done = self.run_program("backtest", "tiny", *PAPER, *flags, "--format", "json")
        rows = [row for row in json.loads(done.stdout) if row["section"] == "stability"]
        runs = {(row["model"], row["learning_rate"]) for row in rows}
        self.assertEqual(len(runs) + done.stderr.count("diverged"), 12)
        self.assertIn("rate 0.005", (self.folder / "report.html").read_text())

    def test_outside_scores_are_judged_like_a_model(self):
        self.run_program("backtest", "study", *PAPER, "--model", "always_yes", "--export-split", "split")
        terms, pairs = self.read("split/terms.tsv"), self.read("split/test_pairs.tsv")
        self.assertIn("'" + MARKUP, [term["name"] for term in terms if term["new"] == "1"])
        self.assertEqual(len(self.read("split/links.tsv")), len(links(small_papers(), 2008)))
        self.assertEqual(len(self.read("split/features_2.tsv")), len(terms))
        new = {term["index"] for term in terms if term["new"] == "1"}
        self.assertFalse(
            new & {row[key] for row in self.read("split/train_pairs.tsv") for key in ("index_a", "index_b")}
        )

        # The two scores of the first file differ by less than a float can tell.
        by_name = "".join(f"{p['term_b']}\t{p['term_a']}\t{0.5 + int(p['label']) * 1e-12}\n" for p in pairs)
        by_index = "".join(f"{p['index_a']};{p['index_b']};-{p['label']},5\r\n" for p in pairs)
        self.write("right.tsv", "term_a\tterm_b\tscore\n" + by_name + "Nothing\tTerm001\t0\n")
        self.write("wrong.csv", "\ufeffIndex_A;Index_B;Score\r\n" + by_index)
        scores = ("--scores", "right=right.tsv", "--scores", "wrong=wrong.csv")
        rows = self.json("backtest", "study", *PAPER, "--model", "always_yes", *scores)
        figures = {row["model"]: (row["f1_s"], round(row["auc"], 9)) for row in rows if row["group"] == "all"}
        self.assertEqual([figures["right"], figures["wrong"]], [(1, 1), (0, 0)])
        done = self.run_program(
            "backtest", "study", *WINDOW, *scores, "--format", "json", "--report", "r.html"
        )
        self.assertIn("skipped 1 row", done.stderr)
        self.assertAlmostEqual(json.loads(done.stdout)[-2]["average_precision"], 1)
        self.assertIn("Calibration", (self.folder / "r.html").read_text())

        self.write("bad.csv", "term_a,term_b,score\nTerm001,Term002,nan\n")
        self.refuses(["backtest", "study", *WINDOW, "--scores", "x=bad.csv"], "bad.csv", "line 2", "finite")
        self.refuses(["backtest", "study", "--scores", "walk=right.tsv"], "another name", status=2)
        self.refuses(["backtest", "study", "--scores", "right.tsv"], "NAME=FILE", status=2)
        self.refuses(["backtest", "study", "--report", "study"], "would overwrite", status=2)
