import json
import os
import signal
from pathlib import Path
from unittest import mock

import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from support import make_papers, make_vocabulary

import forelink


class DiesMidway(WorkerPlugin):
    """The first worker to report progress on the step dies there, without a word."""

    def __init__(self, step, mark):
        self.step, self.mark = step, mark

    def setup(self, worker):
        from forelink._listener import Listener

        def progress(listener, step, done):
            if step.startswith(self.step):
                try:
                    self.mark.touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

        Listener.progress = progress


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def test_a_killed_worker_changes_nothing(client, tmp_path):
    papers = [
        paper | {"title": f"Paper {k} on Alias{k % 200}"} for k, paper in enumerate(make_papers(6000, 600))
    ]
    Path("in").mkdir()
    for k in range(8):
        lines = [json.dumps(paper) for paper in papers[k::8] + papers[:5]] + [
            "{broken}",
            json.dumps(papers[0]),
        ]
        Path(f"in/{k}.jsonl").write_text("\n".join(lines))
    Path("terms.tsv").write_text(make_vocabulary(600))
    alone, spread = forelink.Study(), forelink.Study("spread.forelink")
    with pytest.warns(forelink.ForelinkWarning, match="not valid JSON"):
        summary = alone.ingest("in", vocab="terms.tsv")

    client.register_plugin(DiesMidway("Tagging", tmp_path / "first"), name="killer")
    with pytest.warns(forelink.ForelinkWarning, match="not valid JSON") as heard:
        assert forelink.cluster.ingest(spread, "in", vocab="terms.tsv") == summary
    assert len(heard) == 8
    assert spread.info() == alone.info()
    assert not list(tmp_path.glob(".*"))

    assert spread.train() == alone.train()
    client.register_plugin(DiesMidway("Ranking", tmp_path / "second"), name="killer")
    for query in ({"rank": "likely", "top": 3000}, {}):
        assert forelink.cluster.predict(spread, shards=5, **query).equals(alone.predict(**query))
    assert (tmp_path / "first").exists() and (tmp_path / "second").exists()


def test_a_shard_that_fails_is_named_and_merges_nothing(client):
    Path("good.jsonl").write_text(json.dumps(make_papers(1)[0]))
    Path("cut.jsonl").write_text('{"id": "1", "ye')
    study = forelink.Study("study")
    with pytest.raises(forelink.ForelinkError, match=r"cut\.jsonl"):
        forelink.cluster.ingest(study, ["good.jsonl", "cut.jsonl"], shards=2)
    assert study.info()["papers"] == 0


def test_workers_keep_to_the_memory_and_the_device_of_the_study(client):
    Path("papers.jsonl").write_text("\n".join(map(json.dumps, make_papers())))
    with forelink.Study("study", memory="3G", device="cpu") as study:
        study.ingest("papers.jsonl")
        study.train()
        with mock.patch.object(client, "submit", wraps=client.submit) as submit:
            forelink.cluster.predict(study, client=client, shards=2)
    assert [{"memory": "3G", "device": "cpu"} in call.args for call in submit.call_args_list] == [True, True]
