"""No forecast is shown that loses to its plain baseline in the study's own backtest."""

import json
import random

from support import OPENER, Case, make_papers, make_statements


def popular_statements(count, seed):
    """Only the terms' popularity says which pairs come next."""
    rng = random.Random(seed)
    return [
        {
            "subject": f"Drug{int(60 * rng.random() ** 3):02}",
            "relation": "inhibits",
            "object": f"Disease{int(150 * rng.random() ** 3):03}",
            "year": 2000 + 12 * k // count,
            "source": f"PMID:{20000 + k}",
        }
        for k in range(count)
    ]


class Baselines(Case):
    def study_of(self, records, name="study"):
        self.run_program("ingest", name, self.write("records.jsonl", records), "--terms-from", "given")
        self.run_program("train", name, "--horizon", 3)
        return name

    def test_likely_as_is_empty_unless_it_beats_the_commonest_relation(self):
        rng = random.Random(1)
        relations = ["treats"] * 3 + ["causes"]
        study = self.study_of([row | {"relation": rng.choice(relations)} for row in make_statements()])
        self.assertEqual({row["likely_as"] for row in self.json("predict", study)}, {None})
        self.assertIn("it is left empty", self.run_program("predict", study).stdout)
        study = self.study_of(make_statements(), "patterned")
        self.assertLessEqual({"treats", "causes"}, {row["likely_as"] for row in self.json("predict", study)})

    def test_a_relation_is_ranked_by_the_baseline_exactly_where_its_model_loses(self):
        used = set()
        for seed, relation in ((1, "inhibits"), (2, "inhibits"), (3, "inhibits"), (4, "causes")):
            study = self.study_of(make_statements() + popular_statements(200, seed), f"study{seed}")
            flags = ("--relation", relation, "--horizon", 3)
            model, *baselines = self.json("backtest", study, *flags)
            best = max(baselines, key=lambda row: row["average_precision"])
            expected = best["model"] if model["average_precision"] < best["average_precision"] else None
            self.assertEqual(self.json("train", study, *flags)["baseline"], expected)
            self.assertEqual(self.json("info", study)["models"][0]["baseline"], expected)
            rows = self.json("predict", study, "--relation", relation, "--rank", "likely", "--top", 10_000)
            self.assertEqual(rows[0].get("baseline"), expected)
            # The probabilities add up to about as many new pairs as the last window had.
            self.assertAlmostEqual(sum(row["probability"] for row in rows) / model["new_links"], 1, delta=0.6)
            for command in (["predict", study], ["explain", study, rows[0]["term_a"], rows[0]["term_b"]]):
                said = self.run_program(*command, "--relation", relation).stdout
                self.assertEqual("ranked by the baseline" in said, bool(expected))
            used.add(bool(expected))
        self.assertEqual(used, {False, True})

    def test_a_small_study_goes_by_the_baseline_exactly_where_its_model_loses(self):
        used = set()
        for seed in range(1, 7):
            study = self.study_of(make_papers(150 if seed % 2 else 600, 60 * seed, seed), f"study{seed}")
            model, *baselines = self.json("backtest", study, "--horizon", 3)
            best = max(baselines, key=lambda row: row["average_precision"])
            expected = best["model"] if model["average_precision"] < best["average_precision"] else None
            self.assertEqual(self.json("predict", study)[0].get("baseline"), expected)
            self.assertEqual(
                "ranked by the baseline" in self.run_program("predict", study).stdout, bool(expected)
            )
            used.add(bool(expected))
        self.assertEqual(used, {False, True})

    def test_trends_go_by_recent_growth_where_the_model_loses_to_it(self):
        # These terms begin to climb so late that the model has never seen a rise go on.
        rng = random.Random(1)
        papers = make_papers(3600)
        for paper in papers:
            share = 0.01 * (paper["year"] - 2005)
            paper["terms"] += [f"Rising{k}" for k in range(60) if rng.random() < share]
        methods = set()
        for name, records in (("rising", papers), ("steady", make_papers(3600))):
            study = self.study_of(records, name)
            record = self.json("trends", study, "--track-record")
            rows = self.json("trends", study)
            model, growth = record[0::2], record[1::2]
            loses = any(
                sum(row["hits"] for row in model[:k]) < sum(row["hits"] for row in growth[:k]) for k in (1, 3)
            )
            self.assertEqual({row["method"] for row in rows}, {"recent_growth" if loses else "trends"})
            self.assertEqual("lost to recent growth" in self.run_program("trends", study).stdout, loses)
            for row in rows if loses else []:
                self.assertAlmostEqual(row["gain"], row["recent_growth"])
            methods.add(loses)
        self.assertEqual(methods, {False, True})

    def test_the_page_is_offered_only_relations_that_can_be_trained(self):
        study = self.study_of(make_statements() + popular_statements(20, 1))
        self.refuses(["predict", study, "--relation", "inhibits"], "too few statements")
        with OPENER.open(self.serve(study) + "api/study") as reply:
            self.assertEqual(json.load(reply)["trainable_relations"], ["causes", "treats"])

    def test_a_backtest_on_trials_says_that_they_may_hold_hindsight(self):
        trials = [row | {"source": f"NCT{k:08}"} for k, row in enumerate(make_statements())]
        for name, records in (("trials", trials), ("papers", make_statements())):
            done = self.run_program("backtest", self.study_of(records, name), "--report", "report.html")
            for text in (done.stderr, (self.folder / "report.html").read_text()):
                self.assertEqual("latest version" in text, name == "trials")
