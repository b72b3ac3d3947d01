"""Buildings as walls and roofs in a grid, and the walk along a line through that grid."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.formats.buildings import Building
from cosim.physics.segments import Spot
from cosim.support.jit import Floats, Record, Records, inlined, record

_CELL_M = 48.0  # about the fastest on both a real town and the built-in city
_MOST_CELLS = 4_000_000

_CELL = record(
    first_wall=np.int32,  # its walls end where those of the next cell begin, and so do its roofs
    first_roof=np.int32,
    clearance=np.int32,  # in cells, to the nearest one with a wall
)
_WALL = record(x=float, y=float, end_x=float, end_y=float, height_m=float)
_ROOF = record(left=float, bottom=float, right=float, top=float, first_side=int, end_side=int)


class Skyline(NamedTuple):
    """The walls and roofs of all buildings, indexed by a square grid for line-of-sight tests.

    Positions are in cells from the grid's corner, which keeps large map coordinates precise.
    """

    corner_m: tuple[float, float]
    cells_per_m: float
    columns: int
    rows: int
    tallest_m: float
    cells: Records  # [row × columns + column], and one more
    walls: Records  # cell by cell
    roofs: Records  # cell by cell: a building's bounds, and its walls among `sides`
    sides: Records  # the walls, building by building


def make_skyline(
    buildings: Sequence[Building], default_height_m: float, reach_m: float = 0
) -> Skyline:
    """Index buildings, in metres, in a grid. Those without a height get `default_height_m`.

    A cell lists the walls that come within `reach_m` of it.
    """
    from scipy.ndimage import distance_transform_cdt  # slow to import

    rings = [np.array(ring) for building in buildings for ring in building.rings]
    starts_m = np.concatenate(rings)
    ends_m = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    size_m = np.ptp(starts_m, axis=0)
    cell_m = max(_CELL_M, math.sqrt(size_m.prod() / _MOST_CELLS), size_m.sum() / _MOST_CELLS)
    corner_m = starts_m.min(axis=0) - cell_m / 2 - reach_m
    starts, ends = (starts_m - corner_m) / cell_m, (ends_m - corner_m) / cell_m
    reach = reach_m / cell_m
    columns, rows = (int(side + reach) + 1 for side in starts.max(axis=0))

    counts = np.array([sum(map(len, building.rings)) for building in buildings])
    heights_m = [building.height_m or default_height_m for building in buildings]
    sides = _records(_WALL, *starts.T, *ends.T, np.repeat(heights_m, counts))
    firsts = np.cumsum(counts) - counts
    lowest, highest = np.minimum.reduceat(starts, firsts), np.maximum.reduceat(starts, firsts)
    roofs = _records(_ROOF, *lowest.T, *highest.T, firsts, firsts + counts)

    shape = rows, columns
    first_walls, walls = _by_cell(
        np.minimum(starts, ends) - reach, np.maximum(starts, ends) + reach, shape
    )
    first_roofs, roofed = _by_cell(lowest, highest, shape)
    clearances = distance_transform_cdt(np.diff(first_walls).reshape(shape) == 0)
    cells = _records(_CELL, first_walls, first_roofs, np.append(clearances, 0))
    corner = float(corner_m[0]), float(corner_m[1])
    tallest_m = float(max(heights_m))
    return Skyline(
        corner, 1 / cell_m, columns, rows, tallest_m, cells, sides[walls], roofs[roofed], sides
    )


def _records(dtype: np.dtype[np.void], *fields: NDArray[Any]) -> Records:
    return np.array(np.rec.fromarrays(fields, dtype), dtype)


def _by_cell(
    lowest: Floats, highest: Floats, shape: tuple[int, int]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The boxes that touch each cell: where each cell's list starts, and all the lists in one."""
    first = (lowest - 1e-6).astype(int)
    widths, depths = ((highest + 1e-6).astype(int) - first + 1).T
    counts = widths * depths
    boxes = np.repeat(np.arange(len(counts)), counts)
    rows, columns = np.divmod(
        np.arange(len(boxes)) - (counts.cumsum() - counts)[boxes], widths[boxes]
    )
    cells = (first[boxes, 1] + rows) * shape[1] + first[boxes, 0] + columns
    starts = np.bincount(cells + 1, minlength=math.prod(shape) + 1).cumsum()
    return starts, boxes[np.argsort(cells, kind="stable")]


