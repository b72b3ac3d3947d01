"""Buildings and zones from a table with a column of polygons."""

import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import shapely

from cosim.formats.buildings import FARTHEST_M, Building, Footprints, height_m, is_building
from cosim.formats.columns import METRES_IN, plain
from cosim.formats.geography import to_degrees
from cosim.formats.positions import crs_of
from cosim.formats.table_options import TableOptions
from cosim.formats.tables import Table, read_sheets
from cosim.support.errors import InputError

MAX_POLYGONS = 5_000_000
_HEIGHT = (
    "(building|bldg|measured|roof|max|render|gebae?ude)?(height|hgt|hohe|hoehe|hauteur|altura)"
    "(in)?(?P<unit>.*)"
)
# A Shapefile cuts names to ten letters.
_TAGS = {
    "building": "building",
    "location": "location",
    "underground": "isundergr(ound)?",
    "building:levels": "(building|num|no|n)?(of)?(levels|floors|stor(ey|ie)s)|buildingl",
    "building:levels:underground": "buildinglevelsunderground",
    "building:height": "buildingh",
}


def read_polygon_table(path: Path, are_zones: bool) -> Footprints:
    """Read the polygons of a table as buildings, or else as zones, which all count."""
    table = _choose_table(path, "(?i)zone|fly|restrict" if are_zones else "(?i)build|house")
    parts, records = [], []
    for block in table.blocks():
        texts = table.cells(block, "shape").str.replace(r"(?i)^srid=\d+;", "")
        with warnings.catch_warnings(action="ignore"):
            shapes = shapely.from_wkt(texts.to_numpy(), on_invalid="fix")
        is_bad = pl.Series(shapely.is_missing(shapes)) & texts.is_not_null()
        table.refuse(block, "shape", is_bad, "which is not valid WKT")
        parts.append(shapes)
        records += _tags(table, block)
        if len(records) > MAX_POLYGONS:
            raise InputError(f"{path}: more than the limit of {MAX_POLYGONS:,} polygons.")
    pieces, rows = shapely.get_parts(np.concatenate(parts), return_index=True)
    polygons, within = shapely.get_parts(pieces, return_index=True)  # of collections
    is_area = (shapely.get_type_id(polygons) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(
        polygons
    )
    polygons, in_degrees = _placed(table, polygons[is_area])

    # A file in which some polygons have a building tag holds other things too.
    usual = {} if any("building" in tags for tags in records) else {"building": "yes"}
    buildings = []
    for polygon, row in zip(polygons, rows[within][is_area], strict=True):
        if are_zones or is_building(usual | records[row]):
            rings = [list(ring.coords)[:-1] for ring in shapely.get_rings(polygon)]
            if all(len(ring) > 2 for ring in rings):
                buildings.append(Building(rings, height_m(records[row])))
    return Footprints([], buildings) if in_degrees else Footprints(buildings, [])


def _choose_table(path: Path, wanted: str) -> Table:
    options = TableOptions()
    tables = [Table(path, sheet, options, "") for sheet in read_sheets(path, options)]
    for table in tables:  # which may have the x and y of each centre too
        table.roles["shape"] = [i for i in range(len(table.names)) if _has_polygons(table, i)][:1]
    tables = [table for table in tables if table.roles["shape"]]
    if not tables:
        raise InputError(f"{path}: holds no polygons, such as POLYGON ((0 0, 9 0, 0 9, 0 0)).")
    tables = [table for table in tables if re.search(wanted, table.sheet.title)] or tables
    if len(tables) > 1:
        titles = [table.sheet.title for table in tables]
        raise InputError(
            f"{path}: each of {titles} holds polygons. Save the one you want by itself."
        )
    return tables[0]


def _has_polygons(table: Table, index: int) -> bool:
    return table.sample[str(index)].cast(pl.String).str.contains(r"(?i)polygon[ zm]*\(").any()


def _tags(table: Table, block: pl.DataFrame) -> list[dict[str, str]]:
    """Each row's values under the names that OpenStreetMap gives them."""
    columns: dict[str, pl.Expr] = {}
    for index, name in enumerate(map(plain, table.names)):
        cells = pl.col(str(index)).cast(pl.String)
        columns |= {tag: cells for tag, pattern in _TAGS.items() if re.fullmatch(pattern, name)}
        if match := re.fullmatch(_HEIGHT, name):
            for unit, size_m in METRES_IN.items():
                if re.fullmatch(unit, match["unit"] or "m"):
                    in_metres = cells.str.replace(",", ".").cast(float, strict=False) * size_m
                    columns.setdefault("height", in_metres.cast(pl.String).fill_null(cells))
    rows = block.with_columns(**columns).select("line", *columns).iter_rows(named=True)
    return [{tag: row[tag] for tag in columns if row[tag] is not None} for row in rows]


def _placed(table: Table, polygons: Any) -> tuple[Any, bool]:
    """Return flat polygons in metres or in longitude and latitude, and whether it is the latter."""
    x, y = shapely.get_coordinates(polygons).T.copy()
    if not (len(x) and (np.abs([x, y]) < FARTHEST_M).all()):
        raise InputError(f"{table.path}: its polygons have no corners, or one that is no position.")
    if crs := crs_of(table):
        in_degrees = to_degrees(crs, x, y, table.path)
    else:  # nothing that matters is narrower than a metre
        in_degrees = np.median(shapely.length(polygons)) < 4 and np.abs([x, y]).max() <= 180
        x, y = (y, x) if in_degrees and np.abs(y).max() > 90 else (x, y)
    return shapely.set_coordinates(shapely.force_2d(polygons), np.c_[x, y]), bool(in_degrees)
