from pathlib import Path

import pandas as pd
import pytest
from support import make_papers

import forelink


def pairs(rows):
    return [(row["term_a"], row["term_b"]) for row in rows]


def test_an_update_and_marks_give_what_the_command_gives(command):
    papers = pd.DataFrame(make_papers())
    with forelink.Study("study") as study:
        study.ingest(papers[papers.year <= 2008])
        study.train(horizon=3)
        first, second, *_ = leads = pairs(study.predict(keep=["repeats", "crowd"], top=21).to_dict("records"))
        study.mark(*first, "known")
        study.mark(*second, "shortlisted", "Ask the lab")
        assert pairs(study.predict(keep=["repeats", "crowd"]).to_dict("records")) == leads[1:]
        assert pairs(study.predict().to_dict("records")) == pairs(command("predict", "study"))
        assert study.marks().to_dict("records") == command("mark", "study")
        with pytest.raises(forelink.UsageError, match="dismissed, known, shortlisted"):
            study.mark(*first, "boring")
        with pytest.raises(forelink.ForelinkError, match="unknown term"):
            study.update(papers, term="Nothing")
        with pytest.raises(forelink.ForelinkError, match="cannot write"):
            study.update(papers, feed="absent/feed.xml")
        assert study.info()["last_year"] == 2008

        rows = study.update(papers, top=50, digest="digest.html", feed="feed.xml")
        expected = command("changes", "study", "--top", 50, "--feed", "same.xml")
        assert list(rows.columns) == list(expected[0])
        assert pairs(rows.to_dict("records")) == pairs(expected)
        assert list(rows.change) == [row["change"] for row in expected]
        assert rows.attrs["update"]["added"] == 600
        assert Path("feed.xml").read_text() == Path("same.xml").read_text()
        assert "Came true" in Path("digest.html").read_text()
        pd.testing.assert_frame_equal(study.changes(top=50, since=2008), rows)
        assert study.predict().attrs["model"]["until"] == "2011"
        assert len(forelink.plot.changes(rows).get_legend().get_texts()) == rows.change.nunique()

        nothing = study.update(papers)
        assert (len(nothing), list(nothing.columns), len(study.queries())) == (0, list(rows.columns), 0)
        assert [study.unmark(*first), study.unmark(*first)] == [True, False]


def test_profiles_trends_and_the_map_give_what_the_command_gives(study, command):
    profile = study.term("alias50", top=5)
    printed = command("term", study.path, "Term050", "--top", 5)
    printed["heading"] = printed["heading"].replace("--check-pubmed", "check_pubmed=True")
    assert profile.fields == printed
    assert profile.papers_by_year.sum() == profile.papers
    pd.testing.assert_frame_equal(profile.leads, study.predict("Term050", top=5))
    assert len(forelink.plot.profile(profile).patches) == len(profile.papers_by_year)

    trends = study.trends(horizon=2)
    assert trends.to_dict("records") == command("trends", study.path, "--horizon", 2)
    assert trends.attrs["track_record"] == command("trends", study.path, "--horizon", 2, "--track-record")
    assert len(forelink.plot.trends(trends).patches) == 20

    points = study.map()
    assert points.to_dict("records") == command("map", study.path)
    assert len(forelink.plot.field_map(points, study.predict(top=7)).texts) == 7 + points.region.nunique()
