"""Forecasts of a relation, `likely_as` and rising pairs, against counts made here."""

import json
import unittest
from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

from support import HOSTILE, OPENER, WINDOW, Case, as_table, make_papers, make_statements, pair_of, tsv_rows

STATEMENTS = make_statements()
ALL = ("--rank", "likely", "--top", 10**6)


def stated(relation, first=0, last=2008, rows=STATEMENTS):
    return {
        (row["subject"], row["object"])
        for row in rows
        if relation in (None, row["relation"]) and first <= row["year"] <= last
    }


def ends(rows):
    return [(row["term_a"], row["term_b"]) for row in rows]


class RelationsTest(Case):
    def study(self, rows=STATEMENTS, name="study", relation="causes"):
        self.run_program(
            "ingest", name, self.write("statements.tsv", as_table(rows)), "--terms-from", "given"
        )
        self.run_program("train", name, "--relation", relation, *WINDOW)
        return name

    def predict(self, *flags, study="study"):
        return self.json("predict", study, "--relation", "causes", *flags)

    def test_it_ranks_exactly_the_candidates_and_beats_its_baselines(self):
        self.study()
        rows = self.predict(*ALL)
        subjects, objects = (set(side) for side in zip(*stated(None), strict=True))
        self.assertCountEqual(ends(rows), {(a, b) for a in subjects for b in objects} - stated("causes"))
        self.assertEqual({row["relation"] for row in rows}, {"causes"})
        self.assertEqual(rows[0]["forecast"], "{} will be reported to cause {}".format(*ends(rows)[0]))

        came = stated("causes", 2009, 2011) & set(ends(rows))
        model, *baselines = self.json("backtest", "study", "--relation", "causes", *WINDOW)
        self.assertEqual((model["candidates"], model["new_links"]), (len(rows), len(came)))
        self.assertAlmostEqual(model["p@100"], len(came & set(ends(rows[:100]))) / 100)
        self.assertEqual([each["model"] for each in baselines], ["popularity", "decayed_walk"])
        self.assertGreater(model["average_precision"], max(each["average_precision"] for each in baselines))
        self.assertAlmostEqual(sum(row["probability"] for row in rows) / len(came), 1, delta=0.35)
        marked = self.predict("--as-of", 2008, "--rank", "likely", "--top", 100)
        self.assertEqual([row["came_true"] for row in marked], [pair in came for pair in ends(rows[:100])])

    def test_a_symmetric_relation_lists_each_new_pair_once(self):
        rows = [
            row
            | {
                "relation": "interacts_with",
                "subject": "G" + row["subject"][4:],
                "object": "G" + row["object"][8:],
            }
            for row in STATEMENTS[::3]
        ]
        rows = [row for row in rows if row["subject"] != row["object"]]
        self.study(rows, relation="interacts_with")
        known, later = (
            {tuple(sorted(pair)) for pair in stated(None, 0, last, rows)} for last in (2008, 2011)
        )
        candidates = set(combinations(sorted({term for pair in known for term in pair}), 2)) - known
        query = ("study", "--relation", "interacts_with")
        self.assertCountEqual(map(pair_of, self.json("predict", *query, *ALL)), candidates)
        own = self.json("predict", *query, "--term", "G20", *ALL)
        self.assertCountEqual(map(pair_of, own), [pair for pair in candidates if "G20" in pair])
        why = self.json("explain", *query, own[0]["term_b"], own[0]["term_a"])
        self.assertAlmostEqual(why["probability"], own[0]["probability"], delta=1e-4)
        tested = self.json("backtest", *query, *WINDOW)[0]
        self.assertEqual(
            (tested["candidates"], tested["new_links"]), (len(candidates), len(candidates & later))
        )

    def test_a_relation_that_has_fallen_quiet_stops_no_update(self):
        self.study([row for row in STATEMENTS if row["year"] <= 2008])
        later = self.write(
            "later.jsonl",
            [row | {"year": 2015, "source": f"again {k}"} for k, row in enumerate(STATEMENTS[:200])],
        )
        self.refuses(["update", "study", later, "--relation", "treats"], "no model of 'treats'")
        self.assertIn("stays at 2008", self.run_program("update", "study", later).stderr)
        self.assertEqual(self.json("info", "study")["last_year"], 2015)
        self.refuses(["changes", "study"], "--relation")

    def test_it_cannot_see_the_future_nor_the_order_of_rows_nor_the_threads(self):
        self.study()
        self.study([row for row in reversed(STATEMENTS) if row["year"] <= 2008], "past")
        self.assertEqual(
            self.predict("--top", 200, "--threads", 1),
            self.predict("--top", 200, "--threads", 3, study="past"),
        )

    def test_a_term_may_be_either_end_and_shards_and_pairs_agree(self):
        self.study()
        rows = self.predict(*ALL)
        chances = dict(zip(ends(rows), (row["probability"] for row in rows), strict=True))
        for term in ("Drug03", "Disease010"):
            own = self.predict("--term", term, *ALL)
            self.assertCountEqual(ends(own), [pair for pair in chances if term in pair])
            for pair, row in zip(ends(own), own, strict=True):
                self.assertAlmostEqual(row["probability"], chances[pair], delta=1e-4)
        for number in (1, 2):
            self.run_program(
                "predict", "study", "--relation", "causes", "--shard", f"{number}/2", "--out", f"part{number}"
            )
        self.assertEqual(self.predict("--from-shards", "part1", "part2"), self.predict())
        self.refuses(
            ["predict", "study", "--relation", "treats", "--from-shards", "part1", "part2"], "another model"
        )
        (a, b), old = ends(rows)[0], min(stated("causes"))
        pairs = self.write("pairs.tsv", f"term_a\tterm_b\n{a}\t{b}\n{b}\t{a}\n{old[0]}\t{old[1]}\n")
        best, backwards, known = self.predict("--pairs", pairs)
        self.assertEqual(
            (best["probability"], backwards["note"]),
            (rows[0]["probability"], "term_a has never been a subject"),
        )
        self.assertIn("already stated in 20", known["note"])

    def test_the_stored_list_is_what_a_search_finds_and_gives_the_overall_rank(self):
        self.study()
        for query in ([], ["--top", 300], ["--rank", "likely", "--top", 500], ["--sort", "surprise"]):
            self.assertEqual(self.predict(*query), self.predict(*query, "--exact"))
        rows = self.predict(*ALL)
        for row in (rows[0], rows[999]):
            why = self.json("explain", "study", "--relation", "causes", row["term_a"], row["term_b"])
            self.assertEqual(why["rank"], row["rank"])
            self.assertIn(f"and {row['rank']:,} among all {len(rows):,}", str(why["summary"]))

    def test_one_story_does_not_fill_the_list_nor_cut_that_of_a_term_short(self):
        self.study()

        def most_rows_of_a_bridge(*flags):
            rows = self.predict("--keep", ",".join(["repeats", "hubs", *flags]))
            return max(Counter(bridge for row in rows for bridge in row["bridges"]).values())

        self.assertEqual(most_rows_of_a_bridge(), 5)
        self.assertGreater(most_rows_of_a_bridge("crowd"), 5)
        for term in ("Drug02", "Drug41", "Disease010"):
            self.assertEqual(len(self.predict("--term", term)), 20)

    def test_a_background_leaves_out_only_what_it_states(self):
        self.study()
        first, second, third, *_ = ends(self.predict())
        wide = [
            {"subject": a, "relation": relation, "object": b, "year": year}
            for (a, b), relation, year in [
                (first, "causes", 2007),
                (second, "treats", 2007),
                (third, "causes", 2009),
            ]
        ]
        self.run_program("ingest", "wide", self.write("wide.tsv", as_table(wide)))
        self.assertEqual(ends(self.predict("--background", "wide"))[:2], [second, third])
        self.assertEqual(ends(self.predict("--background", "wide", "--keep", "background"))[0], first)

    def test_each_relation_keeps_its_model(self):
        self.study()
        before = self.predict()
        self.run_program("train", "study", "--relation", "TREATS", *WINDOW)
        self.run_program("train", "study", *WINDOW)
        self.assertEqual(
            [model["relation"] for model in self.json("info", "study")["models"]], [None, "treats", "causes"]
        )
        self.assertEqual(self.predict(), before)
        self.assertNotIn("relation", self.json("predict", "study")[0])
        self.assertEqual(
            self.json("discover", "statements.tsv", "--terms-from", "given", "--relation", "causes", *WINDOW),
            before,
        )
        # This changes neither the papers nor their terms.
        self.run_program(
            "ingest", "study", self.write("more.jsonl", [STATEMENTS[0] | {"relation": "prevents"}])
        )
        self.refuses(["predict", "study", "--relation", "causes"], "stale", "--relation causes")

    def test_every_step_of_an_explanation_is_in_the_table(self):
        rows = [row | {"subject": HOSTILE} if row["subject"] == "Drug01" else row for row in STATEMENTS]
        self.study(rows)
        a, b = min(
            pair for pair in stated("treats", rows=rows) - stated("causes", rows=rows) if pair[0] == HOSTILE
        )
        why = self.json("explain", "study", b, a, "--relation", "causes")
        self.assertEqual(ends([why]), [(a, b)])
        self.assertEqual(
            [(each["relation"], each["contrary"]) for each in why["statements"]], [("treats", True)]
        )
        self.assertTrue(why["paths"])
        known = {tuple(row.values()) for row in rows if row["year"] <= 2008}
        for path in why["paths"]:
            for step in path["steps"] + path["shared_steps"]:
                for source in step["sources"]:
                    self.assertIn(
                        (step["subject"], step["relation"], step["object"], source["year"], source["source"]),
                        known,
                    )
            side, own = (0, a) if path["kind"].endswith("subject") else (1, b)
            partners = [
                {pair[1 - side] for pair in stated("causes", rows=rows) if pair[side] == term}
                for term in (own, path["through"])
            ]
            self.assertEqual(path["shared"], len(partners[0] & partners[1]))
        command = ("explain", "study", a, b, "--relation", "causes")
        text = self.run_program(*command).stdout
        self.assertIn(f"{a} will be reported to cause {b}", text)
        self.assertIn(f"Contrary: {a} was reported to treat {b}", text)
        self.assertEqual(
            tsv_rows(self.run_program(*command, "--format", "tsv").stdout)[0]["contrary"], "true"
        )
        graph = ElementTree.fromstring(self.run_program(*command, "--format", "graphml").stdout)
        self.assertIn("treats", [each.text for each in graph.iter()])
        self.run_program("predict", "study", "--relation", "causes", "--term", a, "--report", "report.html")
        page = (self.folder / "report.html").read_text()
        self.assertIn("was reported to cause", page)
        self.assertNotIn("<img", page)

    def test_errors_say_what_there_is_and_what_is_needed(self):
        self.study()
        for command in (["train"], ["predict"], ["backtest"], ["explain", "Drug01", "Disease001"]):
            self.refuses(
                [command[0], "study", *command[1:], "--relation", "cures"],
                "unknown relation 'cures'",
                "causes (",
                "treats (",
            )
        self.run_program("ingest", "few", self.write("few.jsonl", make_statements(30)))
        self.refuses(["train", "few", "--relation", "causes", "--horizon", 3], "too few", "needs 10 pairs")
        self.run_program("ingest", "none", self.write("papers.jsonl", make_papers(50)))
        self.refuses(["train", "none", "--relation", "causes"], "has no statements")
        for flags in (["--model", "trp"], ["--rising"], ["--new-term", "X"], ["--shortlist", 5]):
            self.refuses(["predict", "study", "--relation", "causes", *flags], "eave", status=2)

    def test_likely_as_beats_the_commonest_relation(self):
        self.study()
        rows = [row for row in self.json("predict", "study", *ALL) if row["likely_as"]]
        self.assertTrue(
            all(row["likely_subject"].startswith("Drug") and row["likely_as_right"] > 0.7 for row in rows)
        )
        busy = [row for row in rows if int(row["likely_subject"][4:]) < 5]
        right = [row["likely_as"] == ("treats", "causes")[int(row["likely_subject"][4:]) % 2] for row in busy]
        self.assertGreater(sum(right), 0.9 * len(right))
        tested = self.json("backtest", "study", *WINDOW)[0]
        self.assertGreater(tested["likely_as_right"], tested["commonest_right"] + 0.2)
        self.assertNotIn("likely_as", self.json("predict", self.trained_study(name="plain"))[0])

    def test_rising_pairs_are_those_with_one_or_two_papers(self):
        papers = make_papers()
        counts = Counter(
            pair
            for paper in papers
            if paper["year"] <= 2008
            for pair in combinations(sorted(set(paper["terms"])), 2)
        )
        self.trained_study(papers)
        expected = [
            row for row in self.json("predict", "study", "--min-papers", 3, *ALL) if counts[pair_of(row)]
        ]
        rows = self.json("predict", "study", "--rising", "--rank", "likely", "--top", 200)
        self.assertEqual(ends(rows), ends(expected[:200]))
        self.assertEqual([row["papers"] for row in rows], [counts[pair_of(row)] for row in rows])
        own = self.json("predict", "study", "--rising", "--term", "Term005", *ALL)
        self.assertCountEqual(
            map(pair_of, own), [pair_of(row) for row in expected if "Term005" in pair_of(row)]
        )
        self.refuses(["predict", "study", "--rising", "--min-papers", 1], "2 or more", status=2)

    def test_an_update_reports_the_statements_that_came(self):
        self.study([row for row in STATEMENTS if row["year"] <= 2008])
        earlier = set(ends(self.predict("--top", 50)))
        later = self.write("later.tsv", as_table([row for row in STATEMENTS if row["year"] > 2008]))
        self.run_program("update", "study", later)
        rows = tsv_rows(
            self.run_program(
                "changes", "study", "--relation", "causes", "--top", 50, "--format", "tsv"
            ).stdout
        )
        came = {(row["term_a"], row["term_b"]) for row in rows if row["change"] == "came_true"}
        self.assertEqual(came, earlier & stated("causes", 2009, 2011))
        self.assertTrue(came)
        counts = Counter((row["relation"], row["object"]) for row in STATEMENTS if row["subject"] == "Drug00")
        first = self.json("term", "study", "Drug00")["statements"][0]
        self.assertEqual(
            (first["statements"], counts[first["relation"], first["object"]]), (max(counts.values()),) * 2
        )

    def test_the_server_answers_as_the_command_does(self):
        address = self.serve(self.study())

        def get(route):
            with OPENER.open(address + "api/" + route) as reply:
                return json.load(reply)

        self.assertEqual(get("study")["verbs"], {"causes": "cause", "treats": "treat"})
        self.assertEqual(get("hypotheses?relation=causes")["hypotheses"], self.predict())
        self.assertEqual(get("hypotheses?relation=treats")["model"]["relation"], "treats")
        self.assertIn("came true", get("term-record?relation=causes&term=Drug01")["summary"])
        self.assertEqual(get("track-record?relation=causes")["rows"][0]["relation"], "causes")


if __name__ == "__main__":
    unittest.main()
