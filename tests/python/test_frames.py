import subprocess

import pytest
from support import PROGRAM


@pytest.mark.parametrize(
    ("method", "command"),
    [("predict", "predict"), ("map", "map"), ("marks", "mark"), ("concepts", "concepts")],
)
def test_a_frame_has_the_columns_of_the_commands_table(study, method, command):
    table = subprocess.check_output([PROGRAM, command, study.path, "--format", "tsv", "-q"], text=True)
    assert list(getattr(study, method)()) == table.splitlines()[0].split("\t")


def test_a_frame_without_rows_has_the_same_types(study):
    rows, none = study.predict_pairs([("Term001", "Term150")]), study.predict_pairs([])
    assert list(none) == list(rows)
    for frame in (rows, none):
        assert [str(frame[name].dtype) for name in ("rank", "probability")] == ["Int64", "float64"]


def test_whole_numbers_stay_whole_beside_missing_ones(study):
    record = study.backtest(until=2008, horizon=2, cutoffs=2)
    assert record["terms"].dtype == "Int64"
    assert list(record["terms"].isna()) == list(record["until"] == "mean")
