"""One motion, one set of devices and one set of polygons, written in every format that is read.

The layouts are those of public data sets. GDAL writes the GIS formats, apart from our readers.
"""

import bz2
import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyproj
import shapely

ON_GLOBE = pyproj.Proj("+proj=tmerc +lon_0=116.3 +lat_0=39.9 +ellps=WGS84")
UTM = "EPSG:32650"
EPOCH_S = 1_615_795_200
STEP_S = 15
FOOT_M = 0.3048


class Fix(NamedTuple):
    """A position in metres and in degrees."""

    name: int
    time_s: int
    x: float
    y: float
    lon: float
    lat: float

    @property
    def clock(self) -> datetime:
        return datetime.fromtimestamp(EPOCH_S + self.time_s, UTC)


Tracks = list[list[Fix]]


def motion(vehicles: int = 3, steps: int = 9) -> Tracks:
    """Vehicle k drives east at 8 + 2k m/s, and the mean of all the positions is (0, 0)."""
    times_s = STEP_S * np.arange(steps)
    tracks = []
    for k in range(vehicles):
        x = (8 + 2 * (k % 10)) * (times_s - times_s.mean())
        y = np.full(steps, 40.0 * (k - (vehicles - 1) / 2))
        columns = (each.tolist() for each in (times_s, x, y, *ON_GLOBE(x, y, inverse=True)))
        tracks.append([Fix(k + 1, *row) for row in zip(*columns, strict=True)])
    return tracks


def _fixes(tracks: Tracks) -> Iterator[Fix]:
    return (fix for step in zip(*tracks, strict=True) for fix in step)


