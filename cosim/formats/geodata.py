"""GeoJSON, GeoPackage, Shapefile and Parquet as tables, with their shapes as a column of WKT."""

import collections
import contextlib
import json
import sqlite3
import struct
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl
import shapely

from cosim.formats.opening import check_size, encoding_of, open_text
from cosim.formats.parquet import collect, damaged, read_metadata
from cosim.formats.sheets import Sheet, sheet_of
from cosim.formats.table_options import TableOptions
from cosim.support.errors import InputError
from cosim.support.files import parts_of

MAX_GEODATA_BYTES = 10**9
_BLOCK_ROWS = 250_000
_MOST_PROPERTIES = 200  # OpenStreetMap has thousands of rare ones
_DEGREES = "OGC:CRS84"


@contextlib.contextmanager
def _decoding(path: Path, *failures: type[Exception]) -> Iterator[None]:
    """Report content that is not as its format says, which the libraries meet in many ways."""
    usual = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except (*usual, shapely.errors.ShapelyError, *failures) as error:
        raise damaged(path, f"{type(error).__name__}: {str(error)[:100]}") from None


def _as_wkt(shapes: Any) -> pl.Series:
    texts = shapely.to_wkt(shapes, rounding_precision=-1, output_dimension=2)
    return pl.Series("geometry", list(texts), pl.String)


def _features(shapes: Sequence[Any], records: Sequence[Mapping[str, Any]], **more: Any) -> Sheet:
    def text(value: object) -> str | None:
        if isinstance(value, float):
            return str(value).removesuffix(".0")
        return None if value is None or isinstance(value, bytes) else str(value)

    counts = collections.Counter(key for record in records for key in record if key != "geometry")
    common = dict(counts.most_common(_MOST_PROPERTIES))
    columns = [
        pl.Series(key, [text(r.get(key)) for r in records], pl.String)
        for key in counts
        if key in common
    ]
    return sheet_of(pl.DataFrame([_as_wkt(shapes), *columns]), **more)


def read_geojson(path: Path, _: TableOptions) -> list[Sheet]:
    """Read a collection of features, one feature or one shape. They are in degrees by default."""
    with open_text(path, MAX_GEODATA_BYTES) as file, _decoding(path):
        whole = json.load(file)
        features = whole.get("features", [whole if "geometry" in whole else {"geometry": whole}])
        shapes = [
            each["geometry"] and shapely.geometry.shape(each["geometry"]) for each in features
        ]
        records = [
            {key: each[key] for key in each.keys() & {"id"}} | (each.get("properties") or {})
            for each in features
        ]
        # osm2geojson and others keep OpenStreetMap's tags one level down.
        records = [
            each | each["tags"] if isinstance(each.get("tags"), dict) else each for each in records
        ]
        if named := whole.get("crs"):
            crs = named["properties"].get("name") or f"EPSG:{named['properties']['code']}"
        else:  # people also write their own metres
            reaches = abs(shapely.get_coordinates(shapes)).max(axis=0, initial=0)
            crs = _DEGREES if (reaches <= (360, 90)).all() else ""
        return [_features(shapes, records, crs=crs)]


def read_geopackage(path: Path, _: TableOptions) -> list[Sheet]:
    """Read each layer of features. Views are left out, since they are programs."""
    check_size(path, path.stat().st_size, MAX_GEODATA_BYTES)
    if (journal := Path(f"{path}-wal")).is_file() and journal.stat().st_size:
        raise InputError(f"{path}: has unsaved changes. Close it in the program that has it open.")
    address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"  # which writes nothing beside it
    with (
        _decoding(path, sqlite3.Error),
        contextlib.closing(sqlite3.connect(address, uri=True)) as db,
    ):
        db.row_factory = sqlite3.Row
        stored = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE TABLE%'"
        tables = {name for (name,) in db.execute(stored)}

        def rows_of(table: str) -> list[dict[str, Any]]:
            quoted = table.replace('"', '""')
            return (
                list(map(dict, db.execute(f'SELECT * FROM "{quoted}"'))) if table in tables else []
            )

        systems = {each["srs_id"]: each["definition"] for each in rows_of("gpkg_spatial_ref_sys")}
        sheets = []
        for layer in rows_of("gpkg_geometry_columns"):
            records = rows_of(layer["table_name"])
            blobs = [record.pop(layer["column_name"]) for record in records]
            # Before the WKB stand eight bytes, and a box whose size the flags tell.
            wkb = [blob and blob[8 + (0, 32, 48, 48, 64)[blob[3] >> 1 & 7] :] for blob in blobs]
            crs = systems[layer["srs_id"]]
            crs = "" if layer["srs_id"] <= 0 or "undefined" in crs[:30].lower() else crs
            if records:
                sheets.append(
                    _features(shapely.from_wkb(wkb), records, crs=crs, title=layer["table_name"])
                )
        return sheets


