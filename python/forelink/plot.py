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
from .profile import Profile
from .study import Study

__all__ = [
    "calibration",
    "changes",
    "drivers",
    "embeddings",
    "field_map",
    "forecast",
    "history",
    "papers_by_year",
    "precision",
    "profile",
    "trends",
]

_DEPTHS = (100, 1_000, 10_000)
_CHANGE_COLORS = {
    "came_true": "C2",
    "already_known": "C1",
    "later": "C9",
    "new": "C0",
    "rose": "C4",
    "dropped": "C7",
    "unchanged": "C5",
}


def _axes(ax: Axes | None, x: str, y: str, height: float = 4) -> Axes:
    if ax is None:
        ax = plt.figure(figsize=(7, height), layout="constrained").add_subplot()
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _text(name: object) -> str:
    """Matplotlib would read what lies between two dollar signs as a formula."""
    return str(name).replace("$", r"\$")


def _labels(rows: pd.DataFrame) -> "pd.Series[str]":
    between = " \u2192 " if "relation" in rows else " ~ "
    return rows["term_a"].str.cat(rows["term_b"], sep=between)


def _bars(ax: Axes, labels: Iterable[object]) -> range:
    texts = [_text(label) for label in labels]
    places = range(0, -len(texts), -1)
    ax.set_yticks(places, [text if len(text) <= 60 else text[:59] + "…" for text in texts])
    ax.margins(y=0.01)
    return places


def _year_bars(ax: Axes | None, counts: dict[str, int]) -> Axes:
    ax = _axes(ax, "Year", "Papers")
    ax.bar([int(year) for year in counts], list(counts.values()))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def _strict(backtest: pd.DataFrame) -> pd.DataFrame:
    if "calibration" not in backtest:
        raise UsageError("this plot takes a backtest by the strict protocol.")
    return backtest[backtest["until"] != "mean"]


def papers_by_year(study: Study, *, ax: Axes | None = None) -> Axes:
    """How many papers the study has from each year."""
    return _year_bars(ax, study.info()["papers_by_year"])


def profile(term: Profile, *, ax: Axes | None = None) -> Axes:
    """How many papers the term of `Study.term` has from each year."""
    ax = _year_bars(ax, term.fields["papers_by_year"])
    ax.set_title(_text(term.name))
    return ax


def changes(rows: pd.DataFrame, *, top: int = 8, ax: Axes | None = None) -> Axes:
    """The earlier and the present probability of the first `top` rows of each kind of `Study.changes`."""
    rows = rows.groupby("change", sort=False).head(top)
    ax = _axes(ax, "Probability: before (ring) and now (dot). A star came true", "", 1.5 + 0.25 * len(rows))
    places = np.array(_bars(ax, _labels(rows)))
    for change, color in _CHANGE_COLORS.items():
        own = (rows["change"] == change).to_numpy()
        if not own.any():
            continue
        before, now = rows["earlier_probability"][own], rows["probability"][own]
        label = change.replace("_", " ")
        if change in ("came_true", "already_known", "later"):
            marker = "*" if change == "came_true" else "x"
            ax.scatter(before.fillna(0), places[own], marker=marker, s=90, color=color, label=label)
            continue
        ax.hlines(places[own], before, now, color=color)
        ax.scatter(before, places[own], facecolors="white", edgecolors=color, zorder=2)
        ax.scatter(now, places[own], color=color, label=label, zorder=3)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.margins(y=0.03)
    if len(rows):
        ax.legend(frameon=False, ncols=4, loc="lower right", bbox_to_anchor=(1, 1), columnspacing=0.8)
    return ax


def trends(rows: pd.DataFrame, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """The forecast gain in share of the first rows of `Study.trends`, beside their recent growth."""
    rows = rows.head(top)
    ax = _axes(ax, "Change in the share of the papers, in percentage points", "", 1.2 + 0.25 * len(rows))
    places = _bars(ax, rows["term"])
    ax.barh(places, 100 * rows["gain"], label="forecast")
    ax.scatter(100 * rows["recent_growth"], places, color="C1", marker="|", s=90, label="recent growth")
    ax.legend(frameon=False, ncols=2, loc="lower right", bbox_to_anchor=(1, 1))
    return ax


def field_map(points: pd.DataFrame, leads: pd.DataFrame | None = None, *, ax: Axes | None = None) -> Axes:
    """The terms of `Study.map`, with the rows of `Study.predict` as arcs and a name for each region."""
    ax = _axes(ax, "", "", 6.5)
    sizes = 3 + 150 * points["papers"] / points["papers"].max()
    ax.scatter(points["x"], points["y"], sizes, points["region"], cmap="tab10", alpha=0.45, linewidths=0)
    places = dict(zip(points["term"], zip(points["x"], points["y"], strict=True), strict=True))
    arc = {"arrowstyle": "-", "connectionstyle": "arc3,rad=0.4", "shrinkA": 0, "shrinkB": 0, "alpha": 0.4}
    for a, b in [] if leads is None else zip(leads["term_a"], leads["term_b"], strict=True):
        if a in places and b in places:
            ax.annotate("", places[a], places[b], arrowprops=arc)
    specific = points[~points["generic"]].sort_values("papers", ascending=False)
    for name in specific.groupby("region")["term"].first():
        ax.annotate(_text(name), places[name], ha="center", fontsize=9, fontweight="bold")
    ax.invert_yaxis()
    ax.set_axis_off()
    return ax


def forecast(rows: pd.DataFrame, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """The probabilities of the first rows of `Study.predict`."""
    rows = rows.dropna(subset="probability").head(top)
    ax = _axes(ax, "Probability of a co-mention within the horizon", "", 1 + 0.25 * len(rows))
    ax.barh(_bars(ax, _labels(rows)), rows["probability"])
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
