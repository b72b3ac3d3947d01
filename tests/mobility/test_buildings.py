import gzip
import json
import math
import shutil

import numpy as np
import polars as pl
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cosim
from benchmarks.sight_oracle import blocked_by_cosim, blocked_by_shapely, random_links
from cosim.formats.buildings import Building, read_polygons
from cosim.mobility.buildings import buildings_to_record, read_footprints
from cosim.mobility.sumo.preparation import config_as_given, network_of
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import PAPER, make, osm, way, write_config

CITY_BLOCKS = BUILTIN_FOLDER / "city" / "city.poly.xml"
WALL = '<poly id="a" type="building" shape="40,-50 60,-50 60,50 40,50" {}/>'


def polygons(folder, *elements, name="b.poly.xml"):
    (folder / name).write_text("<additional>\n" + "\n".join(elements) + "\n</additional>")
    return folder / name


def over_a_wall(path, **overrides):
    """From 50 m above x = 0 to the ground at x = 100: the line is 20 m high at the far wall."""
    overrides = {"radio__fading": "none", "duration_s": 1} | overrides
    return make(
        "iot-field",
        mission="aoi",
        devices__positions_m=[[100, 0]],
        uav__start_m=[0, 0],
        buildings__file=path,
        **overrides,
    )


@pytest.mark.parametrize(
    ("attributes", "default_m", "share"),
    [('height="19.9"', 99, 1), ('height="20.1"', 1, 0.2), ("", 19.9, 1), ("", 20.1, 0.2)],
)
def test_a_building_blocks_a_link_below_its_roof(tmp_path, attributes, default_m, share):
    env = over_a_wall(
        polygons(tmp_path, WALL.format(attributes)), buildings__default_height_m=default_m
    )
    env.reset(seed=0)
    env.step(np.zeros(2))
    snr = share * 1e-3 / (100**2 + 50**2) / 1e-13
    assert env.metrics["data_mbit"] == pytest.approx(4 * math.log2(1 + snr))


@pytest.mark.parametrize(("height_m", "hits"), [(49, 0), (51, 2)])
def test_slots_that_end_inside_a_building_are_counted(tmp_path, height_m, hits):
    env = over_a_wall(polygons(tmp_path, WALL.format(f'height="{height_m}"')), duration_s=6)
    env.reset(seed=0)
    for _ in range(6):
        env.step([14 / 30, 0])
    assert env.metrics["building_hits"] == hits


def test_a_blocked_link_fades_without_a_direct_ray(tmp_path):
    path = polygons(tmp_path, WALL.format('height="40"'))
    env = over_a_wall(path, radio__fading="rician", duration_s=2000)
    env.reset(seed=0)
    links = env.simulation.world.links
    powers = [(env.step(np.zeros(2)), links["fading"].item())[1] for _ in range(2000)]
    assert stats.kstest(powers, "expon").pvalue > 0.01


def test_courtyards_roofs_and_lines_along_the_grid():
    square, yard = [(0, 0), (64, 0), (64, 64), (0, 64)], [(16, 16), (48, 16), (48, 48), (16, 48)]
    cases = [  # node, UAV, whether blocked
        ((32, 32), (32, 32, 50), False),
        ((8, 8), (8, 8, 50), True),
        ((32, 32), (32, 60, 50), False),
        ((32, 32), (32, 132, 50), True),
        ((-1000, 8), (1000, 8, 19), True),
        ((-1000, 8), (1000, 8, 21), False),
        ((-10, 8), (8, 8, 5), True),
        ((-10, 8), (-1, 8, 5), False),
        ((-10, -10), (1e7, -10, 5), False),
    ]
    nodes_m, uavs_m, expected = (np.array(column, float) for column in zip(*cases, strict=True))
    found = blocked_by_cosim([Building([square, yard], 10)])(nodes_m, uavs_m)
    assert found.tolist() == expected.tolist()


