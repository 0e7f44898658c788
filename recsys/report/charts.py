"""Charts as inline SVG. Their text stays text: it can be searched, and is never read as TeX."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

Rows = Sequence[Mapping[str, Any]]

COLOURS = ("#1f6f8b", "#b4bec6", "#e08a3c")
INK, FAINT = "#1d2730", "#5b6770"
WIDTH, LABEL, BAR, GAP = 250, 14, 9, 6  # in points
LONGEST_LABEL = 40
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "recsys",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "axes.edgecolor": COLOURS[1],
    "axes.labelcolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
}


def bars(
    rows: Rows,
    label: str | Callable[[Any], str],
    series: Sequence[str],
    shown: Callable[[float], str],
    longest: float | None = None,
) -> Markup:
    """For each row, its label above a bar for each column in `series`."""
    band = LABEL + BAR * len(series) + GAP
    longest = longest or max((row[name] or 0 for row in rows for name in series), default=0) or 1
    with _axes(band * max(len(rows), 1), (0, 0, 1, 1)) as axes:
        axes.set(xlim=(0, longest * 1.2), ylim=(band * max(len(rows), 1), 0))
        axes.set_axis_off()
        for top, row in zip(range(0, band * len(rows), band), rows, strict=True):
            text = row[label] if isinstance(label, str) else label(row)
            axes.text(0, top + LABEL - 3, _fitted(str(text)))
            for place, name in enumerate(series):
                middle, value = top + LABEL + BAR * (place + 0.5), max(row[name] or 0, 0)
                axes.barh(middle, value, BAR - 1.5, color=COLOURS[place])
                end = value + longest * 0.02
                axes.text(end, middle, shown(row[name]), size=8, color=FAINT, va="center_baseline")
        return _svg(axes)


def histogram(bins: Rows, series: Iterable[str]) -> Markup:
    """Side by side, the shares in each bin from `score_from` to `score_to`."""
    names = list(series)
    with _axes(140, (0.14, 0.22, 0.82, 0.74)) as axes:
        width = (bins[0]["score_to"] - bins[0]["score_from"]) * 0.9 / len(names)
        for place, name in enumerate(names):
            lefts = [row["score_from"] + place * width for row in bins]
            shares = [row[name] or 0 for row in bins]
            axes.bar(lefts, shares, width, align="edge", color=COLOURS[place])
        axes.set_xlim(left=min(0, bins[0]["score_from"]))
        axes.set_xlabel("score")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        return _svg(axes)


@contextmanager
def _axes(height: float, box: tuple[float, float, float, float]) -> Iterator[Axes]:
    # The user's own matplotlib settings could ask for TeX. The browser has the missing glyphs.
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield Figure(figsize=(WIDTH / 72, height / 72)).add_axes(box)


def _svg(axes: Axes) -> Markup:
    drawn = io.StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure = axes.get_figure(root=True)
    assert figure
    figure.savefig(drawn, format="svg", transparent=True, metadata=no_metadata)
    return Markup(drawn.getvalue()[drawn.getvalue().index("<svg") :])


def _fitted(label: str) -> str:
    label = " ".join("".join(c if c.isprintable() else " " for c in label).split())
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
