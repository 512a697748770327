"""A topic's field, wider literatures, and lean studies."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from mock_pubmed import MockPubmed
from support import make_papers

import forelink

TOPIC = ["Term060", "Term061"]


@pytest.fixture
def pubmed(tmp_path, monkeypatch):
    with ExitStack() as stack:
        server = MockPubmed(SimpleNamespace(folder=tmp_path, addCleanup=stack.callback))
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def pairs(frame):
    return list(zip(frame.term_a, frame.term_b, strict=True))


def test_a_field_is_that_of_the_command(study, command):
    leads = study.predict(within=TOPIC)
    rows = command("predict", study.path, "--within", TOPIC[0], "--within", TOPIC[1])
    assert pairs(leads) == [(row["term_a"], row["term_b"]) for row in rows]
    assert "check_pubmed=True" in leads.attrs["heading"]
    assert "came true" in leads.attrs["track_record"]
    field = leads.attrs["field"]
    points = study.map(within=TOPIC)
    assert len(points) == field["terms"] < study.info()["terms"]
    assert set(study.trends(within=TOPIC).term) <= set(points.term)
    assert study.backtest(within=TOPIC).candidates[0] < study.backtest().candidates[0]


def test_pubmed_is_asked_only_on_request(files, pubmed):
    with forelink.Study() as study:
        study.ingest(files[0], vocab=files[1])
        study.train(until=2008, horizon=3)
        leads = study.predict(top=2)
        assert (list(leads.checked), pubmed.requests) == (["no", "no"], [])
        pubmed.papers[1] = ("2001/01/01", pairs(leads)[0])
        checked = study.predict(top=2, check_pubmed=True)
        assert (list(checked.checked), list(checked.pubmed_papers)) == (["PubMed"] * 2, [1, 0])


def test_all_of_pubmed_is_fetched_and_serves_as_a_background(pubmed, monkeypatch):
    monkeypatch.setenv("FORELINK_MOST_WHOLE_PAPERS", "2000")
    papers = make_papers(4000)
    pubmed.publish_mesh(f"Term{k:03}" for k in range(220))
    pubmed.publish_file("baseline/pubmed26n0001", papers)
    with forelink.Study("pubmed.forelink") as whole, forelink.Study() as own:
        assert whole.fetch_pubmed()["added"] == len(papers)
        assert set(whole.predict(within=TOPIC).checked) == {"PubMed"}
        with pytest.raises(forelink.UntrainedError, match="within"):
            whole.predict()

        own.ingest(papers[::4])
        own.train()
        alone = pairs(own.predict())
        own.set_background("pubmed.forelink")
        checked = own.predict()
        assert set(checked.checked) == {"background"}
        assert pairs(checked) != alone
        own.set_background(None)
        assert pairs(own.predict()) == alone


def test_a_lean_study_quotes_the_abstracts_of_another(study, files):
    with forelink.Study() as lean:
        lean.ingest(files[0], vocab=files[1], lean=True)
        lean.train(until=2008, horizon=3, seed=2)
        pair = pairs(lean.predict())[0]
        assert not any("We saw" in str(each) for each in lean.explain(*pair).papers.sentence)
        lean.set_abstracts(study.path)
        assert {each[:6] for each in lean.explain(*pair).papers.sentence} == {"We saw"}
