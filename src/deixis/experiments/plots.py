"""The report's pictures, as data URIs."""

import base64
import io
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from deixis.experiments.claims import Result

_MODELS = "pointer transformer lstm graph-words piecewise deep flat most-frequent nearest stepwise".split()  # noqa: SIM905


def _colour(model: str) -> str:
    return f"C{_MODELS.index(model)}" if model in _MODELS else "black"


def _uri(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()


def _panels(titles: Sequence[str], x_label: str, y_label: str) -> tuple[Figure, list[Any]]:
    columns = min(len(titles), 3)
    rows = -(-len(titles) // columns)
    figure = Figure(figsize=(3.3 * columns + 1.5, 2.6 * rows + 0.3), layout="constrained")
    panels = [figure.add_subplot(rows, columns, number + 1) for number in range(len(titles))]
    for panel, title in zip(panels, titles, strict=True):
        panel.set(title=title, xlabel=x_label, ylabel=y_label, ylim=(-0.03, 1.03))
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _with_legend(figure: Figure) -> str:
    lines = {line.get_label(): line for panel in figure.axes for line in panel.get_lines()}
    figure.legend(list(lines.values()), list(map(str, lines)), loc="outside right upper", frameon=False)
    return _uri(figure)


def _lines(series: dict[str, list[tuple[str, list[float], list[float]]]], x_label: str, y_label: str) -> str | None:
    if not series:
        return None
    figure, panels = _panels(list(series), x_label, y_label)
    for panel, lines in zip(panels, series.values(), strict=True):
        for model, xs, ys in lines:
            panel.plot(xs, ys, marker="o", markersize=3, label=model, color=_colour(model))
    return _with_legend(figure)


def _by_dataset(cells: Sequence[Result], part: str, x: str, y: str) -> dict[str, list[Any]]:
    series: dict[str, list[Any]] = {}
    for cell in cells:
        if (points := cell.get(part)) and cell["model"] != "exact":
            line = (cell["model"], [point[x] for point in points], [point[y] for point in points])
            series.setdefault(cell["dataset"], []).append(line)
    return series


def learning_curves(cells: Sequence[Result]) -> str | None:
    return _lines(_by_dataset(cells, "curve", "seconds", "score"), "seconds", "validation exact match")


def recall_by_depth(cells: Sequence[Result]) -> str | None:
    return _lines(_by_dataset(cells, "depths", "depth", "recall"), "rounds of reasoning", "recall")


def accuracy_by_size(cells: Sequence[Result]) -> str | None:
    series: dict[str, list[Any]] = {}
    for cell in cells:
        sized = {int(name.split()[1]): score for name, score in cell["probes"].items() if name.startswith("size ")}
        for title, key in (("exact match", "exact_match"), ("F1", "f1")) if sized and cell["model"] != "exact" else ():
            series.setdefault(title, []).append((cell["model"], list(sized), [s[key] for s in sized.values()]))
    return _lines(series, "axioms (trained on 40)", "score")


def pointer(picture: Result) -> str:
    columns, rows = picture["input"], picture["output"]
    figure = Figure(figsize=(2.2 + 0.15 * len(columns), 2.2 + 0.15 * len(rows)), layout="constrained")
    panel = figure.add_subplot()
    panel.imshow(picture["weights"], cmap="Blues", vmin=0, vmax=1)
    panel.set_xticks(range(len(columns)), columns, rotation=90, fontsize=7, parse_math=False)
    panel.set_yticks(range(len(rows)), rows, fontsize=7, parse_math=False)
    panel.set(xlabel="input", ylabel="output")
    return _uri(figure)
