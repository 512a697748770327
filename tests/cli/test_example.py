import re

from support import ROOT, Case

EXAMPLE = ROOT / "examples" / "genes"


class Example(Case):
    def test_gives_forecasts_that_have_come_true_before(self):
        self.assertLessEqual(sum(path.stat().st_size for path in EXAMPLE.iterdir()), 4_000_000)
        done = self.run_program(
            "discover", EXAMPLE / "papers.tsv.gz", "--vocab", EXAMPLE / "genes.tsv.gz", "--term", "park8"
        )
        self.assertIn("the years are estimates", done.stderr)
        self.assertEqual(len(re.findall(r"^ +\d+  LRRK2 ", done.stdout, re.MULTILINE)), 20)
        self.assertRegex(done.stdout.splitlines()[-1], r"\b[1-9]\d? of the top 20 forecasts came true")
