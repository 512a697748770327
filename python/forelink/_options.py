"""Hands keywords to the library, which checks them against its table of options."""

import json
import os
from collections.abc import Mapping
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import _native
from ._inputs import names, paths

_TABLE: dict[str, dict[str, dict[str, str]]] = json.loads(_native.keyword_table())
_CLASSES: dict[str, tuple[type, ...]] = {"bool": (bool, np.bool_), "int": (Integral,), "float": (Real,)}
_CLASSES |= dict.fromkeys(("Date", "Span", "Size"), (object,))

Texts = dict[str, list[bytes]]


def keywords(given: Mapping[str, Any], kind: type) -> dict[str, Any]:
    """The keywords that are not None. One that `kind` does not have is refused."""
    known = list(kind.__annotations__)
    for name in given.keys() - known:
        close = get_close_matches(name, known, 1)
        advice = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(known)}."
        raise TypeError(f"unexpected keyword '{name}'. {advice}")
    return {name: value for name, value in given.items() if value is not None}


def texts(command: str, given: Mapping[str, Any]) -> Texts:
    """Each keyword's value as the texts that would follow its flag."""
    plain = {name: value for name, value in given.items() if value is not None}
    if (new := plain.pop("new_terms", None)) is not None:
        described = new if isinstance(new, Mapping) else dict.fromkeys(names(new), "")
        plain |= {"new_term": described.keys(), "description": described.values()}
    return {name: _texts(name, _TABLE[command][name]["type"], value) for name, value in plain.items()}


def _texts(name: str, kind: str, value: Any) -> list[bytes]:
    if kind in ("Paths", "StrPath"):
        return [os.fsencode(path) for path in paths(value)]
    if kind == "Names":
        return [each.encode() for each in names(value)]
    if not issubclass(type(value), _CLASSES.get(kind, (str,))):
        raise TypeError(f"{name} cannot be {value!r}.")
    if kind in ("bool", "int", "float"):
        value = float(value) if kind == "float" else int(value)
    return [str(value).encode()]
