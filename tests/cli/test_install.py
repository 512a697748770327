import os
import subprocess
from pathlib import Path

from support import PROGRAM, ROOT, Case, make_papers

CMAKE = os.environ.get("CMAKE_COMMAND", "cmake")


class Install(Case):
    def call(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_an_outside_project_finds_the_installed_library(self):
        self.call(CMAKE, "--install", Path(PROGRAM).parent, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.call(
            CMAKE, "-S", ROOT / "tests/install/consumer", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        self.call(CMAKE, "--build", "build")
        papers = self.write("papers.jsonl", make_papers())
        rows = self.call(prefix / "bin/forelink", "discover", papers, "--format", "tsv").splitlines()[1:]
        self.assertEqual(len(rows), 20)
        self.assertEqual(
            self.call("build/consumer").splitlines(), ["\t".join(row.split("\t")[1:3]) for row in rows]
        )
        self.assertIn("--horizon", (prefix / "share/bash-completion/completions/forelink").read_text())

    def test_bash_completes_commands_flags_and_choices(self):
        script = self.write("script", self.run_program("completion", "bash").stdout)
        for line, expected in {
            "pre": "predict",
            "train s --hor": "--horizon",
            "predict s --rank l": "likely",
            "backtest s --model t": "trp",
            "completion f": "fish",
            "predict s --out l": "",
            "ingest s": "",
        }.items():
            words = f"COMP_WORDS=(forelink {line}); COMP_CWORD={len(line.split())}"
            offered = self.call("bash", "-c", f'. ./{script}; {words}; _forelink; echo "${{COMPREPLY[*]}}"')
            self.assertEqual(offered.strip(), expected, line)
        self.refuses(["completion", "csh"], "bash, zsh, fish", status=2)

    def test_the_program_carries_the_example_and_overwrites_nothing(self):
        for _ in range(2):
            self.assertIn("forelink discover here/papers.tsv.gz", self.run_program("example", "here").stdout)
        for path in (ROOT / "examples/genes").iterdir():
            self.assertTrue((self.folder / "here" / path.name).read_bytes() == path.read_bytes(), path.name)
        self.write("README.md", "Mine")
        self.refuses(["example", "."], "README.md exists")
        self.assertFalse((self.folder / "papers.tsv.gz").exists())