@settings(max_examples=25)
@given(seed=st.integers(0, 2**32), size_m=st.floats(50, 20_000), offset_m=st.floats(-1e7, 1e7))
def test_random_towns_agree_with_shapely(seed, size_m, offset_m):
    random, buildings = np.random.default_rng(seed), []
    for centre_m in offset_m + random.uniform(0, size_m, (40, 2)):
        angles = np.sort(random.uniform(0, 2 * np.pi, 9))
        star_m = random.uniform(2, size_m / 8, (9, 1)) * np.c_[np.cos(angles), np.sin(angles)]
        if shapely.Polygon(centre_m + star_m).is_valid:
            buildings.append(Building([(centre_m + star_m).tolist()], random.uniform(3, 80)))
    links = random_links(buildings, 2000, seed)
    assert (blocked_by_cosim(buildings)(*links) == blocked_by_shapely(buildings)(*links)).all()


@pytest.mark.parametrize("town", ["city", "erlangen"])
def test_100_000_links_agree_with_shapely(request, town):
    path = CITY_BLOCKS
    if town == "erlangen":
        path = request.getfixturevalue("real_data") / "erlangen_old" / "erlangen.poly.xml"
    buildings = read_polygons(path, ["building"]).in_metres
    links = random_links(buildings, 100_000, seed=1)
    blocked = blocked_by_cosim(buildings)(*links)
    assert (blocked == blocked_by_shapely(buildings)(*links)).all()
    assert 0.1 < blocked.mean() < 0.95


def test_which_polygons_count_and_how_high_they_are(tmp_path):
    shape = 'shape="0,0,5 9,0,5 9,9,5 0,0,5"'
    path = polygons(
        tmp_path,
        f'<poly id="a" type="Building.yes" {shape}><param key="height" value="12,5 m"/></poly>',
        f'<poly id="b" type="shop" {shape}><param key="building" value="retail"/>',
        '<param key="building:levels" value="2;4"/></poly>',
        f'<poly id="c" type="building" {shape}><param key="height" value="10\'6&quot;"/></poly>',
        f'<poly id="d" type="building" {shape}><param key="height" value="tall"/></poly>',
        '<poi id="p" x="0" y="0"><param key="height" value="99"/></poi>',
        f'<poly id="e" type="water" {shape}/>',
        '<poly id="f" type="building" shape="0,0 5,5"/>',
    )
    buildings = read_polygons(path, ["building*"]).in_metres
    assert [each.height_m for each in buildings] == [12.5, 12, pytest.approx(3.2004), None]
    assert buildings[0].rings == [[(0, 0), (9, 0), (9, 9)]]


def test_openstreetmap_ways_and_multipolygons(tmp_path):
    members = [(1, "outer"), (3, "inner"), (2, "outer")]
    path = osm(
        tmp_path,
        way(1, [0, 3, 15]),
        way(2, [0, 12, 15]),
        way(3, [5, 6, 10, 9, 5]),
        way(4, [0, 1, 5, 0], building="yes", height="30 ft"),
        way(5, [0, 1, 99, 0], building="yes"),
        way(6, [0, 1, 5, 0], building="no"),
        way(7, [0, 1, 5, 0], "action='delete'", building="yes"),
        way(8, [0, 1, 5, 0], building="yes", location="underground"),
        "<relation id='1'>",
        *(f"<member type='way' ref='{ref}' role='{role}'/>" for ref, role in members),
        "<tag k='building' v='yes'/><tag k='building:levels' v='5'/></relation>",
    )
    shed, palace = read_footprints(path, ()).in_degrees
    assert (shed.height_m, palace.height_m) == (pytest.approx(9.144), 15)
    areas = sorted(shapely.Polygon(ring).area * 1e6 for ring in palace.rings)
    assert areas == pytest.approx([1, 9])


