import random
import sqlite3
from contextlib import closing

from support import WINDOW, Case, article, article_set, make_papers, make_vocabulary, papers_with_text


def deletion(pmid):
    return f'<DeleteCitation><PMID Version="1">{pmid}</PMID></DeleteCitation>'


class IngestShards(Case):
    def shards(self, count, *flags):
        parts = [f"part-{count}-{k}" for k in range(1, count + 1)]
        for k, part in enumerate(parts, 1):
            self.run_program("ingest", part, "in", "--shard", f"{k}/{count}", *flags)
        return parts

    def test_a_merge_equals_one_ingest(self):
        papers = papers_with_text()
        for k in range(5):
            self.write(f"in/{k}.jsonl", papers[k::5])
        self.write("in/README.txt", "Notes on these files\n")
        for flags in (
            [],
            [
                "--vocab",
                self.write("v.tsv", make_vocabulary()),
                "--stop-list",
                self.write("stop", "Term007\n"),
            ],
        ):
            with self.subTest(flags):
                for name in self.folder.glob("part-*"):
                    name.unlink()
                alone, merged = f"alone{len(flags)}", f"merged{len(flags)}"
                self.run_program("ingest", alone, "in", *flags)
                self.run_program("merge", merged, *sorted(self.shards(11 if flags else 2, *flags)))
                self.assertEqual(self.json("info", merged), self.json("info", alone))
                for study in (alone, merged):
                    self.run_program("train", study, *WINDOW)
                self.assertEqual(self.json("predict", merged), self.json("predict", alone))

    def test_updates_and_deletions_cross_shards(self):
        rng = random.Random(1)
        terms = lambda: [f"T{k}" for k in rng.sample(range(60), rng.choice([0, 2, 3]))]  # noqa: E731
        for k in range(12):
            ids = rng.sample(range(1, 60), 20)
            if k % 3 == 2:
                records = [{"id": str(n), "year": 2001} | ({"terms": terms()} if n % 2 else {}) for n in ids]
                clashes = [
                    {"id": "row1", "year": 2002, "doi": f"10.1/{n}", "terms": terms()}
                    for n in rng.sample(range(4), 2)
                ]
                self.write(f"in/{k:02}.jsonl", records + clashes)
            else:
                articles = [article(n, terms(), doi=f"10.2/{n}.{k}") for n in ids[:16]]
                self.write(f"in/{k:02}.xml", article_set(*articles, *map(deletion, ids[16:])))
        self.run_program("ingest", "alone", "in", "--terms-from", "given")
        for count in (2, 5):
            parts = self.shards(count, "--terms-from", "given")
            for _ in range(2):
                self.run_program("merge", f"merged{count}", *reversed(parts))
                self.assertEqual(self.json("info", f"merged{count}"), self.json("info", "alone"))

    def test_a_wrong_set_of_shards_is_refused_before_anything_is_merged(self):
        for k in range(3):
            self.write(f"in/{k}.jsonl", make_papers(90)[k::3])
        one, two, three = self.shards(3)
        self.refuses(["merge", "study", one, three], "missing: 2.")
        self.refuses(["merge", "study", one, two, two, three], "both shard 2/3")
        self.refuses(["merge", "study", one, *self.shards(2)], "one of 2 shards")
        self.refuses(["merge", one, two, three], "missing: 1.")
        self.refuses(["merge", "study", "absent"], "absent does not exist")
        self.refuses(["ingest", one, "in", "--shard", "2/3"], "a new file of its own")
        self.refuses(["ingest", one, "in", "--shard", "0/3"], "3/16", status=2)
        self.write("in/1.jsonl", '{"id": "1", "ye')
        self.run_program("ingest", "failed", "in/1.jsonl", "--shard", "1/1", status=1)
        self.refuses(["merge", "study", "failed"], "failed is unfinished")
        self.run_program("ingest", "other", "in/0.jsonl", "--shard", "2/3")
        self.refuses(["merge", "study", one, "other", three], "other is no shard of the same files")
        self.assertFalse((self.folder / "study").exists())

    def test_ordinary_studies_merge_without_counting_a_paper_twice(self):
        papers = make_papers(300)
        self.run_program("ingest", "a", self.write("a.jsonl", papers[:200]))
        self.run_program("ingest", "b", self.write("b.jsonl", papers[100:]))
        merged = self.json("merge", "a", "b")
        self.assertEqual((merged["added"], merged["unchanged"], merged["papers"]), (100, 100, 300))
        self.refuses(["merge", "a", "./a"], "into itself", status=2)

    def test_a_merge_keeps_the_settings_and_the_stop_list_of_its_target(self):
        papers = self.write("p.jsonl", make_papers(300))
        for name, stopped in (("a", "Term001\n"), ("b", "Term002\n"), ("both", "Term001\nTerm002\n")):
            self.run_program("ingest", name, papers, "--stop-list", self.write("stop", stopped))
        self.run_program("ingest", "short", papers, "--max-terms", 2)
        self.refuses(["merge", "a", "short"], "a and short differ")
        self.assertEqual(self.json("merge", "a", "b")["links"], self.json("info", "both")["links"])


