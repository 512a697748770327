"""Where a call's progress, notes and warnings go."""

import inspect
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, Self

from .errors import ForelinkError, ForelinkWarning

Progress = bool | Callable[[str, float], object] | None
LOG = logging.getLogger("forelink")
_COLLECTED: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@cache
def _bar_class() -> Any:
    with warnings.catch_warnings():
        # It warns of a notebook without widgets, and then draws a plain bar, which will do.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm
    return tqdm


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Keeps this thread's warnings back. The filters of `warnings` would be shared with other threads."""
    texts: list[str] = []
    token = _COLLECTED.set(texts)
    try:
        yield texts
    finally:
        _COLLECTED.reset(token)


def warn(text: str) -> None:
    """Blames the user's own line."""
    if (texts := _COLLECTED.get()) is not None:
        texts.append(text)
        return
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("forelink", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, ForelinkWarning, stacklevel=level)


class Listener:
    """For one call. Its bar appears only if the call takes a while.

    `hidden` is cut from messages and errors: the folder of a file that the user never saw.
    """

    def __init__(self, progress: Progress, hidden: str = "") -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._progress = progress
        self._bar: Any = None
        self._hidden = hidden

    def progress(self, step: str, done: float) -> None:
        if callable(self._progress):
            self._progress(step, done)
        elif self._progress:
            if self._bar is None:
                layout = "{desc} {bar} {percentage:3.0f}% [{elapsed}]"
                self._bar = _bar_class()(total=1.0, delay=0.5, leave=False, miniters=0, bar_format=layout)
            self._bar.set_description_str(step, refresh=False)
            self._bar.update(done - self._bar.n)

    def note(self, text: str) -> None:
        LOG.info(text.replace(self._hidden, ""))

    def warn(self, text: str) -> None:
        warn(text.replace(self._hidden, ""))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if self._bar is not None:
            self._bar.close()
        if self._hidden and isinstance(error, ForelinkError):
            raise type(error)(str(error).replace(self._hidden, "")) from None
