"""What is particular to one format or data set."""

import json
import subprocess
import sys

import polars as pl
import pytest
import shapely

import cosim
from cosim.mobility.buildings import read_footprints
from cosim.mobility.sumo.install import binary, sumo_home
from helpers import make, write_config
from table_files import devices_of, facts, log


def run_sumo(own_city, routes, output, *options):
    (own_city / "p.rou.xml").write_text(f"<routes>{routes}</routes>")
    config = write_config(own_city, route_files="p.rou.xml", end=90)
    command = [binary("sumo"), "-c", config, "--fcd-output", own_city / output, *options]
    subprocess.run(command, check=True, capture_output=True)
    return own_city / output


WALKER = '<vType id="w" vClass="pedestrian"/>'
WALKER += '<person id="p" type="w" depart="0"><walk edges="A0B0"/></person>'
CARS = '<vType id="c"/><flow id="f" type="c" begin="1" end="60" period="25" from="A0B0" to="B0C0"/>'


@pytest.mark.parametrize("header", ["tag", "plain"])
@pytest.mark.parametrize(
    ("routes", "options", "classes"),
    [
        (WALKER, [], {"pedestrian": 1}),
        (WALKER + CARS, [], {"pedestrian": 1, "c": 3}),
        (CARS, ["--mesosim"], {"c": 3}),
        (WALKER + CARS, ["--mesosim"], {"pedestrian": 1, "c": 3}),
    ],
    ids=["persons", "both", "mesosim", "both in mesosim"],
)
def test_persons_in_sumos_tables(own_city, routes, options, classes, header):
    path = run_sumo(own_city, routes, "f.csv", "--output.column-header", header, *options)
    assert facts(path, "classes", **{"traffic.max_speed_mps": 500}) == (classes,)


def test_sumos_export_to_ns2_gives_what_its_fcd_gives(own_city):
    fcd, moves = run_sumo(own_city, CARS, "f.xml"), own_city / "mobility.tcl"
    tool = [sys.executable, sumo_home() / "tools" / "traceExporter.py"]
    subprocess.run([*tool, "-i", fcd, "--ns2mobility-output", moves], check=True)
    from_fcd, from_ns2 = (
        pl.read_parquet(cosim.import_trace(path, f"{path}.parquet")).select("time_s", "x_m", "y_m")
        for path in (fcd, moves)
    )
    assert from_ns2.equals(from_fcd)
    assert facts(moves, "vehicles", "most_at_once") == (3, 2)


def test_ts_is_a_timestamp_and_names_no_unit(saved):
    text = log("ts,x,y", lambda n: f"{1_600_000_000_000 + 1000 * n},{10 * n},300")
    assert facts(saved(text)) == (1, 5, 10)


@pytest.mark.parametrize("mark", ";,\t")
@pytest.mark.parametrize(
    ("point", "centre"),
    [("41.9 12.5", "lon_0=12.5000 +lat_0=41.9"), ("44.4 33.3", "lon_0=44.4000 +lat_0=33.3")],
    ids=["Rome", "Baghdad"],
)
def test_only_romes_taxis_put_the_latitude_first(saved, mark, point, centre):
    text = log("", lambda n: mark.join(["7", f"2021-03-15 08:00:0{n}", f"POINT({point}0000{n})"]))
    assert centre in facts(saved(text), "projection")[0]


def test_ngsims_global_positions_are_in_feet_too(saved):
    header = "Vehicle_ID,Global_Time,Global_X,Global_Y"
    text = log(header, lambda n: f"4,{1_100_000_000_000 + 1000 * n},{6e6 + n / 0.03048},2e6")
    assert facts(saved(text)) == (1, 5, 10)


@pytest.mark.parametrize(("who", "kind"), [("person", "pedestrian"), ("vehicle", "passenger")])
def test_fcd_with_nothing_but_positions(saved, who, kind):
    text = log(f"timestep_time;{who}_id;{who}_x;{who}_y", lambda n: f"{n};a;{n};300")
    assert facts(saved(text), "classes") == ({kind: 1},)


def gpx_line(tag, time):
    point = f'<{tag}pt lat="0" lon="{{}}">{time}</{tag}pt>'
    return f"<{tag}>{log('', lambda n: point.format(11 + n * 8.983e-5, n))}</{tag}>"


def test_only_what_has_times_moves_in_gpx(saved):
    time = "<time>2021-03-15T08:00:0{}Z</time>"
    for lines in (gpx_line("trk", "") + gpx_line("trk", time), gpx_line("rte", time)):
        assert facts(saved(f"<gpx>{lines}</gpx>", "a.gpx")) == (1, 5, 10)
    planned = saved(f"<gpx>{gpx_line('rte', time.format(0))}</gpx>", "a.gpx")
    assert len(devices_of(planned).positions_m) == 6
    with pytest.raises(cosim.InputError, match="tracks have no times"):
        make(saved(f"<gpx>{gpx_line('trk', '')}</gpx>", "a.gpx"))


