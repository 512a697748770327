import json
import subprocess

import pytest
from support import PROGRAM, make_vocabulary, papers_with_text

import forelink


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FORELINK_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "papers.jsonl").write_text("".join(json.dumps(paper) + "\n" for paper in papers_with_text()))
    (folder / "terms.tsv").write_text(make_vocabulary())
    return folder / "papers.jsonl", folder / "terms.tsv"


@pytest.fixture(scope="session")
def study(files):
    with forelink.Study(files[0].parent / "python.forelink") as study:
        study.ingest(files[0], vocab=files[1])
        study.train("trp", until=2008, horizon=3, windows=2, epochs=1, recipe="paper", risk="pn")
        study.train(until=2008, horizon=3, seed=2)
        yield study


@pytest.fixture(scope="session")
def command():
    def run(*arguments):
        return json.loads(subprocess.check_output([PROGRAM, *map(str, arguments), "--format", "json", "-q"]))

    return run
