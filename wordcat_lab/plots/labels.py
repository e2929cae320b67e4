"""Labels that keep clear of each other."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from wordcat_lab.plots.base import finish, label

_CORNERS = [(1, 1), (-1, 1), (1, -1), (-1, -1)]


def name_points(ax: Axes, names: list[str], points: np.ndarray) -> Figure:
    """Finish a plot with names beside points. A name that earlier ones leave no room for goes."""
    notes = [
        ax.annotate(label(name), point, (0, 0), textcoords="offset points", fontsize=8.5)
        for name, point in zip(names, points.tolist(), strict=True)
    ]
    figure = laid_out(ax, list(notes))
    legend = ax.get_legend()
    taken: list[Bbox] = [legend.get_window_extent()] if legend else []
    for note in notes:
        for right, up in _CORNERS:
            note.xyann = (4 * right, 2 * up)
            note.set(ha="left" if right > 0 else "right", va="bottom" if up > 0 else "top")
            box = note.get_window_extent()
            if not box.count_overlaps(taken) and ax.bbox.count_contains(box.corners()) == 4:
                taken.append(box)
                note.set_path_effects([withStroke(linewidth=2, foreground="white")])
                break
        else:
            note.remove()
    return figure


def laid_out(ax: Axes, texts: list[Text]) -> Figure:
    """Finish the plot and fix the size of its axes, so that these texts can be measured."""
    for text in texts:
        text.set_in_layout(False)
    figure = finish(ax)
    ax.autoscale_view()
    if (engine := figure.get_layout_engine()) is not None:
        engine.execute(figure)
    return figure


def apart(centres: np.ndarray, sizes: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Boxes' centres, nudged until none overlap, between (0, 0) and `room` if they fit."""
    centres = centres + 1e-3 * np.arange(len(centres))[:, None]  # twins must part somehow
    reach = (sizes[:, None] + sizes) / 2
    for _ in range(400):
        centres = centres.clip(sizes / 2, room - sizes / 2)
        gaps = centres[:, None] - centres
        depth = reach - abs(gaps)
        clash = (depth > 0).all(axis=2) & ~np.eye(len(centres), dtype=bool)
        if not clash.any():
            break
        sideways = depth[..., 0] < depth[..., 1]
        along = np.stack([clash & sideways, clash & ~sideways], axis=2)
        centres = centres + (np.sign(gaps) * (0.4 * depth + 0.3) * along).sum(axis=1)
    return centres
