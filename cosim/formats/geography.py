"""From longitude and latitude to metres."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cosim.support.errors import InputError
from cosim.support.jit import Floats

_PLAUSIBLE_SPAN_DEG = 10


class Georeference(NamedTuple):
    """A map projection and an offset, which together turn degrees into the map's metres."""

    projection: str  # for PROJ
    offset_m: tuple[float, float]  # added after projecting


def local_georeference(longitudes: Floats, latitudes: Floats) -> Georeference:
    """Return a transverse Mercator projection centred on these points, given in degrees."""
    angles = np.radians(longitudes[:: len(longitudes) // 10_000 + 1])
    longitude = np.degrees(np.arctan2(np.sin(angles).mean(), np.cos(angles).mean()))
    centre = f"+lon_0={longitude:.4f} +lat_0={latitudes.mean():.4f}"
    return Georeference(f"+proj=tmerc {centre} +ellps=WGS84 +units=m", (0.0, 0.0))


def project(georeference: Georeference, x: Floats, y: Floats) -> None:
    """Turn longitudes `x` and latitudes `y` into metres, in place."""
    import pyproj

    try:
        pyproj.Proj(georeference.projection).transform(x, y, inplace=True)
    except pyproj.exceptions.ProjError:
        raise InputError(
            f"PROJ cannot use the map's projection, '{georeference.projection}'."
        ) from None
    x += georeference.offset_m[0]
    y += georeference.offset_m[1]


def to_degrees(crs: Any, x: Floats, y: Floats, path: Path) -> bool:
    """Turn positions in a named coordinate system into longitudes and latitudes, in place.

    Returns False for a local system with no place on the globe. They then become metres.
    """
    import pyproj

    try:
        system = pyproj.CRS.from_user_input(crs)
        if system.is_engineering:
            x *= system.axis_info[0].unit_conversion_factor
            y *= system.axis_info[0].unit_conversion_factor
            return False
        pyproj.Transformer.from_crs(system, 4326, always_xy=True).transform(x, y, inplace=True)
    except pyproj.exceptions.ProjError, ValueError, TypeError:
        raise InputError(f"{path}: its coordinate system {str(crs)[:60]!r} is unknown.") from None
    if not (np.isfinite(x).all() and (np.abs(y) <= 90).all()):
        raise InputError(f"{path}: has positions outside its coordinate system, {system.name}.")
    return True


def is_in_degrees(x: Floats, y: Floats, units: str | None, path: Path, prefix: str) -> bool:
    """Return whether `units` is "degrees", after checking it against the positions.

    Raises an InputError if degrees are out of range, or if no units are stated and the positions
    could be degrees.
    """
    x_reach, y_reach = max(-np.nanmin(x), np.nanmax(x)), max(-np.nanmin(y), np.nanmax(y))
    if units == "degrees" and (x_reach > 360 or y_reach > 90):
        raise InputError(
            f"{path}: longitudes up to {x_reach:g} and latitudes up to {y_reach:g} are no degrees. "
            f"If the columns are swapped, name them with --set {prefix}.x and .y; "
            f"if they are metres, pass --set {prefix}.units=metres."
        )
    if units is None and max(x_reach, y_reach) <= 180:
        located = (x != 0) | (y != 0)  # a GPS without a fix reports (0, 0)
        x, y = x[located], y[located]
        span = max(np.nanmax(x) - np.nanmin(x), np.nanmax(y) - np.nanmin(y)) if len(x) else np.inf
        if span < _PLAUSIBLE_SPAN_DEG and (x % 1).any() and (y % 1).any():
            raise InputError(
                f"{path}: positions such as ({x[0]:g}, {y[0]:g}) could be degrees or metres. "
                f"Say which with --set {prefix}.units=degrees or metres."
            )
    return units == "degrees"
