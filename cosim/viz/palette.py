"""One set of colours for the page, the frames and the figures."""

import numpy as np

from cosim.support.jit import Floats

BACKGROUND, ROAD, UAV, LINK = "#fafaf7", "#c9ccd1", "#1d2733", "#2a9d8f"
BUILDING, ZONE, CHARGER = "#e0d5c5", "#f3c9c5", "#7a4fb5"
SERIES = [
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#555555",
    "#882255",
    "#999933",
]
URGENCY = [(44, 123, 182), (240, 180, 40), (200, 30, 40)]  # from fresh or empty to stale or full


def urgency_colours(levels: Floats) -> list[tuple[int, int, int]]:
    """Map urgency levels [node] to RGB colours, from blue at 0 through yellow to red at 1."""
    stops = np.linspace(0, 1, len(URGENCY))
    channels = [np.interp(levels, stops, channel) for channel in np.transpose(URGENCY)]
    red, green, blue = np.array(channels, int).tolist()
    return list(zip(red, green, blue, strict=True))
