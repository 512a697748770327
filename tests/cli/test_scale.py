import os
import random
import re
import subprocess

from support import PROGRAM, ROOT, WINDOW, Case, make_papers, pair_of

EXAMPLE = ROOT / "examples" / "genes"


class Scale(Case):
    def peak_mebibytes(self, *arguments):
        process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(process.returncode, 0)
        return usage.ru_maxrss / 1024

    def test_a_relation_that_leaves_out_quiet_subjects_says_so_every_time(self):
        rng = random.Random(1)
        busy = [int(1500 * rng.random() ** 2) for _ in range(30_000)]
        pairs = [(k, k, rng.randint(2000, 2008)) for k in range(17_000)]
        pairs += [(k, k + int(rng.expovariate(0.1)), rng.randint(2000, 2011)) for k in busy]
        rows = [
            {"subject": f"S{a}", "relation": "treats", "object": f"O{b}", "year": year}
            for a, b, year in pairs
        ]
        self.run_program("ingest", "study", self.write("stated.jsonl", rows))
        self.run_program("train", "study", "--relation", "treats")
        query = ("predict", "study", "--relation", "treats", "--rank", "likely")
        for flags in ([], [], ["--prune"], ["--prune"]):
            self.assertIn("busiest of 17,000 subjects", self.run_program(*query, *flags).stderr)

    def test_the_memory_that_a_refusal_names_is_enough_and_is_kept_to(self):
        self.run_program("ingest", "study", EXAMPLE / "papers.tsv.gz", "--vocab", EXAMPLE / "genes.tsv.gz")
        refusal = self.run_program("train", "study", "--memory", "170M", status=1).stderr
        needed = int(
            re.search(r"training needs at least (\d+)M of memory, and --memory allows 170M", refusal)[1]
        )
        for command in (["train"], ["predict", "--term", "LRRK2"]):
            self.assertLessEqual(self.peak_mebibytes(*command, "study", "--memory", f"{needed}M"), needed)
        self.refuses(["predict", "study", "--memory", "64M"], "--memory", "64M")
        many = ["--rank", "likely", "--top", 300_000, "--prune", "--memory", "400M"]
        self.refuses(["predict", "study", *many], "listing 300,000 rows needs")
        self.refuses(["predict", "study", "--memory", "8"], "such as 500M or 8G", status=2)

        query = ["predict", "study", "--rank", "likely", "--top", 10000]
        exact = {pair_of(row): row["probability"] for row in self.json(*query, "--exact")}
        pruned = {pair_of(row): row["probability"] for row in self.json(*query, "--prune")}
        self.assertGreaterEqual(len(exact.items() & pruned.items()), 9900)
        stored = self.json(*query)
        self.assertEqual({pair_of(row): row["probability"] for row in stored}, pruned)
        explained = self.json("explain", "study", stored[4321]["term_a"], stored[4321]["term_b"])
        self.assertEqual((explained["rank"], explained["rank_is_exact"]), (4322, True))

    def test_a_model_remembers_how_many_links_it_walks(self):
        papers = make_papers(6000)
        self.trained_study(papers, "all")
        self.trained_study(papers, "some", ["--max-links", 12])
        self.assertEqual(
            [self.json("info", name)["models"][0]["max_links"] for name in ("all", "some")], [None, 12]
        )
        whole, thinned = (
            self.json("predict", name, "--rank", "likely", "--top", 200) for name in ("all", "some")
        )
        self.assertNotEqual(whole, thinned)
        self.assertGreater(len(set(map(pair_of, whole)) & set(map(pair_of, thinned))), 100)
        self.assertEqual(
            self.json("predict", "some", "--rank", "likely", "--top", 200, "--threads", 1), thinned
        )
        self.assertGreater(self.json("backtest", "some", *WINDOW, "--max-links", 12)[0]["p@100"], 0.3)