def test_an_extracts_buildings_stand_beside_its_roads_and_over_its_devices(tmp_path):
    path = osm(
        tmp_path,
        way(1, [0, 3, 15, 12, 0], highway="residential"),
        way(2, [5, 6, 10, 9, 5], building="yes"),
    )
    simulation = make(path, radio__channel="buildings").simulation
    (building,) = simulation.buildings
    roads_m = np.concatenate(simulation.nodes.roads())
    middle_m = (roads_m.min(axis=0) + roads_m.max(axis=0)) / 2
    assert np.mean(building.rings[0], axis=0) == pytest.approx(middle_m, abs=5)
    assert shapely.Polygon(building.rings[0]).area == pytest.approx(73.2 * 111.2, rel=0.01)

    (tmp_path / "devices.csv").write_text("lon,lat\n11.0015,49.0015\n11.0005,49.0015\n")
    simulation = make(tmp_path / "devices.csv", buildings__file=path).simulation
    footprint = shapely.Polygon(simulation.buildings[0].rings[0])
    devices = shapely.points(simulation.scenario.devices.positions_m)
    assert footprint.contains(devices).tolist() == [True, False]


def test_buildings_are_found_in_a_configuration_or_beside_a_network(own_city):
    overrides = {"radio.channel": "buildings", "duration_s": 20}
    named = polygons(own_city, WALL.format(""), name="shapes.add.xml")
    beside = own_city / "city.poly.xml.gz"
    beside.write_bytes(gzip.compress(CITY_BLOCKS.read_bytes()))
    config = write_config(own_city, additional_files=named.name)
    for source, expected in [(config, named), (own_city / "city.net.xml", beside)]:
        chosen = cosim.run(source, episodes=1, overrides=overrides).chosen
        assert chosen["buildings.file"] == [str(expected)]


@pytest.mark.parametrize("recorded_with", ["free-space", "buildings"])
def test_buildings_travel_in_the_trace(own_city, tmp_path, recorded_with):
    shutil.copy(CITY_BLOCKS, own_city)
    config, short = write_config(own_city), PAPER | {"duration_s": 100, "uav.count": 2}
    blocking = short | {"radio.channel": "buildings", "buildings.default_height_m": 30}
    live = cosim.run(config, episodes=2, overrides=blocking)
    in_the_open = cosim.run(config, episodes=2, overrides=short)
    overrides = short | {"radio.channel": recorded_with}
    trace = cosim.record(config, tmp_path / "t.parquet", episodes=2, overrides=overrides)
    shutil.rmtree(own_city)

    flown = cosim.run(trace, overrides=blocking, out=tmp_path / "flight")
    assert flown.episodes == live.episodes
    assert live.mean["data_mbit"] < 0.97 * in_the_open.mean["data_mbit"]
    assert 0 < pl.read_parquet(tmp_path / "flight" / "links.parquet")["is_blocked"].mean() < 1
    assert len(json.loads((tmp_path / "flight" / "scene.json").read_text())["buildings"]) > 100
    assert cosim.run(tmp_path / "flight", tmp_path / "flight").episodes == live.episodes


def test_with_realistic_physics_a_maps_buildings_count_unasked_and_travel_in_the_trace(own_city):
    config, low = write_config(own_city), {"duration_s": 60, "uav.altitude_m": 12}
    in_the_open = cosim.run(config, episodes=2, overrides=low)
    shutil.copy(CITY_BLOCKS, own_city)
    live = cosim.run(config, episodes=2, overrides=low)
    trace = cosim.record(config, own_city.with_name("t.parquet"), episodes=2, overrides=low)
    shutil.rmtree(own_city)
    assert cosim.run(trace).episodes == live.episodes != in_the_open.episodes
    assert make(trace, **PAPER).simulation.scenario.radio.channel == "free-space"


