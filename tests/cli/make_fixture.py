"""Writes the test study of the current format to tests/data, with what the program prints for it.

Run it after `make`, once for each new format: python3 tests/cli/make_fixture.py
The study of a released format is never made again.
"""

import gzip
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from support import PROGRAM, ROOT, make_papers, make_statements, make_vocabulary

TEXT = "Alias3 binds Term005 (TM5), and Trem2 binds TM5."
TRAINING = ("--until", 2008, "--horizon", 3, "--seed", 7)
ROW_KEYS = ("rank", "term_a", "term_b", "id_a", "id_b", "probability", "bridges")


def run(*arguments: object) -> Any:
    command = [PROGRAM, *map(str, arguments), "--format", "json", "--quiet"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def fill(study: Path) -> None:
    papers = make_papers(300, 40)
    papers[0]["terms"] += ["TREM2 protein, human", "Trem2 protein, mouse"]
    papers[1] |= {"title": "A paper with text", "abstract": TEXT}
    inputs, vocabulary = study.with_name("papers.jsonl"), study.with_name("vocabulary.tsv")
    inputs.write_text("".join(json.dumps(paper) + "\n" for paper in papers + make_statements(700)))
    vocabulary.write_text(make_vocabulary(40))
    run("ingest", study, inputs, "--vocab", vocabulary, "--max-terms", 50)
    run("concepts", study, "--merge", "Term010", "Term011", "Term012")
    run("concepts", study, "--split", "Term012")
    run("mark", study, "Term001", "Term039", "--as", "dismissed")
    run("mark", study, "Drug01", "Disease040", "--as", "known", "--relation", "causes")
    run("train", study, *TRAINING, "--relation", "causes")
    run("train", study, *TRAINING)
    run(
        "train",
        study,
        *TRAINING,
        "--model",
        "trp",
        "--recipe",
        "paper",
        "--risk",
        "pn",
        "--windows",
        3,
        "--epochs",
        3,
    )


def fill_lean(full: Path) -> Path:
    """Makes a lean study from the files that `fill` wrote."""
    study = full.with_name("lean")
    run(
        "ingest", study, full.with_name("papers.jsonl"), "--vocab", full.with_name("vocabulary.tsv"), "--lean"
    )
    return study


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "study"
        fill(study)
        marks = run("mark", study, "Term011", "Term030", "--as", "shortlisted", "--note", "A note")
        shortlist = [
            [row["term_a"], row["term_b"], row["note"]] for row in marks if row["mark"] == "shortlisted"
        ]
        info = run("info", study)
        number, models = info.pop("format_version"), info.pop("models")
        forecasts = {
            model: [
                {key: row[key] for key in ROW_KEYS}
                for row in run("predict", study, flag, model, "--rank", "likely", "--top", 3)
            ]
            for flag, model in (("--model", "walk"), ("--model", "trp"), ("--relation", "causes"))
        }
        expected = {"info": info, "models": models, "forecasts": forecasts, "shortlist": shortlist}
        expected["marks"] = marks
        expected["decisions"] = run("concepts", study, "--decisions")
        data = ROOT / "tests" / "data"
        (data / f"format-{number}.forelink.gz").write_bytes(gzip.compress(study.read_bytes(), mtime=0))
        (data / f"format-{number}.json").write_text(json.dumps(expected, indent=1) + "\n")
        lean = fill_lean(study)
        (data / f"format-{number}-lean.forelink.gz").write_bytes(gzip.compress(lean.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
