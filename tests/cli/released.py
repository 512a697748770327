"""Reads the list of what version 0.1 offers, which every later version must offer too."""

import tomllib
from collections.abc import Iterable
from typing import Any

from support import ROOT


def released(part: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / "tests" / "data" / "released" / f"{part}.toml").read_text())


def missing(names: str, present: Iterable[str]) -> list[str]:
    """Return those of the names, which white space separates, that are not present."""
    return sorted(set(names.split()) - set(present))


def keys_of(value: object, prefix: str = "") -> list[str]:
    """List the keys of a JSON value. {"a": [{"b": 1}]} has the keys "a" and "a.b"."""
    keys = []
    if isinstance(value, list):
        for item in value:
            keys += keys_of(item, prefix)
    elif isinstance(value, dict):
        for key, item in value.items():
            keys += [f"{prefix}{key}", *keys_of(item, f"{prefix}{key}.")]
    return list(dict.fromkeys(keys))