def _write(path: Path, *lines: str | Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    parts = ([part] if isinstance(part, str) else part for part in lines)
    path.write_text("".join(f"{line}\n" for part in parts for line in part), encoding="utf-8")


def _rows(header: str, spell: Callable[[Fix], str]) -> Callable[[Path, Tracks], None]:
    return lambda path, tracks: _write(path, header.splitlines(), map(spell, _fixes(tracks)))


def _file_each(
    name: str, header: str, spell: Callable[[Fix], str], order: int = 1
) -> Callable[[Path, Tracks], None]:
    def write(folder: Path, tracks: Tracks) -> None:
        _write(folder / "README.txt", "Recorded in 2021, by 3 cars")
        for track in tracks:
            lines = map(spell, track[::order])
            _write(folder / name.format(track[0].name), header.splitlines(), lines)

    return write


def _ngsim(f: Fix) -> list[object]:
    place = f"{f.x / FOOT_M:.3f}", f"{f.y / FOOT_M:.3f}"
    return [f.name, 10 * f.time_s, 9, 1000 * (EPOCH_S + f.time_s), *place, 6e6, 2e6, *[2] * 10]


def _fcd(path: Path, tracks: Tracks) -> None:
    steps = (
        f'<timestep time="{step[0].time_s}">'
        + "".join(f'<vehicle id="{f.name}" x="{f.x}" y="{f.y}"/>' for f in step)
        + "</timestep>"
        for step in zip(*tracks, strict=True)
    )
    _write(path, "<fcd-export>", steps, "</fcd-export>")


def _ns2(path: Path, tracks: Tracks) -> None:
    lines = []
    for track in tracks:
        node, speed_mps = f"$node_({track[0].name})", (track[1].x - track[0].x) / STEP_S
        lines += [f"{node} set X_ {track[0].x}", f"{node} set Y_ {track[0].y}"]
        moves = ((f.time_s - STEP_S, f"setdest {f.x} {f.y} {speed_mps}") for f in track[1:])
        lines += (f'$ns_ at {time_s} "{node} {move}"' for time_s, move in moves)
    _write(path, lines)


def _exported_ns2(path: Path, tracks: Tracks) -> None:
    from cosim.mobility.sumo.install import sumo_home

    _fcd(fcd := path.with_name("exported.xml"), tracks)
    fcd.write_text(fcd.read_text().replace('"/>', '" speed="10" type="a" angle="0"/>'))

    tool = sumo_home() / "tools" / "traceExporter.py"
    arguments = ["--fcd-input", str(fcd), "--ns2mobility-output", str(path)]
    subprocess.run([sys.executable, str(tool), *arguments], check=True, capture_output=True)


def _gpx(path: Path, tracks: Tracks) -> None:
    lines = ['<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">']
    lines += ["<metadata><name>Rides</name><time>2020-01-01T00:00:00Z</time></metadata>"]
    lines += ['<wpt lat="39" lon="116"><name>Home</name></wpt>']
    for track in tracks:
        lines += ["<trk><name>Morning Ride</name><trkseg>"]
        lines += (
            f'<trkpt lat="{f.lat}" lon="{f.lon}"><ele>5</ele><time>{f.clock:%FT%TZ}</time></trkpt>'
            for f in track
        )
        lines += ["</trkseg></trk>"]
    _write(path, lines, "</gpx>")


def _porto(path: Path, tracks: Tracks) -> None:
    header = "TRIP_ID,CALL_TYPE,ORIGIN_CALL,TAXI_ID,TIMESTAMP,MISSING_DATA,POLYLINE"
    lines = ((t[0].name, json.dumps([[f.lon, f.lat] for f in t])) for t in tracks)
    rows = (f'"{name}","C","","7","{EPOCH_S}","False","{line}"' for name, line in lines)
    _write(path, header, f'"0","C","","7","{EPOCH_S}","False","[]"', rows)


def _lines_with_times(path: Path, tracks: Tracks) -> None:
    features = [
        {
            "type": "Feature",
            "properties": {"name": track[0].name, "coordTimes": [f"{f.clock}" for f in track]},
            "geometry": {"type": "LineString", "coordinates": [[f.lon, f.lat, 5] for f in track]},
        }
        for track in tracks
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def write_workbook(path: Path, **sheets: Iterable[Iterable[object]]) -> None:
    """Write each sheet's rows from cell B2 on."""
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"default_date_format": "d/m/yy h:mm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 1, list(row))


def write_layer(path: Path, shapes_m: Any, crs: str, layer: str = "a", **columns: Any) -> None:
    """Write shapes, given in the metres of `ON_GLOBE`, in another coordinate system."""
    import pyogrio.raw

    move = pyproj.Transformer.from_crs(ON_GLOBE.crs, crs, always_xy=True).transform
    wkb = shapely.to_wkb(shapely.transform(shapes_m, move, interleaved=False))
    values = [
        np.array(each, object if isinstance(each[0], str) else None) for each in columns.values()
    ]
    if path.suffix == ".parquet":
        described = {"encoding": "WKB", "crs": pyproj.CRS(crs).to_json_dict()}
        geo = {"version": "1.1.0", "primary_column": "geom", "columns": {"geom": described}}
        rows = pl.DataFrame({**columns, "geom": list(wkb)})
        rows.write_parquet(path, metadata={"geo": json.dumps(geo)})
        return
    kind = shapely.from_wkb(wkb[0]).geom_type if path.suffix == ".shp" else "Unknown"
    pyogrio.raw.write(path, wkb, values, list(columns), layer=layer, crs=crs, geometry_type=kind)


def _trace_layer(crs: str) -> Callable[[Path, Tracks], None]:
    def write(path: Path, tracks: Tracks) -> None:
        names, times_s, x, y, *_ = zip(*_fixes(tracks), strict=True)
        write_layer(path, shapely.points(x, y), crs, bus=names, seconds=times_s)

    return write


_PLT = "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n0,2,255,My Track,0,0,2,84\n0"
_NGSIM = "Vehicle_ID,Frame_ID,Total_Frames,Global_Time,Local_X,Local_Y,Global_X,Global_Y"
TRACES: dict[str, Callable[[Path, Tracks], None]] = {
    "plain.csv": _rows("time,id,x,y", lambda f: f"{f.time_s},{f.name},{f.x},{f.y}"),
    "backwards.csv": lambda path, tracks: TRACES["plain.csv"](
        path, [t[::-1] for t in tracks[::-1]]
    ),
    "dates.csv": _rows(
        "Taxi;Recorded at;Lat;Lng", lambda f: f"{f.name};{f.clock:%d.%m.%Y %T};{f.lat};{f.lon}"
    ),
    "units.csv": _rows(
        "Time (min),Car,X [ft],y_km",
        lambda f: f"{f.time_s / 60},{f.name},{f.x / FOOT_M},{f.y / 1e3}",
    ),
    "ngsim.csv": _rows(_NGSIM, lambda f: ",".join(map(str, _ngsim(f)[:8]))),
    "ngsim.txt": _rows("", lambda f: "".join(f"{cell:>15}" for cell in _ngsim(f))),
    "01_tracks.csv": _rows(
        "recordingId,trackId,frame,xCenter,yCenter,xVelocity,yVelocity,lonVelocity,latVelocity",
        lambda f: f"1,{f.name},{25 * f.time_s},{f.x},{f.y},{8 + 2 * ((f.name - 1) % 10)},0,1,0",
    ),
    "rome.txt": _rows("", lambda f: f"{f.name};{f.clock:%F %T}.5+01;POINT({f.lat} {f.lon})"),
    "porto.csv": _porto,
    "t-drive": _file_each("{}.txt", "", lambda f: f"{f.name},{f.clock:%F %T},{f.lon},{f.lat}"),
    "cabs": _file_each("new_{}.txt", "", lambda f: f"{f.lat} {f.lon} 0 {EPOCH_S + f.time_s}", -1),
    "geolife": _file_each(
        "00{}/Trajectory/1.plt", _PLT, lambda f: f"{f.lat},{f.lon},0,92,44270.3,{f.clock:%F,%T}"
    ),
    "ozi": _file_each(
        "{}.plt", _PLT, lambda f: f"{f.lat},{f.lon},0,92,{44270 + f.time_s / 86400:.10f}"
    ),
    "rides.gpx": _gpx,
    "fcd.xml": _fcd,
    "moves.ns2": _ns2,
    "exported.tcl": _exported_ns2,
    "walk.movements": lambda path, tracks: _write(
        path, (" ".join(f"{f.time_s} {f.x} {f.y}" for f in track) for track in tracks)
    ),
    "3d.movements": lambda path, tracks: _write(
        path, "#3D", (" ".join(f"{f.time_s} {f.x} {f.y} 2" for f in track) for track in tracks)
    ),
    "log.xlsx": lambda path, tracks: write_workbook(
        path,
        log=[
            ["Time", "Plate", "X", "Y"],
            *([f.clock.replace(tzinfo=None), f.name, f.x, f.y] for f in _fixes(tracks)),
        ],
    ),
    "lines.json": _lines_with_times,
    "fixes.gpkg": _trace_layer(UTM),
    "fixes.shp": _trace_layer("EPSG:3857"),
    "fixes.parquet": _trace_layer(UTM),
}


def sites(count: int = 5) -> list[Fix]:
    """Devices whose mean position is (0, 0)."""
    points_m = np.random.default_rng(0).uniform(-150, 150, (count, 2)).round(1)
    x, y = (points_m - points_m.mean(axis=0)).T.round(2)
    columns = (each.tolist() for each in (x, y, *ON_GLOBE(x, y, inverse=True)))
    return [Fix(7001 + k, 0, *row) for k, row in enumerate(zip(*columns, strict=True))]


Sites = list[Fix]


def _list(header: str, spell: Callable[[Fix], str], end: str = "") -> Callable[[Path, Sites], None]:
    return lambda path, fixes: _write(path, header.format(len(fixes)), map(spell, fixes), end)


def _site_layer(crs: str) -> Callable[[Path, Sites], None]:
    def write(path: Path, fixes: Sites) -> None:
        names, _, x, y, *_ = zip(*fixes, strict=True)
        write_layer(path, shapely.points(x, y), crs, site_id=names, owner=["Süd"] * len(x))

    return write


def _in_minutes(degrees: float) -> float:
    return int(degrees) + degrees % 1 * 0.6


_TSPLIB = "NAME : a\nTYPE : TSP\nDIMENSION: {}\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION"
DEVICES: dict[str, Callable[[Path, Sites], None]] = {
    "plain.csv": _list("id,x,y", lambda f: f"{f.name},{f.x},{f.y}"),
    "motes.txt": _list("moteid x_location y_location", lambda f: f"{f.name}  {f.x} {f.y}"),
    "feet.csv": _list(
        "Node;East (ft);North (ft)", lambda f: f"{f.name};{f.x / FOOT_M};{f.y / FOOT_M}"
    ),
    "masts.csv": _list(
        "NAME,AREA_ID,MAST_ID,LATITUDE,LONGITUDE,BUILT",
        lambda f: f"Mast,4,{f.name},{f.lat},{f.lon},{2000 + f.name % 7}-03-01 10:00",
    ),
    "wkt.csv": _list("WKT,id", lambda f: f"POINT ({f.x} {f.y}),{f.name}"),
    "degrees.csv": _list("id,geom", lambda f: f"{f.name},POINT({f.lon} {f.lat})"),
    "postgis.csv": _list("id,geom", lambda f: f"{f.name},SRID=4326;POINT({f.lon} {f.lat})"),
    "flat.tsp": _list(_TSPLIB, lambda f: f" {f.name} {f.x:.5e} {f.y:.5e}", "EOF"),
    "geo.vrp": _list(
        _TSPLIB.replace("EUC_2D", "GEO"),
        lambda f: f"{f.name} {_in_minutes(f.lat)} {_in_minutes(f.lon)}",
        "DEMAND_SECTION\n1 0\nEOF",
    ),
    "places.gpx": _list(
        "<gpx>", lambda f: f'<wpt lon="{f.lon}" lat="{f.lat}"><name>{f.name}</name></wpt>', "</gpx>"
    ),
    "sites.xlsx": lambda path, fixes: write_workbook(
        path,
        notes=[["Surveyed in", 2021]],
        sites=[["Our sites"], [], ["ID", "X", "Y"], *([f.name, f.x, f.y] for f in fixes)],
    ),
    "sites.geojson": _site_layer("EPSG:4326"),
    "utm.geojson": _site_layer(UTM),
    "sites.gpkg": _site_layer("EPSG:4547"),  # whose first axis points north
    "sites.shp": _site_layer(UTM),
    "sites.parquet": _site_layer("EPSG:3857"),
}


def blocks(count: int = 2) -> list[Any]:
    """Squares of 40 m on a grid of 60 m, each with a courtyard of 10 m."""
    corners_m = 60 * np.c_[np.divmod(np.arange(count), 100)]
    whole = shapely.box(0, 0, 40, 40) - shapely.box(10, 10, 20, 20)
    return [shapely.transform(whole, corner_m.__add__) for corner_m in corners_m]


def _in_degrees(shapes_m: Any) -> Any:
    return shapely.transform(shapes_m, lambda x, y: ON_GLOBE(x, y, inverse=True), interleaved=False)


def _block_layer(crs: str, **columns: object) -> Callable[[Path, list[Any]], None]:
    return lambda path, shapes: write_layer(
        path, shapes, crs, "a", **{name: [value] * len(shapes) for name, value in columns.items()}
    )


def _osm(path: Path, shapes_m: list[Any]) -> None:
    nodes: list[str] = []
    ways: list[str] = []
    relations = []
    for shape in _in_degrees(shapes_m):
        for ring in shapely.get_rings(shape):
            ids = range(len(nodes) + 1, len(nodes) + len(ring.coords))
            places = zip(ids, ring.coords, strict=False)
            nodes += (f'<node id="{n}" lon="{x:.7f}" lat="{y:.7f}"/>' for n, (x, y) in places)
            references = "".join(f'<nd ref="{n}"/>' for n in [*ids, ids[0]])
            ways.append(f'<way id="{len(ways) + 1}">{references}</way>')
        relations.append(
            f'<relation id="{len(ways)}"><member type="way" ref="{len(ways) - 1}" role="outer"/>'
            f'<member type="way" ref="{len(ways)}" role="inner"/><tag k="building" v="yes"/>'
            '<tag k="type" v="multipolygon"/><tag k="height" v="30"/></relation>'
        )
    _write(path.with_name("plain.osm"), '<osm version="0.6">', nodes, ways, relations, "</osm>")
    repack_osm(path.with_name("plain.osm"), path)


def repack_osm(source: Path, path: Path) -> None:
    """Write an XML extract as PBF or bz2, as the name of `path` says."""
    import osmium

    if path.suffix == ".bz2":
        path.write_bytes(bz2.compress(source.read_bytes()))
        return
    with osmium.SimpleWriter(path, header=osmium.FileProcessor(source).header) as writer:
        osmium.apply(source, writer)


POLYGONS: dict[str, Callable[[Path, list[Any]], None]] = {
    "blocks.geojson": _block_layer("EPSG:4326", building="yes", height="30 m"),
    "blocks.gpkg": _block_layer(UTM, Height_ft=30 / FOOT_M),
    "blocks.shp": _block_layer("EPSG:3857", floors=10),
    "blocks.parquet": _block_layer(UTM, height=30.0),
    "blocks.csv": lambda path, shapes: _write(
        path, "lon;lat;Outline;HEIGHT", (f"116;39;{each.wkt};30,0" for each in _in_degrees(shapes))
    ),
    "blocks.xlsx": lambda path, shapes: write_workbook(
        path, a=[["WKT", "storeys"], *([each.wkt, 10] for each in _in_degrees(shapes))]
    ),
    "blocks.osm.pbf": _osm,
    "blocks.osm.bz2": _osm,
}
