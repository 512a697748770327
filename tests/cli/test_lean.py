import os
import sqlite3
from contextlib import closing
from unittest import mock

from mock_pubmed import MockPubmed
from support import WINDOW, Case, links, make_papers, make_vocabulary, pair_of


def papers_with_abstracts():
    """Each abstract names one more term than the paper has. Nobody indexes the common word."""
    papers = make_papers()
    for k, paper in enumerate(papers):
        named = " and ".join([*paper["terms"], f"Alias{(int(paper['terms'][0][4:]) + 3) % 220}"])
        paper["title"] = f"Paper {paper['id']}"
        paper["abstract"] = f"Secretly, we saw {named}. {'The lattice held.' if k % 5 == 0 else ''}"
    return papers


class Lean(Case):
    def setUp(self):
        super().setUp()
        self.papers = papers_with_abstracts()
        self.write("papers.jsonl", self.papers)
        self.write("vocabulary.tsv", make_vocabulary() + "V999\tLattice\t\t\t\n")

    def ingest(self, name, *flags):
        summary = self.json("ingest", name, "papers.jsonl", "--vocab", "vocabulary.tsv", *flags)
        self.run_program("train", name, *WINDOW)
        return summary

    def test_it_forecasts_as_a_full_study_does_and_keeps_no_abstract(self):
        for source in ("given", "both"):
            self.ingest(f"full-{source}", "--terms-from", source)
            self.ingest(f"lean-{source}", "--terms-from", source, "--lean")
            self.assertEqual(self.json("predict", f"lean-{source}"), self.json("predict", f"full-{source}"))
        self.assertLess(
            (self.folder / "lean-both").stat().st_size, (self.folder / "full-both").stat().st_size
        )
        cited = self.json("explain", "lean-both", "Term001", "Term002")["together"]["cited"][0]
        self.assertEqual(cited["title"], f"Paper {cited['pmid']}")
        self.assertNotIn("Secretly", cited["sentence"])

    def test_the_index_of_a_vast_one_has_the_same_terms(self):
        self.ingest("lean", "--lean")
        asked = [("concepts", "lean", term, "--until", 2008) for term in ("Term003", "Alias40")]
        whole = [self.json(*each) for each in asked]
        self.refuses(["concepts", "lean", "Lattice"], "unknown term")
        with mock.patch.dict(os.environ, FORELINK_MOST_WHOLE_PAPERS="300"):
            self.assertEqual([self.json(*each) for each in asked], whole)
            self.refuses(["concepts", "lean", "Lattice"], "unknown term")
            self.run_program("mark", "lean", "Alias1", "Term100", "--as", "dismissed")

    def test_a_record_without_an_abstract_takes_no_tags_away(self):
        before = self.ingest("lean", "--lean")
        bare = [{key: each for key, each in paper.items() if key != "abstract"} for paper in self.papers]
        again = self.json("ingest", "lean", self.write("bare.jsonl", bare))
        self.assertEqual((again["unchanged"], again["links"]), (len(bare), before["links"]))

    def test_keywords_outside_the_vocabulary_are_dropped_and_counted(self):
        self.write(
            "papers.jsonl", [paper | {"terms": [*paper["terms"], "own word"]} for paper in self.papers]
        )
        self.assertEqual(self.ingest("lean", "--lean")["keywords_dropped"], len(self.papers))
        self.refuses(["concepts", "lean", "own word"], "unknown term")

    def test_it_quotes_the_abstracts_of_another_study(self):
        self.ingest("full")
        self.ingest("lean", "--lean")
        pair = ("Term001", "Term002")
        expected = self.json("explain", "full", *pair)["together"]
        self.assertNotEqual(self.json("explain", "lean", *pair)["together"], expected)
        self.assertEqual(self.json("explain", "lean", *pair, "--abstracts", "full")["together"], expected)
        self.assertEqual(self.json("explain", "lean", *pair)["together"], expected)
        self.assertNotEqual(self.json("explain", "lean", *pair, "--abstracts", "none")["together"], expected)

    def test_it_quotes_the_abstracts_of_a_download(self):
        self.ingest("lean", "--lean")
        server = MockPubmed(self)
        server.publish(self.papers, "aches")
        server.abstracts = {int(paper["id"]): paper["abstract"] for paper in self.papers}
        self.run_program("fetch", "aches", "--out", "papers", env=server.environment)
        cited = self.json("explain", "lean", "Term001", "Term002", "--abstracts", "papers")["together"][
            "cited"
        ]
        self.assertIn("Secretly", cited[0]["sentence"])

    def test_a_vast_one_is_a_background_that_the_study_remembers(self):
        self.ingest("wide", "--lean", "--terms-from", "given")
        self.write("papers.jsonl", self.papers[::2])
        self.ingest("study", "--terms-from", "given")
        unchecked = self.json("predict", "study")
        self.assertTrue(set(map(pair_of, unchecked)) & links(self.papers, 2008))
        kept = self.json("predict", "study", "--background", "wide", "--keep", "background")
        with mock.patch.dict(os.environ, FORELINK_MOST_WHOLE_PAPERS="300"):
            self.assertEqual(self.json("predict", "study", "--keep", "background"), kept)
            rows = self.json("predict", "study")
        self.assertFalse(set(map(pair_of, rows)) & links(self.papers, 2008))
        self.assertEqual({row["checked"] for row in rows}, {"background"})
        (self.folder / "wide").rename(self.folder / "moved")
        self.assertIn("no longer there", self.run_program("predict", "study").stderr)
        self.assertEqual(self.json("predict", "study", "--background", "none"), unchecked)
        self.assertNotIn("no longer there", self.run_program("predict", "study").stderr)

    def test_lean_shards_merge_into_the_same_study(self):
        self.ingest("lean", "--lean")
        for k in (0, 1):
            self.write(f"files/{k}.jsonl", self.papers[k::2])
        for k in (1, 2):
            self.run_program(
                "ingest", f"part{k}", "files", "--vocab", "vocabulary.tsv", "--lean", "--shard", f"{k}/2"
            )
        self.run_program("merge", "merged", "part1", "part2")
        self.run_program("train", "merged", *WINDOW)
        self.assertEqual(self.json("predict", "merged"), self.json("predict", "lean"))

    def test_what_cannot_be_lean_is_refused(self):
        self.refuses(["ingest", "none", "papers.jsonl", "--lean"], "needs a vocabulary", status=2)
        self.assertFalse((self.folder / "none").exists())
        self.ingest("full")
        self.ingest("lean", "--lean")
        self.refuses(["ingest", "full", "papers.jsonl", "--lean"], "start a new one")
        self.refuses(["merge", "full", "lean"], "--lean")

    def test_a_damaged_title_is_noticed(self):
        self.ingest("lean", "--lean")
        with closing(sqlite3.connect(self.folder / "lean")) as database, database:
            database.execute("UPDATE text_blocks SET bytes = zeroblob(length(bytes)) ")
        self.refuses(["explain", "lean", "Term001", "Term002"], "damaged")
