"""Turns the library's answers into data frames."""

import json
from typing import Any

import pandas as pd

_TYPES: dict[str, str] = {
    "rank": "Int64",
    "earlier_rank": "Int64",
    "probability": "float64",
    "earlier_probability": "float64",
    "surprise": "float64",
    "came_true": "boolean",
    "linked_in": "Int64",
    "papers": "Int64",
    "likely_as_right": "float64",
}


def forecast_frame(fields: dict[str, Any], key: str = "rows") -> pd.DataFrame:
    """The rows under the key become the frame, and the other fields its `attrs`."""
    frame = pd.DataFrame(fields[key], columns=fields["columns"])
    frame = frame.astype({name: kind for name, kind in _TYPES.items() if name in frame})
    frame.attrs.update({name: value for name, value in fields.items() if name not in (key, "columns")})
    return frame


def changes_frame(answer: str) -> pd.DataFrame:
    fields = json.loads(answer)
    fields["columns"].append("cited")
    return forecast_frame(fields, "changes")