@inlined
def in_cells(skyline: Skyline, x_m: float, y_m: float) -> Spot:
    """Return a point in the grid's own coordinates."""
    (left_m, bottom_m), per_m = skyline.corner_m, skyline.cells_per_m
    return (x_m - left_m) * per_m, (y_m - bottom_m) * per_m


class Walk(NamedTuple):
    """A straight line in the grid's coordinates. A share is a fraction of its length."""

    x: float
    y: float
    east: float
    north: float
    per_east: float
    per_north: float
    first_share: float  # the part that lies over the grid
    last_share: float


@inlined
def walk_between(skyline: Skyline, start_m: Spot, end_m: Spot) -> Walk:
    """Return the line between two points, for `walls_at`."""
    x, y = in_cells(skyline, start_m[0], start_m[1])
    # Never 0, so that the walk needs no special case for a line along an axis.
    east = (end_m[0] - start_m[0]) * skyline.cells_per_m or 1e-12
    north = (end_m[1] - start_m[1]) * skyline.cells_per_m or 1e-12
    per_east, per_north = 1 / east, 1 / north
    left, right = -x * per_east, (skyline.columns - x) * per_east
    bottom, top = -y * per_north, (skyline.rows - y) * per_north
    first_share = max(min(left, right), min(bottom, top), 0.0)
    last_share = min(max(left, right), max(bottom, top), 1.0)
    return Walk(x, y, east, north, per_east, per_north, first_share, last_share)


@inlined
def walls_at(skyline: Skyline, walk: Walk, share: float) -> tuple[int, int, float]:
    """Return the range of `walls` in the cell at this share, and the share to go on with."""
    column = min(max(int(walk.x + share * walk.east), 0), skyline.columns - 1)
    row = min(max(int(walk.y + share * walk.north), 0), skyline.rows - 1)
    at = row * skyline.columns + column
    cell, following = skyline.cells[np.uint32(at)], skyline.cells[np.uint32(at + 1)]
    # Skip to the edge of the square around this cell that holds no other walls.
    half_width = max(cell.clearance, 1) - 0.5
    to_side = (column + 0.5 + math.copysign(half_width, walk.east) - walk.x) * walk.per_east
    to_end = (row + 0.5 + math.copysign(half_width, walk.north) - walk.y) * walk.per_north
    nudge = 1e-7 * min(abs(walk.per_east), abs(walk.per_north), 1.0)
    return cell.first_wall, following.first_wall, max(min(to_side, to_end), share) + nudge


@inlined
def crossing(walk: Walk, wall: Record) -> tuple[bool, float]:
    """Return whether the line, carried on beyond its end, crosses a wall, and at which share.

    Walls that share a corner compute the same side for it, so no line slips between them.
    """
    start_x, start_y = wall.x - walk.x, wall.y - walk.y
    end_x, end_y = wall.end_x - walk.x, wall.end_y - walk.y
    start_side = start_x * walk.north - start_y * walk.east
    end_side = end_x * walk.north - end_y * walk.east
    share = (start_x * end_y - start_y * end_x) / (start_side - end_side)
    return (start_side * end_side <= 0) & (share >= 0), share


@inlined
def roof_m(skyline: Skyline, x_m: float, y_m: float) -> float:
    """Return the height of the tallest building at a point, or 0. A courtyard is outside.

    A point is inside an outline if a ray from it crosses an odd number of walls.
    """
    x, y = in_cells(skyline, x_m, y_m)
    if not (0 <= x < skyline.columns and 0 <= y < skyline.rows):
        return 0.0
    at, height_m = int(y) * skyline.columns + int(x), 0.0
    for index in range(skyline.cells[at].first_roof, skyline.cells[at + 1].first_roof):
        roof, is_inside = skyline.roofs[index], False
        if min(x - roof.left, roof.right - x, y - roof.bottom, roof.top - y) >= 0:
            for side in skyline.sides[roof.first_side : roof.end_side]:
                if (side.y > y) != (side.end_y > y):
                    share = (y - side.y) / (side.end_y - side.y)
                    is_inside ^= x < side.x + share * (side.end_x - side.x)
        if is_inside:
            height_m = max(height_m, skyline.sides[roof.first_side].height_m)
    return height_m
