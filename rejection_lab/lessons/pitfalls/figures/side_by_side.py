"""Two samplers in two columns of one figure, so that they stay side by side on a phone."""

from collections.abc import Sequence

from rejection_lab.figures.colours import ACCEPT, WRONG
from rejection_lab.figures.sketch import label, on_panel
from rejection_lab.figures.style import Figure, figure

_COLUMNS = ([0, 0.46], [0.54, 1])
_POINT_SIZE = 3.5
_ROWS = ([0.55, 0.92], [0, 0.37])


def side_by_side(rows: Sequence[Sequence[Figure]], titles: Sequence[str]) -> Figure:
    """Two rows of two figures: the right sampler on the left.

    A row shares its y range, and a name enters the legend once.
    """
    whole, named = figure([], {}, {}, hovermode=False), set()
    for index, part in enumerate(part for row in rows for part in row):
        (row, column), suffix = divmod(index, 2), str(index + 1) if index else ""
        for trace in on_panel(part["data"], index + 1):
            if trace["name"] in named:
                trace["showlegend"] = False
            if trace.get("mode") == "markers":
                trace["marker"] = trace["marker"] | {"size": _POINT_SIZE}
            named.add(trace["name"])
            whole["data"].append(trace)
        x, y = part["layout"]["xaxis"], part["layout"]["yaxis"]
        across = {"domain": _COLUMNS[column], "anchor": f"y{suffix}", "tickangle": 0}
        up = {"domain": _ROWS[row], "anchor": f"x{suffix}", "showticklabels": not column}
        up["range"] = max(one["layout"]["yaxis"]["range"] for one in rows[row])
        if column:
            up["title"] = {}
        square = {"scaleanchor": f"x{suffix}"} if "scaleanchor" in y else {}
        whole["layout"] |= {f"xaxis{suffix}": x | across, f"yaxis{suffix}": y | up | square}
    whole["layout"]["annotations"] = [
        label(sum(span) / 2, 0.99, f"<b>{title}</b>", colour, xref="paper", yref="paper")
        | {"xanchor": "center"}
        for span, title, colour in zip(_COLUMNS, titles, (ACCEPT, WRONG), strict=True)
    ]
    return whole
