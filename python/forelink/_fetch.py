"""Downloads trials."""

import json
from pathlib import Path
from typing import Any

from . import _native
from ._inputs import StrPath
from ._listener import Listener, Progress


def fetch_trials(
    query: str, out: StrPath, *, base_url: str = "", retries: int = 5, progress: Progress = None
) -> dict[str, Any]:
    """Download a query's trials from ClinicalTrials.gov, and count them, as `forelink fetch --trials` does.

    Args:
        query: As in the registry's search box.
        out: The folder, which `Study.ingest` then takes. An interrupted call goes on where it stopped.
        base_url: The address of the registry's API, if it is not the public one.
        retries: How often a failed request is tried again.
        progress: As for `Study`.
    """
    with Listener(progress) as listener:
        answer = _native.fetch_trials(listener, query, Path(out).expanduser(), base_url, retries)
    return dict(json.loads(answer))
