"""Figures 3 and 4 of Sarwar et al. (2002), from an evaluation's results."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pyarrow as pa
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

PANELS = {
    "mae": ("Quality of prediction", "Mean absolute error"),
    "per_second": ("Throughput", "Predictions a second"),
}
COLOURS = {"damped": "#0072b2", "pearson": "#d55e00"}
LINES = {"clustered": "o-", "classical": "s--"}


def draw(results: pa.Table, path: Path, kind: str) -> None:
    series: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for row in results.sort_by("clusters").to_pylist():
        series[row["method"], row["neighbourhood"]].append(row)
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    for axes, (measure, (title, label)) in zip(figure.subplots(1, 2), PANELS.items(), strict=True):
        for (method, neighbourhood), rows in series.items():
            axes.plot(
                [row["clusters"] for row in rows],
                [row[measure] for row in rows],
                LINES[neighbourhood],
                color=COLOURS[method],
                label=f"{method}, {neighbourhood}",
            )
        axes.set(title=title, xlabel="Clusters", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.savefig(path, format=kind, dpi=150)
