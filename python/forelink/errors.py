"""What Forelink raises. A message that names a flag, such as --max-terms, means the keyword `max_terms`."""


class ForelinkError(Exception):
    """Bad data or a failed job. The message names the file, the place and the remedy."""


class UsageError(ForelinkError, ValueError):
    """A wrong call: no data could make these options work."""


class ShortHistoryError(ForelinkError):
    """The papers cover too little time to train or to backtest at this horizon."""


class UntrainedError(ForelinkError):
    """The study has no model that fits its papers, which training mends."""


class ForelinkWarning(UserWarning):
    """Something was skipped, or may make a result other than expected."""
