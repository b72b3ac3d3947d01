"""The same motion, devices and polygons in every format give the same results."""

import functools
import re
import shutil

import numpy as np
import polars as pl
import pytest
import shapely

import cosim
from benchmarks.sample_files import DEVICES, POLYGONS, TRACES, blocks, motion, sites
from cosim.mobility.resolving import resolve
from helpers import make, rollout

PLACE = {"area_m": [-800, -800, 800, 800], "uav.start_m": [-100, -100], "duration_s": 60}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    @functools.cache
    def write(kind, name):
        path = tmp_path_factory.mktemp(kind) / name
        writers, content = {
            "trace": (TRACES, motion),
            "devices": (DEVICES, sites),
            "polygons": (POLYGONS, blocks),
        }[kind]
        writers[name](path, content())
        return path

    return write


def check_is_the_motion(source, out):
    rows = pl.read_parquet(cosim.import_trace(source, out, overwrite=True))
    expected = [(t, (8 + 2 * k) * (t - 60), 40 * (k - 1)) for t in range(121) for k in range(3)]
    found = rows.select("time_s", "x_m", "y_m").to_numpy()
    assert found == pytest.approx(np.array(expected), abs=0.005)
    assert rows["id"].n_unique() == 3


def check_are_the_sites(source):
    devices = resolve(cosim.load_scenario(source)).devices
    assert devices.ids == ("7001", "7002", "7003", "7004", "7005")
    expected = np.array([(site.x, site.y) for site in sites()])
    assert np.array(devices.positions_m) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", TRACES)
def test_one_motion_gives_one_flight(written, tmp_path, name):
    check_is_the_motion(written("trace", name), tmp_path / "t.parquet")
    plain, other = (
        rollout(make(written("trace", each), **PLACE, traffic__tracked=2), 3)
        for each in ("plain.csv", name)
    )
    assert other == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize("name", DEVICES)
def test_one_set_of_devices_gives_one_field(written, name):
    check_are_the_sites(written("devices", name))
    plain, other = (
        rollout(make(written("devices", each), **PLACE), 3) for each in ("plain.csv", name)
    )
    assert other == pytest.approx(plain, abs=1e-3)


def around_devices(scenario, rings):
    """The area within these rings, in the metres in which the devices were laid out."""
    shift_m = np.subtract(scenario.devices.positions_m[0], sites()[0][2:4])
    return functools.reduce(
        shapely.symmetric_difference, (shapely.Polygon(r - shift_m) for r in rings)
    )


@pytest.mark.parametrize("name", POLYGONS)
def test_buildings_keep_their_place_height_and_courtyard(written, name):
    source = written("devices", "sites.shp")
    simulation = make(source, buildings__file=written("polygons", name)).simulation
    assert [each.height_m for each in simulation.buildings] == pytest.approx([30, 30])
    for building, expected in zip(simulation.buildings, blocks(), strict=True):
        assert (around_devices(simulation.scenario, building.rings) ^ expected).area < 2


@pytest.mark.parametrize("name", [name for name in POLYGONS if ".osm" not in name])
def test_zones_keep_their_place_and_holes(written, name):
    overrides = {"no_fly": written("polygons", name)}
    scenario = resolve(cosim.load_scenario(written("devices", "sites.gpkg"), overrides))
    assert (around_devices(scenario, scenario.zones) ^ shapely.union_all(blocks())).area < 4


def separated_by(mark):
    """Replace the separator, which is the first of these that the last line has outside quotes."""

    def change(text):
        last = re.sub(r'"[^"]*"', "", text.strip().splitlines()[-1])
        old = next(each for each in (";", ",", " +") if re.search(each, last.replace("6;P", "")))
        return re.sub(f'("[^"]*")|(?m:^ +)|({old})', lambda m: m[1] or mark * bool(m[2]), text)

    return change


SAVED_OTHERWISE = {
    "capitals": str.upper,
    "small letters": str.lower,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "a title": lambda text: "Survey of 15 March 2021, north part\n\n" + text,
    "comments": lambda text: f"# the x and y of each\n{text}# end\n",
    "tabs": separated_by("\t"),
    "semicolons": separated_by(";"),
    "commas": separated_by(", "),
    "decimal commas": lambda text: re.sub(r"(?<!\.\d\d)\.(?!\d\d\.)", ",", separated_by(";")(text)),
    "other dates": lambda text: re.sub(r"2021-03-15", "3/15/2021", text),
}
# These formats have a syntax of their own, or shapes with spaces and commas within.
FIXED_SYNTAX = r"\.(xml|gpx|ns2|tcl|json|geojson|xlsx|gpkg|shp|parquet)$"
CANNOT_BE = {
    "decimal commas": r"\.tsp|\.vrp|rome|porto|wkt|degrees|postgis",
    "semicolons": r"postgis|\.tsp|\.vrp",
    "commas": r"\.tsp|\.vrp",
    "tabs": r"\.tsp|\.vrp",
}


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (kind, name)
        for kind, names in [("trace", TRACES), ("devices", DEVICES)]
        for name in names
        if not re.search(FIXED_SYNTAX, name)
    ],
)
def test_a_text_file_saved_in_another_way_gives_the_same(written, tmp_path, subtests, kind, name):
    original = written(kind, name)
    for way, change in SAVED_OTHERWISE.items():
        if re.search(CANNOT_BE.get(way, "^$"), name):
            continue
        copy = shutil.copytree(original.parent, tmp_path / way) / name
        for file in filter(lambda path: path.is_file(), [copy, *copy.rglob("*")]):
            file.write_text(change(file.read_text()), newline="")
        with subtests.test(way):
            if kind == "trace":
                check_is_the_motion(copy, tmp_path / "t.parquet")
            else:
                check_are_the_sites(copy)