def test_blank_lines_may_stand_before_an_xml_declaration(saved):
    text = "\n\n<?xml version='1.0'?>\n<gpx><wpt lat='49' lon='11'/></gpx>"
    assert len(devices_of(saved(text, "a.gpx")).positions_m) == 1
    with pytest.raises(cosim.InputError, match="line 4: the attribute 'lon'"):
        make(saved(text.replace("lon", "lng"), "a.gpx"))


@pytest.mark.parametrize(("height_m", "nodes"), [(0, 1), (2, 3)])
def test_bonnmotion_with_heights_that_could_pass_for_times(saved, height_m, nodes):
    text = log(
        "", lambda n: f"0 100 90 {height_m} 20 300 90 {height_m} 60 70{n} 90 {height_m}", nodes
    )
    assert facts(saved(text, "a.movements"), "vehicles", "duration_s") == (nodes, 60)


@pytest.mark.parametrize(
    "change",
    [str.upper, str.lower, "A title\n".__add__, lambda text: text.replace(" ", "\t")],
    ids=["capitals", "small letters", "a title", "tabs"],
)
def test_ns2_as_from_sumo_without_heights_and_saved_otherwise(saved, change):
    def node(k):
        at = f"$node_({k})"
        moves = log("", lambda n: f'$ns_ at {20 * k + n} "{at} setdest {10 * n} 300 10"')
        return f"{at} set X_ 0\n{at} set Y_ 300{moves}\n"

    path = saved(change(node(0) + node(1)), "a.tcl")
    assert facts(path, "vehicles", "most_at_once", "typical_speed_mps") == (2, 1, 10)


def test_tsplib_with_names_above_its_columns(saved):
    text = "NODE_COORD_SECTION\nid x y\n1 200 300\n2 400 300\nDEMAND_SECTION\n1 0\n2 5\nEOF"
    assert devices_of(saved(text, "a.vrp")).positions_m == ((200, 300), (400, 300))


def test_each_point_of_a_multipoint_is_a_device(saved):
    path = saved('{"type": "MultiPoint", "coordinates": [[200, 300], [400, 300]]}', "a.geojson")
    assert devices_of(path).positions_m == ((200, 300), (400, 300))


@pytest.mark.parametrize(
    ("properties", "heights_m"),
    [
        ({"tags": {"building": "yes", "height": "21"}}, [21]),
        ({"tags": {"building": "no"}}, []),
        ({"is_underground": True}, []),
        ({"is_underground": False, "Gebäudehöhe": 21}, [21]),
    ],
    ids=str,
)
def test_a_buildings_properties_as_other_exports_have_them(saved, properties, heights_m):
    shape = shapely.geometry.mapping(shapely.box(200, 200, 240, 240))
    feature = {"type": "Feature", "geometry": shape, "properties": properties}
    found = read_footprints(saved(json.dumps(feature), "a.geojson"), ("building",))
    assert [each.height_m for each in found.in_metres] == heights_m


def test_the_file_that_keeps_a_folder_from_being_a_trace_is_named(saved, tmp_path):
    saved(log("t,x,y", lambda n: f"{n},{10 * n},300"), "cars/b.csv")
    saved("Recorded in March", "cars/about.txt")
    with pytest.raises(cosim.InputError, match=r"its about\.txt shows no times"):
        make(tmp_path / "cars")


def test_degrees_with_the_letter_of_their_hemisphere(saved):
    text = log("t;lat;lon", lambda n: f"{n};33,5000{n}° S;70.6E")
    assert "lon_0=70.6000 +lat_0=-33.5000" in facts(saved(text), "projection")[0]


def test_a_long_title_over_values_between_spaces_is_no_header(saved):
    row = "37.70001 -122.4000{0} 0 160000000{0}".format
    assert facts(saved(log("The cab that we followed in May", row)), "duration_s") == (5,)


@pytest.mark.parametrize("delimiter", ";\t|")
def test_the_commas_of_an_unquoted_polygon_separate_no_columns(saved, delimiter):
    rings = (f"POLYGON (({x} 0, {x + 9} 0, {x + 9} 9, {x} 9, {x} 0))" for x in range(100, 700, 20))
    rows = [("id", "wkt"), *((str(number), ring) for number, ring in enumerate(rings))]
    path = saved("\n".join(map(delimiter.join, rows)), "blocks.csv")
    assert len(read_footprints(path, ()).in_metres) == 30
