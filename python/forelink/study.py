"""One file of papers, terms and trained models."""

import json
import operator
import os
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, Self, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _inputs
from ._frames import changes_frame, forecast_frame, frame
from ._inputs import Date, Names, Papers, Paths, Span, StrPath
from ._keywords import (
    BacktestOptions,
    ChangeQuery,
    ExplainOptions,
    ModelChoice,
    PairOptions,
    ProfileOptions,
    Query,
    ReadOptions,
    TrainOptions,
    TrendOptions,
    UpdateOptions,
)
from ._listener import Listener, Progress
from ._native import Session
from ._options import keywords, texts
from .errors import UsageError
from .explanation import Explanation
from .profile import Profile
from .scoring import ScoreFunction, _adapt

Mark = Literal["dismissed", "known", "shortlisted"]
_P = ParamSpec("_P")


class Study:
    """A study, which the command line reads too.

    Keywords are named after the command line's flags, and mean the same. A long call lets other threads run
    and stops on Ctrl-C, which leaves nothing of the step that was under way. Threads that share a study take
    turns.

    Args:
        path: The study's file, which is made if it is missing. Without one, the study is temporary.
        create: False makes a missing file an error.
        threads: By default every core. Results do not depend on it.
        memory: The most that the whole process may hold, such as "8G".
        progress: Whether long calls draw a bar; by default on a terminal and in a notebook. Or a function,
            which is given each step's name and the share of it that is done.
        device: Where models train and score. By default the CPU.
    """

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        create: bool = True,
        threads: int | None = None,
        memory: str | None = None,
        progress: Progress = None,
        device: Literal["cpu", "cuda"] | None = None,
    ) -> None:
        if path == "":
            raise UsageError("the study's name is empty. Name a file, or give None for a temporary study.")
        self.path = None if path is None else Path(path).expanduser().absolute()
        self._progress = progress
        self._memory = memory
        self._device = device
        self._lock = threading.RLock()
        self._is_busy = False
        running = texts("info", {"threads": threads, "memory": memory, "device": device})
        self._session: Session | None = Session(Listener(False), self.path, create, running)

    @classmethod
    def open(
        cls,
        path: StrPath,
        *,
        threads: int | None = None,
        memory: str | None = None,
        progress: Progress = None,
        device: Literal["cpu", "cuda"] | None = None,
    ) -> Self:
        """Open a study that exists."""
        return cls(path, create=False, threads=threads, memory=memory, progress=progress, device=device)

    def ingest(
        self, papers: Papers | None = None, *, shard: str | None = None, **options: Unpack[ReadOptions]
    ) -> dict[str, Any]:
        """Add and update papers, and count what became of their records.

        Args:
            papers: Files or folders, a data frame, or dictionaries. Each paper needs a `year`, and `terms`, a
                `title` or an `abstract`; an `id` lets it be updated later. A statement has a `subject`, a
                `relation`, an `object`, a `year` and perhaps a `source`. A message's line is the record's
                place, from 1. Each file, frame or list goes in whole or not at all.
            shard: Such as "3/16": reads only that part of the files, for `merge`.
            options: `vocab`, `terms_from`, `year_column` and the other flags of `forelink ingest`.
        """
        given = keywords(options, ReadOptions)
        if papers is None and not given:
            raise UsageError("ingest needs papers, a vocab or a setting.")
        with self._reading(papers) as (session, files):
            return dict(json.loads(session.ingest(texts("ingest", given | {"input": files, "shard": shard}))))

    def merge(self, parts: Paths) -> dict[str, Any]:
        """Add the papers, terms, marks and followed queries of other studies, or the shards of an ingest."""
        return dict(self._ask(Session.merge, _inputs.paths(parts)))

    def fetch_pubmed(self, *, base_url: str = "", retries: int = 5) -> dict[str, Any]:
        """Make this a lean study of all of PubMed, and count what was read. `update` then keeps it current.

        Args:
            base_url: The address of NLM's files, if it is not the public one.
            retries: How often a failed request is tried again. An interrupted call goes on where it stopped.
        """
        return dict(self._ask(Session.fetch_pubmed, base_url, operator.index(retries)))

    def set_background(self, background: StrPath | None) -> None:
        """Check every later forecast against this wider study, or against none."""
        with self._call() as session:
            session.set_background(Path(background or "none").expanduser())

    def set_abstracts(self, sources: Paths) -> None:
        """Let a lean study quote the abstracts of these studies or fetched folders."""
        with self._call() as session:
            session.set_abstracts(_inputs.paths(sources))

    def info(self) -> dict[str, Any]:
        """The numbers of `papers`, `terms` and `links`, the `papers_by_year`, `relations` and `models`."""
        return dict(self._ask(Session.info))

    def concepts(self, term: str | None = None, *, until: Date | None = None) -> pd.DataFrame:
        """List the terms that have several `spellings`, the one with the most `papers` first.

        Args:
            term: Asks for the one term with this spelling, synonym or id.
            until: Shows the terms as they were at this cut-off.
        """
        given = texts("concepts", {"term": term, "until": until})
        return frame("Concept", self._ask(Session.concepts, given))

    def merge_terms(self, *names: str | Iterable[str]) -> dict[str, Any]:
        """Make several terms one, under the name of the first, and return the decision with its `number`.

        The study remembers this, and the next query trains its model again.
        """
        listed = [name for each in names for name in ([each] if isinstance(each, str) else each)]
        return dict(self._ask(Session.merge_terms, listed))

    def split_term(self, spelling: str) -> dict[str, Any]:
        """Make a spelling a term of its own, and return the decision with its `number`."""
        return dict(self._ask(Session.split_term, spelling))

    def term_decisions(self) -> pd.DataFrame:
        """List your merges and splits, the oldest first."""
        return frame("Decision", self._ask(Session.term_decisions))

    def undo_term_decision(self, number: int) -> None:
        """Take back the merge or split with this number."""
        with self._call() as session:
            session.undo_term_decision(operator.index(number))

    def train(
        self,
        model: Literal["walk", "trp"] = "walk",
        *,
        until: Date | None = None,
        horizon: Span | None = None,
        **options: Unpack[TrainOptions],
    ) -> dict[str, Any]:
        """Train a model, store it in place of any with that name, and describe it.

        Args:
            model: "walk" forecasts best; "trp" can also place terms that have no links.
            until: The last year or month that it sees, as 2007 or "2020-06". By default the last date
                with a real volume of papers.
            horizon: How far it looks ahead, as 5 (years) or "6m". By default drawn from the papers.
            options: `relation` trains the model of that relation, which is kept beside the others. The rest
                are `seed`, `min_papers`, `max_links` and the settings of TRP.
        """
        given = keywords(options, TrainOptions) | {"model": model, "until": until, "horizon": horizon}
        return dict(self._ask(Session.train, texts("train", given)))

    def predict(self, term: Names | None = None, **query: Unpack[Query]) -> pd.DataFrame:
        """Rank the pairs that are not linked yet, with the columns of `forelink predict`.

        The `probability` is that of a co-mention, whether as cure, as harm or in passing. The frame's `attrs`
        say so in `meaning`, and hold the `model` and what was `left_out`. With a `relation`, it is that of a
        first statement, whose subject is `term_a`. `rising` ranks the pairs with one or two papers.

        The `heading` in `attrs` says whether anything wider than the study has checked the rows. `within`
        keeps to a topic's field, and adds the `field` and its `track_record`.

        Args:
            term: Only pairs with this name, synonym or id. Several are asked about as one.
            query: `top`, `types`, `rank`, `as_of` and the other flags of `forelink predict`. `new_terms` maps
                names to descriptions, and `like` names related terms. `attrs["new_terms"]` then says which
                terms they borrow links from, and how such forecasts have fared.
        """
        given = texts("predict", keywords(query, Query) | {"term": term})
        return forecast_frame(self._ask(Session.predict, given))

    def predict_pairs(
        self,
        pairs: pd.DataFrame | Iterable[tuple[str, str]],
        *,
        background: StrPath | None = None,
        **options: Unpack[PairOptions],
    ) -> pd.DataFrame:
        """A row for each pair, in order. One that is no candidate has a `note` in place of a probability.

        With `background`, the path of a wider study, each row tells how many of its papers have both terms.
        """
        given = texts("predict", keywords(options, PairOptions) | {"background": background})
        return forecast_frame(self._ask(Session.predict_pairs, given, _inputs.pairs(pairs)))

    def score_shard(self, shard: str, **query: Unpack[Query]) -> bytes:
        """The best pairs in one part of a query over all pairs, such as "3/16", for `predict_from_shards`."""
        given = texts("predict", keywords(query, Query))
        with self._call() as session:
            return session.score_shard(given, shard)

    def predict_from_shards(self, shards: Iterable[bytes], **query: Unpack[Query]) -> pd.DataFrame:
        """What `predict` gives for the query, from all its shards."""
        given = texts("predict", keywords(query, Query))
        return forecast_frame(self._ask(Session.predict_from, given, list(shards)))

    def explain(
        self, term_a: str, term_b: str, *, bridges: int = 5, papers: int = 3, **choice: Unpack[ExplainOptions]
    ) -> Explanation:
        """The evidence for a pair: so many `bridges`, with so many `papers` for each side of each.

        Either term may be one of `new_terms`. Its bridges are then the similar terms that it borrows from.
        """
        given = texts("explain", keywords(choice, ExplainOptions) | {"bridges": bridges, "papers": papers})
        return Explanation(self._ask(Session.explain, given, term_a, term_b))

    def term(self, name: str, **options: Unpack[ProfileOptions]) -> Profile:
        """A term's profile: its papers by year, its partners, similar terms and its best leads.

        Args:
            name: A name, synonym or id.
            options: `top` is the length of each list. The rest choose the leads, as for `predict`.
        """
        given = texts("term", keywords(options, ProfileOptions) | {"term": name})
        return Profile(self._ask(Session.profile, given))

    def trends(self, **options: Unpack[TrendOptions]) -> pd.DataFrame:
        """The terms that are forecast to `gain` the most share of the papers in the next horizon.

        `attrs["track_record"]` has rows that compare such forecasts with recent growth, in earlier windows.
        If the model lost there, the rows continue recent growth instead, and their `method` says so.
        """
        given = texts("trends", keywords(options, TrendOptions))
        fields = self._ask(Session.trends, given)
        rows = frame("Trend", fields.pop("trends"))
        rows.attrs.update(fields)
        return rows

    def map(self, **choice: Unpack[ModelChoice]) -> pd.DataFrame:
        """A place `x`, `y` and a `region` for each term. Terms with similar partners lie close together."""
        given = texts("map", keywords(choice, ModelChoice))
        fields = self._ask(Session.map, given)
        points = frame("MapPoint", fields.pop("points"))
        points.attrs.update(fields)
        return points

    def mark(
        self, term_a: str, term_b: str, mark: Mark, note: str = "", *, relation: str | None = None
    ) -> None:
        """Mark a pair. `predict` leaves out what is dismissed or known; `changes` reports the shortlist.

        With a `relation`, the mark holds only in forecasts of that relation.
        """
        with self._call() as session:
            session.mark(term_a, term_b, mark, note, relation or "")

    def unmark(
        self, term_a: str, term_b: str, mark: Mark | None = None, *, relation: str | None = None
    ) -> bool:
        """Take back a pair's mark, and say whether it had one. By default the shortlist comes last."""
        with self._call() as session:
            return session.unmark(term_a, term_b, mark or "", relation or "")

    def marks(self) -> pd.DataFrame:
        """List the marked pairs, each with its `mark`, its `note` and any `relation`."""
        return frame("Mark", self._ask(Session.marks))

    def update(
        self,
        papers: Papers | None = None,
        *,
        digest: StrPath | None = None,
        feed: StrPath | None = None,
        **options: Unpack[UpdateOptions],
    ) -> pd.DataFrame:
        """Add papers, train every model again, and return what `changes` would.

        It succeeds whole, or leaves the study as it was. `attrs["update"]` counts what was read and trained.
        If nothing was new, there are no rows, and no digest or feed is written.

        Args:
            papers: As for `ingest`. Without them, it fetches what is new for the study's PubMed queries.
            digest: A file that receives the changes as a page of HTML.
            feed: A file that receives them as an Atom feed.
            options: `query` fetches a new PubMed query and follows it. The others are the flags of
                `forelink update`, such as `until`, `term` and `top`.
        """
        given = keywords(options, UpdateOptions)
        with self._reading(papers) as (session, files):
            answer = session.update(texts("update", given | {"input": files}), self._pages(digest, feed))
        return changes_frame(json.loads(answer))

    def changes(
        self,
        term: Names | None = None,
        *,
        since: Date | None = None,
        digest: StrPath | None = None,
        feed: StrPath | None = None,
        **query: Unpack[ChangeQuery],
    ) -> pd.DataFrame:
        """Compare a query's list with that before the last update, with the columns of `forelink changes`.

        Each row's `change` is "came_true", "new", "rose" or "dropped", or "unchanged" for a shortlisted pair.
        A pair that was linked before or after the forecast's window is "already_known" or "later".

        Args:
            term: As for `predict`.
            since: Compares with the forecast from this cut-off instead.
            digest: A file that receives the changes as a page of HTML.
            feed: A file that receives them as an Atom feed.
            query: As for `predict`.
        """
        given = texts("changes", keywords(query, ChangeQuery) | {"term": term, "since": since})
        return changes_frame(self._ask(Session.changes, given, self._pages(digest, feed)))

    def queries(self) -> pd.DataFrame:
        """List the PubMed queries that `update` fetches."""
        return frame("Query", self._ask(Session.queries))

    def unfollow(self, query: str) -> None:
        """Stop fetching a query. Its papers stay."""
        with self._call() as session:
            session.unfollow(query)

    def backtest(
        self,
        model: Names | None = None,
        *,
        until: Date | None = None,
        horizon: Span | None = None,
        cutoffs: int = 1,
        step: Span | None = None,
        protocol: Literal["strict", "paper"] = "strict",
        scores: Mapping[str, ScoreFunction | StrPath] | None = None,
        export_split: StrPath | None = None,
        incremental: bool = False,
        stability: bool = False,
        **options: Unpack[BacktestOptions],
    ) -> pd.DataFrame:
        """Forecast a past window, and count what came true, with a row for each model and baseline.

        Args:
            model: One or several, which are trained afresh and not stored.
            until: The cut-off. By default one horizon before that of `train`.
            horizon: The length of the window after it.
            cutoffs: How many to test at, of which `until` is the last. Several add rows whose `until` is
                "mean".
            step: The time between them. By default the horizon.
            protocol: "strict" ranks every unlinked pair; "paper" samples them as the TRP paper does.
            scores: More rows, by name. Each is a `ScoreFunction`, or a file of scores.
            export_split: A folder that receives the graphs and pairs, for other programs.
            incremental: In the paper protocol, also tests earlier windows.
            stability: In the paper protocol, also tests TRP after each epoch.
            options: As for `train`.
        """
        rows = (scores or {}).items()
        functions = {name: _adapt(name, each) for name, each in rows if callable(each)}
        files = [(name, each) for name, each in rows if not callable(each)]
        given = keywords(options, BacktestOptions) | {
            "model": model,
            "until": until,
            "horizon": horizon,
            "cutoffs": cutoffs,
            "step": step,
            "export_split": export_split,
            "protocol": protocol,
            "incremental": incremental,
            "stability": stability,
        }
        answer = self._ask(Session.backtest, texts("backtest", given), functions, files)
        return frame("PaperBacktest" if str(protocol).lower() == "paper" else "Backtest", answer)

    def terms(self, **choice: Unpack[ModelChoice]) -> pd.DataFrame:
        """The terms that a model knows, the best linked first."""
        given = texts("predict", keywords(choice, ModelChoice))
        return frame("Term", self._ask(Session.terms, given))

    def embeddings(
        self, kind: Literal["graph", "text", "trp"] | None = None, **choice: Unpack[ModelChoice]
    ) -> NDArray[np.float32]:
        """A vector for each row of `terms`.

        The walk model has those of the "graph", its default, and of the descriptions' "text".
        """
        given = keywords(choice, ModelChoice)
        if kind is not None:
            given.setdefault("model", "trp" if kind == "trp" else "walk")
        with self._call() as session:
            values, rows, columns = session.embeddings(texts("predict", given), kind or "")
        return np.frombuffer(values, np.float32).reshape(rows, columns)

    def close(self) -> None:
        """Let go of the file and the loaded model. A new study that received nothing is removed."""
        with self._lock:
            self._session = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})" if self.path else "Study()"

    @contextmanager
    def _call(self, hidden: str = "") -> Iterator[Session]:
        with self._lock:
            if self._session is None:
                raise UsageError("the study is closed. Open it again.")
            if self._is_busy:
                raise UsageError(
                    "a study cannot be used from inside one of its own calls. Open a second one."
                )
            with Listener(self._progress, hidden) as listener:
                self._session.report_to(listener)
                try:
                    self._is_busy = True
                    yield self._session
                finally:
                    self._is_busy = False

    @contextmanager
    def _reading(self, papers: Papers | None) -> Iterator[tuple[Session, list[str]]]:
        """A call that takes papers as files. Its messages leave out the temporary folder."""
        with tempfile.TemporaryDirectory() as folder:
            files = _inputs.files_of(papers, Path(folder))
            with self._call(folder + os.sep) as session:
                yield session, files

    def _ask(self, method: Callable[Concatenate[Session, _P], str], *args: _P.args, **kw: _P.kwargs) -> Any:
        with self._call() as session:
            return json.loads(method(session, *args, **kw))

    def _pages(self, digest: StrPath | None, feed: StrPath | None) -> tuple[Path | None, Path | None, str]:
        """The files of the digest and the feed, and the name that their titles use."""
        first, second = (None if path is None else Path(path).expanduser() for path in (digest, feed))
        return first, second, self.path.name if self.path else "the study"
