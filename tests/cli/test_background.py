import json
from urllib.error import HTTPError

from support import OPENER, WINDOW, Case, make_papers, pair_of


class Background(Case):
    def setUp(self) -> None:
        super().setUp()
        self.study = self.trained_study()
        self.first = self.pairs()[:3]
        # The wider study has no vocabulary, and knows one term by a synonym and one in another case.
        (a, b), later, _ = self.first
        papers = [
            {"id": "w1", "year": 2007, "terms": [f"Alias{int(a[4:])}", b.lower()]},
            {"id": "w2", "year": 2009, "terms": list(later)},
        ]
        self.run_program("ingest", "wide", self.write("wide.jsonl", papers))

    def pairs(self, *flags: str | int) -> list[tuple[str, str]]:
        return [pair_of(row) for row in self.json("predict", self.study, *flags)]

    def test_a_pair_that_it_links_by_the_cut_off_is_left_out(self) -> None:
        before = (self.folder / "wide").read_bytes()
        checked = self.pairs("--background", "wide")
        self.assertNotIn(self.first[0], checked)
        self.assertEqual(checked[0], self.first[1])
        self.assertEqual(self.pairs("--background", "wide", "--keep", "background")[:3], self.first)
        self.assertNotIn(self.first[0], self.pairs("--background", "wide", "--term", self.first[0][0]))
        self.assertNotIn(self.first[0], self.pairs("--background", "wide", "--shortlist", 5000))
        said = self.run_program("predict", self.study, "--background", "wide").stderr
        self.assertIn("has 1 paper up to 2008, and knows 2 of", said)
        self.assertIn("--keep background", said)
        self.assertEqual((self.folder / "wide").read_bytes(), before)

    def test_a_past_forecast_sees_only_its_earlier_papers(self) -> None:
        self.assertEqual(self.pairs("--as-of", 2006, "--background", "wide"), self.pairs("--as-of", 2006))

    def test_shards_give_the_same_rows(self) -> None:
        for k in (1, 2):
            self.run_program("predict", self.study, "--shard", f"{k}/2", "--out", f"part{k}")
        merged = self.pairs("--background", "wide", "--from-shards", "part1", "part2")
        self.assertEqual(merged, self.pairs("--background", "wide"))

    def test_what_is_no_second_study_is_refused(self) -> None:
        predict = ["predict", self.study, "--background"]
        self.refuses([*predict, "absent"], "--background", "absent does not exist")
        self.refuses([*predict, "wide.jsonl"], "--background", "wide.jsonl", "not a Forelink study")
        self.refuses([*predict, f"./{self.study}"], "the study itself", status=2)
        self.refuses(["serve", self.study, "--background", "absent"], "absent does not exist")
        papers = self.write("again.jsonl", make_papers())
        self.refuses(["discover", papers, *WINDOW, "--background", "absent"], "absent does not exist")
        self.assertFalse((self.folder / "absent").exists())

    def test_the_server_takes_it_from_its_own_flag_only(self) -> None:
        route = self.serve(self.study, "--background", "wide") + "api/hypotheses"
        with OPENER.open(route) as reply:
            rows = json.load(reply)["hypotheses"]
        self.assertEqual([pair_of(row) for row in rows], self.pairs("--background", "wide"))
        with self.assertRaises(HTTPError) as refusal:
            OPENER.open(route + "?background=wide")
        self.assertIn("'background' is no parameter", json.load(refusal.exception)["error"])
