"""The package still offers all that tests/data/released/python.toml lists."""

import inspect
from functools import reduce
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
import pytest
from released import keys_of, missing, released
from support import make_papers

import forelink

RELEASED = released("python")


def find(name):
    return reduce(getattr, name.split(".")[1:], forelink)


def parameters_of(function):
    """Return the names that may be passed by position, in order, and those that are only keywords."""
    positional, keywords = [], []
    for name, each in inspect.signature(function).parameters.items():
        if each.kind is each.VAR_KEYWORD:
            keywords += get_type_hints(get_args(get_type_hints(function)[name])[0])
        elif name != "self":
            (keywords if each.kind is each.KEYWORD_ONLY else positional).append(name)
    return positional, keywords


def names_in_results():
    """Return the columns, keys or attributes of each call's result."""
    study = forelink.Study(threads=1)
    window = {"until": 2008, "horizon": 3}
    results = {"ingest": study.ingest(make_papers(500, 60)), "train": study.train(**window)}
    forecast = study.predict()
    explanation = study.explain(forecast.term_a[0], forecast.term_b[0])
    results |= {
        "build_info": forelink.build_info(),
        "info": study.info(),
        "terms": study.terms(),
        "predict": forecast,
        "predict.attrs": forecast.attrs,
        "predict_as_of": study.predict(as_of=2008),
        "predict_pairs": study.predict_pairs([("Term020", "Term045")]),
        "backtest": study.backtest(**window),
        "backtest_paper": study.backtest("walk", protocol="paper", **window),
        **{
            f"explain.{part}": getattr(explanation, part)
            for part in ("fields", "bridges", "papers", "drivers")
        },
    }
    rows = np.random.default_rng(0).normal(size=(60, 2))
    for name in (
        "ElkanNotoClassifier",
        "ScarClassifier",
        "SarEmClassifier",
        "RiskClassifier",
        "PriorEstimator",
    ):
        fitted = getattr(forelink.pu, name)().fit(rows, rows[:, 0] > 0.5)
        results[f"{name}.fit"] = {key: None for key in vars(fitted) if key.endswith("_")}
    return {
        name: list(each) if isinstance(each, pd.DataFrame) else keys_of(each)
        for name, each in results.items()
    }


@pytest.mark.parametrize("owner", RELEASED["names"])
def test_every_name_is_there(owner):
    names, fields = RELEASED["names"][owner], getattr(find(owner), "__dataclass_fields__", [])
    assert [name for name in missing(names, fields) if not hasattr(find(owner), name)] == []


@pytest.mark.parametrize("name", RELEASED["parameters"])
def test_every_parameter_keeps_its_name_and_place(name):
    by_position, _, by_keyword = RELEASED["parameters"][name].partition("*")
    positional, keywords = parameters_of(find(name))
    assert positional[: len(by_position.split())] == by_position.split()
    assert missing(by_keyword, positional + keywords) == []


def test_every_column_and_key_is_returned():
    present = names_in_results()
    lost = {call: missing(names, present[call]) for call, names in RELEASED["results"].items()}
    assert not any(lost.values()), lost


def test_errors_keep_their_base_classes():
    for error in (forelink.UsageError, forelink.ShortHistoryError, forelink.UntrainedError):
        assert issubclass(error, forelink.ForelinkError)
    assert issubclass(forelink.UsageError, ValueError)
    assert issubclass(forelink.ForelinkWarning, UserWarning)
