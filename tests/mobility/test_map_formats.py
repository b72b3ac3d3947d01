"""One map in each form of OpenStreetMap, after polyconvert, and as OpenDRIVE."""

import functools
import gzip
import operator
import re
import subprocess

import numpy as np
import pytest
import shapely

from benchmarks.sample_files import repack_osm
from cosim.formats.buildings import read_polygons
from cosim.formats.geography import project
from cosim.formats.network import read_network
from cosim.mobility.buildings import read_footprints
from cosim.mobility.sumo.converting import network_from_osm
from cosim.mobility.sumo.install import binary, child_environment, sumo_home
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import make, way

PLACES = {n: f"lon='11.00{n % 10}' lat='49.00{n // 10}'" for n in range(1, 100)}
BOUNDS = "<bounds minlon='11' minlat='49' maxlon='11.009' maxlat='49.0035'/>"
WAYS = {
    1: ([1, 9, 39], {"highway": "primary"}),
    2: ([91, 99], {"highway": "primary"}),  # beyond the bounds
    3: ([11, 14, 44, 41, 11], {}),
    4: ([22, 23, 33, 32, 22], {}),
    5: ([15, 16, 26, 15], {"building": "no"}),
    6: ([17, 18, 28, 17], {"building": "yes", "location": "underground"}),
    7: ([35, 36, 46, 35], {"building": "yes"}),
}
MEMBERS = "<member type='way' ref='3' role='outer'/><member type='way' ref='4' role='inner'/>"
TAGS = "<tag k='type' v='multipolygon'/><tag k='building' v='yes'/>"
NODES = "".join(f"<node id='{n}' {place}/>" for n, place in PLACES.items())
ALL_WAYS = "".join(way(name, nodes, **tags) for name, (nodes, tags) in WAYS.items())
RELATION = f"<relation id='9'>{MEMBERS}{TAGS}</relation>"


def with_geometry():
    """As from `out geom`: no nodes, and the members of a relation only within it."""
    ways = "".join(way(name, nodes, **tags) for name, (nodes, tags) in WAYS.items() if tags)
    ways = re.sub(r"<nd ref='(\d+)'", lambda match: f"{match[0]} {PLACES[int(match[1])]}", ways)
    members = re.sub(
        r"(ref='(\d)' role='\w+')/>",
        lambda m: f"{m[1]}>{''.join(f'<nd {PLACES[n]}/>' for n in WAYS[int(m[2])][0])}</member>",
        MEMBERS,
    )
    own_bounds = BOUNDS.replace("11.009", "11.001")
    return f"{ways}<relation id='9'>{own_bounds}{members}{TAGS}</relation>"


FORMS = {
    "overpass.osm": RELATION + ALL_WAYS + NODES + way(1, WAYS[1][0]),
    "geom.osm": with_geometry(),
}


def write(path, content):
    path.write_text(f"<osm version='0.6'>{BOUNDS}{content}</osm>")
    return path


@pytest.fixture
def plain(tmp_path):
    return write(tmp_path / "plain.osm", NODES + ALL_WAYS + RELATION)


def outlines(footprints):
    buildings = [*footprints.in_degrees, *footprints.in_metres]
    return sorted(
        (functools.reduce(operator.xor, map(shapely.Polygon, b.rings)) for b in buildings),
        key=shapely.area,
    )


@pytest.mark.parametrize("name", [*FORMS, "a.osm.pbf", "a.osm.bz2"])
def test_each_form_of_an_extract_gives_the_same_roads_and_buildings(plain, name):
    path = plain.with_name(name)
    write(path, FORMS[name]) if name in FORMS else repack_osm(plain, path)
    network, expected = (read_network(network_from_osm(each, False)) for each in (path, plain))
    assert network.roads == expected.roads
    assert sum(network.lengths_m.values()) == pytest.approx(2 * (585 + 334), rel=0.01)
    areas = [1e6 * each.area for each in outlines(read_footprints(path, ()))]
    assert areas == pytest.approx([0.5, 8])


@pytest.mark.parametrize(
    ("options", "triangles"),
    [
        (["--all-attributes"], 1),
        (["--all-attributes", "--osm.keep-full-type", "--osm.merge-relations", "1"], 1),
        (["--osm.keep-full-type"], 2),  # nothing says any more which is underground
        ([], 3),
    ],
)
def test_after_polyconvert_a_courtyard_is_open(plain, options, triangles):
    out, types = plain.with_name("a.poly.xml"), sumo_home() / "data/typemap/osmPolyconvert.typ.xml"
    files = ["--osm-files", plain, "-n", network_from_osm(plain, False), "--type-file", types]
    command = [binary("polyconvert"), *files, "-o", out, *options]
    subprocess.run(command, check=True, capture_output=True, env=child_environment())
    areas = [each.area / (73.2 * 111.2) for each in outlines(read_polygons(out, ["building*"]))]
    assert areas == pytest.approx([0.5] * triangles + [8], rel=0.01)
    assert len(read_polygons(out, None).in_metres) == 5


def test_a_tower_within_a_lower_building_is_no_courtyard(tmp_path):
    (tmp_path / "a.poly.xml").write_text(
        '<additional><location/><poly id="a" type="building" shape="0,0 90,0 90,90 0,90"/>'
        '<poly id="b" type="building" shape="9,9 20,9 20,20"><param key="height" value="80"/>'
        "</poly></additional>"
    )
    buildings = read_polygons(tmp_path / "a.poly.xml", ["building"]).in_metres
    assert [(len(each.rings), each.height_m) for each in buildings] == [(1, None), (1, 80)]


def test_an_opendrive_map_has_the_roads_that_were_exported(tmp_path):
    source, path = BUILTIN_FOLDER / "highway" / "highway.net.xml", tmp_path / "a,b.xodr.gz"
    command = [binary("netconvert"), "-s", source, "--opendrive-output", tmp_path / "a.xodr"]
    subprocess.run(command, check=True, capture_output=True, env=child_environment())
    path.write_bytes(gzip.compress((tmp_path / "a.xodr").read_bytes()))
    with make(path, duration_s=5) as env:
        env.reset(seed=0)
        assert any(env.simulation.nodes.traffic.tracked_ids(0))
        roads_m = np.concatenate(env.simulation.nodes.roads())
    expected_m = np.concatenate(read_network(source).roads)
    assert np.ptp(roads_m, axis=0) == pytest.approx(np.ptp(expected_m, axis=0), abs=1)


def test_a_maps_projection_needs_no_file_of_heights(tmp_path):
    projection = "+proj=tmerc +lat_0=50 +lon_0=8 +datum=WGS84 +geoidgrids=heights.gtx +vunits=m"
    path = tmp_path / "a.net.xml"
    path.write_text(f"<net><location netOffset='30,40' projParameter='{projection}'/></net>")
    x, y = np.array([8.0]), np.array([50.0])
    project(read_network(path).georeference, x, y)
    assert [*x, *y] == pytest.approx([30, 40])