def read_shapefile(path: Path, _: TableOptions) -> list[Sheet]:
    """Read a .shp file with the attributes in its .dbf and the coordinate system in its .prj."""
    import shapefile

    parts = {part.suffix.lower(): part for part in parts_of(path)}
    for part in parts.values():
        check_size(part, part.stat().st_size, MAX_GEODATA_BYTES)
    with (
        _decoding(path, shapefile.ShapefileException, struct.error),
        contextlib.ExitStack() as stack,
    ):
        files = {
            key[1:]: stack.enter_context(parts[key].open("rb"))
            for key in parts.keys() & {".shp", ".dbf"}
        }
        # Latin-1 passes the bytes through, so that their encoding can be told from all the text.
        reader = shapefile.Reader(**files, encoding="latin-1")
        shapes = [
            shapely.geometry.shape(each) if each.points else None for each in reader.iterShapes()
        ]
        rows = (
            list(reader.iterRecords(deleted_as_None=True)) if "dbf" in files else [{}] * len(shapes)
        )
        kept = [
            (shape, row and row.as_dict())
            for shape, row in zip(shapes, rows, strict=True)
            if row is not None
        ]
        content = json.dumps([row for _, row in kept], ensure_ascii=False, default=str).encode(
            "latin-1"
        )
        records = json.loads(content.decode(encoding_of(content, path), "replace"))
        crs = parts[".prj"].read_text("latin-1").strip() if ".prj" in parts else ""
        return [_features([shape for shape, _ in kept], records, crs=crs)]


def read_parquet(path: Path, _: TableOptions) -> list[Sheet]:
    """Read a Parquet table. GeoParquet names its column of shapes, and their coordinate system."""
    rows, crs, wkb_name = pl.scan_parquet(path, glob=False), None, None
    schema = collect(path, rows.head(0)).schema
    if described := read_metadata(path).get("geo"):
        with _decoding(path):
            name = json.loads(described)["primary_column"]
            crs = json.loads(described)["columns"][name].get("crs", _DEGREES) or ""
            wkb_name = name if schema[name] == pl.Binary else None

    def as_text(name: str, kind: pl.DataType) -> pl.Expr:
        if kind.is_nested():  # as a list in brackets, which may be a point or a line
            listed = pl.struct(a=name).struct.json_encode().str.slice(5).str.head(-1)
            return listed.str.replace_many(['{"x":', '"y":', "}"], ["[", "", "]"]).alias(name)
        if kind == pl.Binary and name != wkb_name:
            return pl.lit(None, pl.String).alias(name)
        return pl.nth(schema.names().index(name)).cast(
            pl.String if kind in (pl.Categorical, pl.Enum) else kind
        )

    def blocks() -> Iterator[pl.DataFrame]:
        start, texts = 0, rows.with_columns(as_text(*each) for each in schema.items())
        while len(block := collect(path, texts.slice(start, _BLOCK_ROWS))):
            if wkb_name:
                with _decoding(path):
                    block = block.with_columns(
                        _as_wkt(shapely.from_wkb(block[wkb_name].to_list())).alias(wkb_name)
                    )
            yield block
            start += len(block)

    return [Sheet(schema.names(), blocks, crs=crs)]
