"""Real corpora and exports, which cannot be shipped. FORELINK_SHARED names their folder."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from support import ROOT, Case, tsv_rows

SHARED = Path(os.environ.get("FORELINK_SHARED", ROOT.parent / "shared")).resolve()
DATA = SHARED / "data"
VOCABULARIES = ("mesh_ascii", "mesh_trees", "mesh_xml", "obo", "umls")


def format_samples():
    return tsv_rows((DATA / "formats" / "expected.tsv").read_text(encoding="utf-8"))


@unittest.skipUnless(DATA.is_dir(), "the shared data is absent")
class RealData(Case):
    def test_backtest_agrees_with_the_judge_and_beats_the_baselines(self):
        papers, window = DATA / "migraine.jsonl.gz", ("--until", "1985", "--horizon", "2")
        self.run_program("ingest", "study", papers, "--vocab", DATA / "mesh.tsv.gz", "--terms-from", "given")
        self.run_program("train", "study", *window)
        self.run_program("predict", "study", "--rank", "likely", "--top", 10000, "--out", "ranked.tsv")
        judge = [sys.executable, SHARED / "judge.py", papers, self.folder / "ranked.tsv", *window]
        judged = json.loads(subprocess.check_output(judge))
        self.assertEqual((judged.pop("invalid"), judged.pop("rows")), (0, 10000))
        walk, *baselines = self.json("backtest", "study", *window)
        self.assertEqual({key: walk[key] for key in judged}, judged)
        self.assertGreater(walk["p@10000"], max(row["p@10000"] for row in baselines))

    def test_the_default_list_has_the_rows_of_a_search_at_any_length(self):
        self.run_program("ingest", "study", DATA / "genes.jsonl.gz", "--vocab", DATA / "genes-vocab.tsv.gz")
        self.run_program("train", "study")
        searched = self.json("predict", "study", "--top", 300, "--prune")
        for top in (20, 100, 300):
            self.assertEqual(self.json("predict", "study", "--top", top), searched[:top])

    def test_genome_wide_screens_are_kept_without_links(self):
        summary = self.json("ingest", "study", DATA / "genes-screens.jsonl.gz")
        self.assertEqual((summary["papers"], summary["papers_over_max_terms"], summary["links"]), (8, 8, 0))

    def test_exports_give_their_expected_records(self):
        samples = [
            row for row in format_samples() if row["file"].split("/")[0] not in ("eutils", *VOCABULARIES)
        ]
        self.assertGreater(len(samples), 50)
        for sample in samples:
            with self.subTest(sample["file"]):
                lines = self.run_program("papers", DATA / "formats" / sample["file"]).stdout.split("\n")[:-1]
                papers = [json.loads(line) for line in lines]
                first = (str(len(papers)), str(papers[0]["year"] or ""))
                self.assertEqual(first, (sample["records"], sample["first_year"]))
                if sample["first_id"]:
                    self.assertEqual(papers[0]["id"], sample["first_id"])
                if years := [paper["year"] for paper in papers if paper["year"]]:
                    self.assertIn(f"years {min(years)}-{max(years)}", sample["note"])
                self.assertRegex(
                    sample["note"], f"with abstract={sum(bool(paper['abstract']) for paper in papers)}(;|$)"
                )
                self.assertIn(papers[0]["title"][:30], sample["note"])

    def test_vocabularies_give_their_expected_entries(self):
        # These two have several lines for an entry.
        distinct = {"mesh_trees": 27147, "umls": 29}
        for k, sample in enumerate(format_samples()):
            kind, call = (
                sample["file"].split("/")[0],
                ("ingest", k, "--vocab", DATA / "formats" / sample["file"]),
            )
            with self.subTest(sample["file"]):
                if kind in VOCABULARIES and "truncation" in sample["note"]:
                    self.refuses(call, "truncated")
                elif kind in VOCABULARIES:
                    self.assertEqual(
                        self.json(*call)["vocabulary_entries"], distinct.get(kind, int(sample["records"]))
                    )

    def test_an_edge_list_is_backtested_by_months(self):
        self.assertEqual(self.json("ingest", "study", DATA / "college-messages.txt.gz")["papers"], 59835)
        walk = self.json("backtest", "study", "--until", "2004-06", "--horizon", "1m")[0]
        self.assertGreater(walk["auc"], 0.75)
