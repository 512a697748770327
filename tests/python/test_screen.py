import random

import pandas as pd
import pytest

import forelink


def topic_frame(topic, count):
    rng = random.Random(topic)
    words = [f"{topic}{k}" for k in range(20)] + [f"word{k}" for k in range(60)]
    titles = [" ".join(rng.choices(words, k=25)) for _ in range(count)]
    return pd.DataFrame({"title": titles, "journal": topic, "authors": [["Roe, A", "Doe, B"]] * count})


def test_a_review_goes_through_data_frames(tmp_path):
    heart = topic_frame("heart", 30)
    known, pile = heart[:5], pd.concat([heart[5:], topic_frame("other", 100)])
    batch, summary = forelink.screen(known, pile, decisions=pd.DataFrame(), top=20, reviewer="Ann", seed=1)
    assert list(batch["journal"]) == ["heart"] * 20
    assert summary["undecided"] == 125

    batch["decision"] = "include"
    files = {"ris": tmp_path / "a.ris", "prisma": tmp_path / "a.svg"}
    rows, summary = forelink.screen(known, pile[::-1], decisions=batch, list="included", **files)
    assert list(rows["title"]) == list(batch["title"])
    assert set(rows["reviewer"]) == {"Ann"}
    assert files["ris"].read_text().count("AU  - Doe, B") == summary["prisma"]["included"] == 20
    assert "Records screened (n = 20)" in files["prisma"].read_text()
    with pytest.raises(forelink.ForelinkError, match=r"^decisions\.csv, line 2.*fits no paper"):
        forelink.screen(known, pile[25:], decisions=batch.drop(columns="id"))
