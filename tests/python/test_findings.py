import pandas as pd

import forelink

RESULT = "Xavilon significantly reduced swelling compared with placebo (P = 0.001)."
PAPERS = pd.DataFrame(
    {
        "id": [11, 12],
        "title": ["A trial of xavilon", "Knees"],
        "abstract": [f"Swelling is common. Adults were randomized to xavilon or placebo. {RESULT}", "None."],
    }
)


def test_findings_take_a_list_of_pairs():
    rows = forelink.findings(PAPERS, [("xavilon", "swelling")])
    assert rows[["id", "effect", "sentence"]].to_numpy().tolist() == [["11", "lowers", RESULT]]
    assert rows["confidence"].dtype == "float64"


def test_findings_take_a_frame_whose_ids_have_gaps():
    pairs = pd.DataFrame({"id": [12, None], "term_a": "xavilon", "term_b": "swelling"})
    rows = forelink.findings(PAPERS, pairs)
    assert rows[["id", "effect"]].to_numpy().tolist() == [["12", ""], ["11", "lowers"]]