class ScoringShards(Case):
    def shards(self, count, *query):
        parts = [f"pairs-{k}" for k in range(1, count + 1)]
        for k, part in enumerate(parts, 1):
            self.run_program("predict", "study", *query, "--shard", f"{k}/{count}", "--out", part)
        return parts

    def test_merged_shards_equal_one_sweep(self):
        self.trained_study(make_papers(6000, 900))
        for count, *query in (
            (3, "--top", 50),
            (2, "--top", 3000),
            (3, "--rank", "likely", "--top", 2000),
            (2, "--rank", "likely", "--top", 200, "--prune"),
            (2, "--sort", "surprise", "--types", "disease"),
        ):
            with self.subTest(query):
                parts = self.shards(count, *query)
                merged = self.json("predict", "study", *query, "--from-shards", *reversed(parts))
                self.assertEqual(merged, self.json("predict", "study", *query))

    def test_shards_of_different_trp_models_are_refused(self):
        trp = ("--model", "trp", "--windows", 2, "--epochs", 1)
        self.trained_study(make_papers(160, 60), flags=trp)
        parts = self.shards(2)
        merge = ["predict", "study", "--from-shards", *parts]
        self.assertEqual(self.json(*merge), self.json("predict", "study"))
        for flags in (("--recipe", "paper", "--risk", "pn"), ("--learning-rate", 0.001)):
            self.run_program("train", "study", *WINDOW, *trp, *flags)
            self.refuses(merge, "another model or query")

    def test_shards_are_tied_to_the_weights_and_not_only_to_the_settings(self):
        """Two machines can get different weights from the same command."""
        trp = ("--model", "trp", "--windows", 2, "--epochs", 1)
        self.trained_study(make_papers(160, 60), "other", (*trp, "--seed", 1))
        self.trained_study(make_papers(160, 60), flags=trp)
        parts = self.shards(2)
        with closing(sqlite3.connect(self.folder / "study", isolation_level=None)) as database:
            database.execute("ATTACH ? AS other", [str(self.folder / "other")])
            database.execute("DELETE FROM matrices")
            database.execute("INSERT INTO matrices SELECT * FROM other.matrices")
        self.refuses(["predict", "study", "--from-shards", *parts], "another model or query")

    def test_wrong_shards_are_refused(self):
        self.trained_study()
        one, two = self.shards(2)
        merge = ["predict", "study", "--from-shards"]
        self.refuses([*merge, one], "missing: 2.")
        self.refuses([*merge, one, two, "--top", 5], "another model or query")
        self.refuses([*merge, one, "papers.jsonl"], "papers.jsonl is not a scored shard")
        self.refuses(
            [*merge, one, self.write("cut", (self.folder / two).read_bytes()[:-12])], "cut is damaged"
        )
        self.refuses(["predict", "study", "--shard", "1/2"], "--out", status=2)
        self.refuses(
            ["predict", "study", "--shard", "1/2", "--out", "x", "--term", "Term001"], "all pairs", status=2
        )
        self.run_program("train", "study", *WINDOW, "--seed", 1)
        self.refuses([*merge, one, two], "another model or query")