@pytest.mark.parametrize(
    ("element", "message"),
    [
        ('<poly id="a" shape="0,0 9,0 9,9"/>', "holds none.*buildings.types"),
        ('<poly id="a" type="building" shape="0,0 9;0 9,9"/>', "line 2: '9;0' in a shape"),
        ('<poly id="a" type="building" shape="0,0 nan,0 9,9"/>', "no point"),
        ('<poly id="a" type="building" shape="0,5,0,5 9,0 9,9"/>', "no point"),
        ('<poly id="a" type="building"/>', "line 2: the attribute 'shape' is missing"),
        (
            '<poly id="a" type="building" shape="900,0 990,0 990,9"/>',
            "No building stands in area_m",
        ),
    ],
)
def test_buildings_that_would_block_nothing_are_refused(tmp_path, element, message):
    with pytest.raises(cosim.InputError, match=message):
        over_a_wall(polygons(tmp_path, element))


def test_a_replay_takes_the_roads_buildings_when_the_trace_has_not_the_right_ones(own_city):
    polygons(
        own_city,
        WALL.format(""),
        WALL.format("").replace("building", "hedge").replace("40,", "9,"),
        name="city.poly.xml",
    )
    config, overrides = write_config(own_city), {"duration_s": 20, "area_m": [0, 0, 800, 800]}
    trace = cosim.record(config, own_city / "t.parquet", episodes=1, overrides=overrides)
    (hedge,) = make(config, trace, buildings__types="hedge").simulation.buildings
    assert hedge.rings[0][0] == (9, -50)
    with pytest.raises(cosim.InputError, match="none of these types"):
        make(trace, buildings__types="hedge")


def test_unused_buildings_that_cannot_be_read_stop_no_recording(own_city):
    (own_city / "city.poly.xml").touch()
    config, short = write_config(own_city), PAPER | {"duration_s": 5}
    assert cosim.record(config, own_city / "t.parquet", episodes=1, overrides=short).exists()
    for using_them in ({}, PAPER | {"radio.channel": "buildings"}):
        with pytest.raises(cosim.InputError, match="is empty"):
            make(config, **using_them)


def test_a_flight_among_the_citys_blocks_can_be_moved(tmp_path):
    overrides = {"radio.channel": "buildings", "duration_s": 10}
    flown = cosim.run("city", episodes=1, overrides=overrides, out=tmp_path / "flight")
    moved = shutil.copytree(tmp_path / "flight", tmp_path / "far" / "away")
    assert cosim.run(moved, moved).episodes == flown.episodes


def test_missing_and_misplaced_buildings_are_refused(tmp_path):
    with pytest.raises(cosim.InputError, match=r"set buildings\.file"):
        make("z-road", radio__channel="buildings")
    with pytest.raises(cosim.InputError, match="no place on the globe"):
        make("z-road", buildings__file=osm(tmp_path, way(1, [0, 1, 5, 0], building="yes")))
    with pytest.raises(cosim.InputError, match="no such file"):
        make("z-road", buildings__file=tmp_path / "gone.xml")


def test_real_maps_bring_their_buildings(real_data):
    for name, fewest in [("erlangen_old/erlangen.sumo.cfg", 743), ("osm_shibuya/shibuya.osm", 10)]:
        scenario = cosim.load_scenario(real_data / name)
        roads = shapely.MultiLineString(network_of(config_as_given(scenario.traffic).network).roads)
        corners = shapely.points([each.rings[0][0] for each in buildings_to_record(scenario)])
        assert len(corners) >= fewest
        assert np.median(shapely.distance(corners, roads)) < 50


def test_the_map_image_shows_buildings_and_zones(tmp_path):
    """A pixel is 10 m wide, and north is up."""
    path = tmp_path / "one.poly.xml"
    path.write_text('<a><poly id="b" type="building" shape="0,0 40,0 40,20 0,20"/></a>')
    zone = [[450, 470], [480, 470], [480, 480], [450, 480]]
    settings = {"area_m": [0, 0, 480, 480], "no_fly": [zone], "buildings__file": path}
    env = make("iot-field", mission="aoi", observation=["map"], **settings)
    expected = np.zeros((48, 48))
    expected[-2:, :4] = expected[0, -3:] = 255
    assert (env.reset(seed=0)[0][3] == expected).all()
