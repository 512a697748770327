"""Turns the library's answers into data frames, with the columns and types that it declares."""

import json
from typing import Any

import pandas as pd

from . import _native

_RESULTS: dict[str, dict[str, dict[str, Any]]] = json.loads(_native.result_columns())
_DTYPES = {"Whole": "int64", "Whole|null": "Int64", "boolean": "bool", "boolean|null": "boolean"}
_DTYPES |= {"number": "float64", "number|null": "float64"}


def columns_of(result: str, *left_out: str) -> list[str]:
    """The columns that every such result has."""
    return [name for name, each in _RESULTS[result].items() if not (each["is_optional"] or name in left_out)]


def frame(result: str, rows: list[Any], columns: list[str] | None = None) -> pd.DataFrame:
    made = pd.DataFrame(rows, columns=columns or columns_of(result))
    types = {name: _DTYPES.get(each["type"]) for name, each in _RESULTS[result].items()}
    return made.astype({name: dtype for name, dtype in types.items() if dtype and name in made})


def forecast_frame(fields: dict[str, Any]) -> pd.DataFrame:
    """The sentences that it has become the frame's `attrs`."""
    made = frame("Hypothesis", fields["hypotheses"], fields["columns"])
    made.attrs.update(
        {key: value for key, value in fields.items() if value and key not in ("hypotheses", "columns")}
    )
    made.attrs["left_out"] = [each["summary"] for each in fields["left_out"]]
    return made


def changes_frame(fields: dict[str, Any]) -> pd.DataFrame:
    made = frame("Change", fields.pop("changes"), [*fields.pop("columns"), "cited"])
    made.attrs.update(fields)
    return made
