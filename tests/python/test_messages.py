import logging

import pytest

import forelink


def test_an_error_names_a_keyword(study):
    with pytest.raises(forelink.ShortHistoryError, match="Give as_of= that or an earlier date"):
        study.predict(as_of=2020)
    with pytest.raises(forelink.UsageError, match='Add protocol="paper"'):
        study.backtest(incremental=True)


def test_the_users_own_words_stay(study):
    typed = "--as-of <as-of> [a|b] \\"
    with pytest.raises(forelink.ForelinkError) as raised:
        study.predict(typed)
    assert f"unknown term '{typed}'" in str(raised.value)


def test_notes_and_warnings_name_keywords(files, caplog):
    with forelink.Study() as study, caplog.at_level(logging.INFO, "forelink"):
        study.ingest(files[0], vocab=files[1])
        with pytest.warns(forelink.ForelinkWarning, match='no effect without model="trp"'):
            study.train(until=2008, horizon=3, batch=64)
        with pytest.warns(forelink.ForelinkWarning, match="related terms with like="):
            leads = study.predict(new_terms={"Novel": "unheard of"})
    assert "with until=2008 and horizon=3" in caplog.text
    assert "like=" in leads.attrs["warnings"][0]
