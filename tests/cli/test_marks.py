"""The user's marks: for one relation, taken back, inside the ranking, and kept by a merge."""

from collections import Counter

from support import WINDOW, Case, make_statements


class RelationMarks(Case):
    def setUp(self):
        super().setUp()
        self.run_program("ingest", "study", self.write("stated.jsonl", make_statements()))
        for relation in ("causes", "treats"):
            self.run_program("train", "study", "--relation", relation, *WINDOW)
        self.pair = next(pair for pair in self.listed("causes") if pair in self.listed("treats"))

    def listed(self, relation):
        rows = self.json("predict", "study", "--relation", relation, "--term", "Drug02", "--top", 200)
        return [(row["term_a"], row["term_b"]) for row in rows]

    def shown_for(self):
        return [relation for relation in ("causes", "treats") if self.pair in self.listed(relation)]

    def mark(self, *flags, study="study"):
        return [(row["mark"], row["relation"]) for row in self.json("mark", study, *self.pair, *flags)]

    def test_a_mark_holds_for_its_relation_and_one_without_for_all(self):
        self.assertEqual(self.mark("--as", "known", "--relation", "CAUSES"), [("known", "causes")])
        self.assertEqual(self.shown_for(), ["treats"])
        self.mark("--as", "dismissed")
        self.assertEqual(self.shown_for(), [])
        self.refuses(
            ["mark", "study", *self.pair, "--as", "known", "--relation", "cures"], "unknown relation"
        )

    def test_undo_takes_back_only_the_mark_that_it_names(self):
        self.mark("--as", "known", "--relation", "causes")
        self.mark("--as", "dismissed")
        for flags in (["--as", "known"], ["--as", "shortlisted"], ["--relation", "treats"]):
            self.refuses(["mark", "study", *self.pair, "--undo", *flags], "has no such mark")
        self.assertEqual(self.mark("--undo", "--as", "dismissed"), [("known", "causes")])
        self.assertEqual(self.mark("--undo", "--relation", "causes"), [])

    def test_a_merge_keeps_every_mark_and_both_notes(self):
        self.run_program("merge", "copy", "study")
        self.mark("--as", "known", "--relation", "causes")
        self.mark("--as", "shortlisted", "--note", "Ask the lab")
        self.mark("--as", "shortlisted", "--note", "Order the mice", study="copy")
        for _ in range(2):
            self.run_program("merge", "copy", "study")
            self.assertEqual(
                [(row["mark"], row["relation"], row["note"]) for row in self.json("mark", "copy")],
                [("known", "causes", ""), ("shortlisted", None, "Order the mice\nAsk the lab")],
            )


class FreedPlaces(Case):
    def check(self, *query):
        def listed(*flags):
            return [(row["term_a"], row["term_b"]) for row in self.json("predict", "study", *query, *flags)]

        busiest = Counter(term for pair in listed("--keep", "repeats") for term in pair).most_common(1)[0][0]
        dismissed = [pair for pair in listed("--top", 300) if busiest in pair]
        self.assertEqual(len(dismissed), 3)
        for pair in dismissed:
            self.run_program("mark", "study", *pair, "--as", "dismissed")
        following = [pair for pair in listed("--top", 300) if busiest in pair]
        self.assertTrue(following)
        self.assertFalse(set(following) & set(dismissed))
        self.assertEqual(
            [pair for pair in listed("--top", 300, "--keep", "dismissed") if busiest in pair], dismissed
        )

    def test_a_term_whose_rows_are_dismissed_gets_its_next_ones(self):
        self.trained_study()
        self.check()
        for flags in ([], ["--shortlist", 2000]):
            self.assertIn("that you dismissed", self.run_program("predict", "study", *flags).stderr)

    def test_the_same_in_a_relation(self):
        self.run_program("ingest", "study", self.write("stated.jsonl", make_statements()))
        self.run_program("train", "study", "--relation", "causes", *WINDOW)
        self.check("--relation", "causes")
