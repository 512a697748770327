"""Plots of a study's results. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Iterable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter

from ._inputs import Names, names
from .errors import UsageError
from .explanation import Explanation
from .study import Study

__all__ = ["calibration", "drivers", "embeddings", "forecast", "history", "papers_by_year", "precision"]

_DEPTHS = (100, 1_000, 10_000)


def _axes(ax: Axes | None, x: str, y: str, height: float = 4) -> Axes:
    if ax is None:
        ax = plt.figure(figsize=(7, height), layout="constrained").add_subplot()
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _text(name: object) -> str:
    """Matplotlib would read what lies between two dollar signs as a formula."""
    return str(name).replace("$", r"\$")


def _bars(ax: Axes, labels: Iterable[object]) -> range:
    texts = [_text(label) for label in labels]
    places = range(0, -len(texts), -1)
    ax.set_yticks(places, [text if len(text) <= 60 else text[:59] + "…" for text in texts])
    ax.margins(y=0.01)
    return places


def _strict(backtest: pd.DataFrame) -> pd.DataFrame:
    if "calibration" not in backtest:
        raise UsageError("this plot takes a backtest by the strict protocol.")
    return backtest[backtest["until"] != "mean"]


def papers_by_year(study: Study, *, ax: Axes | None = None) -> Axes:
    """How many papers the study has from each year."""
    counts = study.info()["papers_by_year"]
    ax = _axes(ax, "Year", "Papers")
    ax.bar([int(year) for year in counts], list(counts.values()))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def forecast(rows: pd.DataFrame, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """The probabilities of the first rows of `Study.predict`."""
    rows = rows.dropna(subset="probability").head(top)
    ax = _axes(ax, "Probability of a co-mention within the horizon", "", 1 + 0.25 * len(rows))
    ax.barh(_bars(ax, rows["term_a"] + " ~ " + rows["term_b"]), rows["probability"])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return ax


def precision(backtest: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The share of each model's top pairs that came true, by depth."""
    ax = _axes(ax, "Top of the list", "Share that came true")
    columns = [f"p@{depth}" for depth in _DEPTHS]
    for model, rows in _strict(backtest).groupby("model", sort=False):
        ax.plot(_DEPTHS, rows[columns].mean(), marker="o", label=_text(model))
    ax.set_xscale("log")
    ax.set_xticks(_DEPTHS, [f"{depth:,}" for depth in _DEPTHS])
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False)
    return ax


def calibration(backtest: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each model's probabilities against the share that came true. Right ones lie on the dashed line."""
    ax = _axes(ax, "Mean probability", "Share that came true")
    for model, rows in _strict(backtest).groupby("model", sort=False):
        bins = pd.DataFrame([each for bins in rows["calibration"] for each in bins])
        if len(bins):
            bins = bins.groupby("from").sum().query("linked > 0")
            ax.loglog(
                bins["expected"] / bins["pairs"], bins["linked"] / bins["pairs"], "o-", label=_text(model)
            )
    ax.axline((0.1, 0.1), (1, 1), color="gray", linestyle="--", linewidth=1)
    ax.legend(frameon=False)
    return ax


def drivers(explanation: Explanation, *, ax: Axes | None = None) -> Axes:
    """By how much each kind of evidence changes the odds of an ordinary pair."""
    rows = explanation.drivers
    ax = _axes(ax, "Factor on the odds", "", 1.2 + 0.35 * len(rows))
    ax.barh(_bars(ax, rows["name"]), rows["factor"] - 1, left=1)
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.axvline(1, color="gray", linewidth=1)
    return ax


def history(explanation: Explanation, *, ax: Axes | None = None) -> Axes:
    """The papers on each term of the pair, by year."""
    ax = _axes(ax, "Year", "Papers")
    last = int(explanation.fields["model"]["until"][:4])
    for term in (explanation.fields["a"], explanation.fields["b"]):
        counts = term["papers_by_year"]
        years = range(min(map(int, counts)), last + 1)
        ax.plot(years, [counts.get(str(year), 0) for year in years], marker=".", label=_text(term["name"]))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return ax


def embeddings(study: Study, label: Names = (), *, most: int = 1000, ax: Axes | None = None) -> Axes:
    """A t-SNE map of the `most` best linked terms, with the names in `label` among them and written out."""
    from sklearn.manifold import TSNE

    terms, wanted = study.terms()["name"], names(label or [])
    if unknown := set(wanted) - set(terms):
        raise UsageError(f"the model has no term named {', '.join(sorted(unknown))}. See Study.terms.")
    shown = terms[(terms.index < most) | terms.isin(wanted)]
    vectors = study.embeddings()[shown.index]
    places = TSNE(perplexity=min(30, (len(shown) - 1) / 3), random_state=0).fit_transform(vectors)
    ax = _axes(ax, "", "", 6)
    ax.scatter(places[:, 0], places[:, 1], s=8, alpha=0.5, linewidths=0)
    for place in np.flatnonzero(shown.isin(wanted)):
        ax.scatter(places[place, 0], places[place, 1], s=25, color="C1")
        ax.annotate(_text(shown.iloc[place]), places[place], xytext=(4, 4), textcoords="offset points")
    ax.set_axis_off()
    return ax
