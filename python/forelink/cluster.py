"""Ingest and all-pairs scoring on a Dask cluster whose workers share the study's file system.

A shard whose worker dies runs again on another, and the result is that of a single machine. Each worker
uses the study's `device`, and plans within its `memory`.
"""

import tempfile
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack

import pandas as pd

from ._inputs import Paths, names, paths
from ._keywords import Query, ReadOptions
from ._listener import Listener, collected_warnings, warn
from ._options import keywords
from .errors import UsageError
from .study import Study

try:
    from distributed import Client, as_completed, get_client
except ImportError as error:
    raise ImportError("forelink.cluster needs Dask. Run: pip install 'dask[distributed]'") from error

__all__ = ["ingest", "predict"]

_Result = TypeVar("_Result")


class _Resources(TypedDict):
    """What each worker takes over from the study."""

    memory: str | None
    device: Literal["cpu", "cuda"] | None


def ingest(
    study: Study,
    files: Paths,
    *,
    client: Client | None = None,
    shards: int | None = None,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Read and tag the files in shards on the workers, and merge those into the study.

    Args:
        study: The shards wait in a hidden folder beside its file.
        files: Files or folders. A shard is a run of whole files.
        client: By default the current one.
        shards: By default two for each of the cluster's threads.
        options: As for `Study.ingest`. Give `vocab` here, so that the workers can tag.
    """
    given = keywords(options, ReadOptions)
    for name in given.keys() & {"vocab", "extra_terms", "stop_list"}:
        given[name] = [
            path if path in ("mesh", "genes") and not Path(path).is_file() else str(Path(path).absolute())
            for path in paths(given[name])
        ]
    inputs = [Path(path).absolute() for path in paths(files)]
    own = _file_of(study)
    if any(own.is_relative_to(path) for path in inputs):
        raise UsageError(f"{own} lies among its inputs. Keep it in another folder.")
    with tempfile.TemporaryDirectory(
        prefix=f".{own.name}-shards-", dir=own.parent, ignore_cleanup_errors=True
    ) as folder:
        parts = _run(study, client, shards, _ingest_shard, Path(folder), inputs, given)
        summary = study.merge([path for path, _ in parts])
    # A shard has folded its own updates and deletions in, and only it has seen what was skipped.
    left_out: Counter[str] = Counter()
    for _, counts in parts:
        left_out.update(counts["left_out"])
        for name in ("files_skipped", "broken", "updated", "unchanged", "deleted"):
            summary[name] += counts[name]
    records = sum(counts["records"] for _, counts in parts)
    added = records - summary["updated"] - summary["unchanged"]
    return summary | {"records": records, "added": added, "left_out": dict(left_out)}


def predict(
    study: Study, *, client: Client | None = None, shards: int | None = None, **query: Unpack[Query]
) -> pd.DataFrame:
    """Score blocks of rows on the workers, and merge their best pairs into what `Study.predict` gives.

    Args:
        study: It has a trained model.
        client: By default the current one.
        shards: By default two for each of the cluster's threads. Each loads the model.
        query: As for `Study.predict`, over all pairs.
    """
    if (candidates := keywords(query, Query).get("candidates")) is not None:
        query["candidates"] = names(candidates)
    return study.predict_from_shards(
        _run(study, client, shards, _score_shard, _file_of(study), query), **query
    )


def _file_of(study: Study) -> Path:
    if study.path is None:
        raise UsageError("the workers cannot reach a temporary study. Give it a file that they share.")
    return study.path


def _ingest_shard(
    shard: str, resources: _Resources, folder: Path, inputs: list[Path], options: ReadOptions
) -> tuple[Path, dict[str, Any]]:
    # Each attempt has its own file, since a worker that was given up for dead may still be writing.
    path = folder / f"{uuid.uuid4().hex}.forelink"
    with Study(path, threads=1, progress=False, **resources) as part:
        return path, part.ingest(inputs, shard=shard, **options)


def _score_shard(shard: str, resources: _Resources, path: Path, query: Query) -> bytes:
    with Study.open(path, threads=1, progress=False, **resources) as study:
        return study.score_shard(shard, **query)


def _run(
    study: Study, client: Client | None, shards: int | None, task: Callable[..., _Result], *arguments: object
) -> Sequence[_Result]:
    """Each shard's result, in order. The workers' warnings are repeated here."""
    client = client or get_client()
    count = 2 * max(1, sum(client.nthreads().values())) if shards is None else shards
    if count < 1:
        raise UsageError(f"shards takes a whole number of 1 or more, not {count}.")
    resources = _Resources(memory=study._memory, device=study._device)
    futures = [
        client.submit(_heard, task, f"{k}/{count}", resources, *arguments, pure=False)
        for k in range(1, count + 1)
    ]
    results = {}
    try:
        with Listener(study._progress) as listener:
            # A result is fetched at once, so that it does not die with its worker.
            for future in as_completed(futures):
                results[future.key] = future.result()
                listener.progress("Running shards", len(results) / count)
    finally:
        client.cancel(futures)
    ordered = [results[future.key] for future in futures]
    for text in dict.fromkeys(text for _, texts in ordered for text in texts):
        warn(text)
    return [result for result, _ in ordered]


def _heard(task: Callable[..., _Result], *arguments: object) -> tuple[_Result, list[str]]:
    with collected_warnings() as texts:
        return task(*arguments), texts
