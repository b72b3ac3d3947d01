"""What is understood of a table, what is asked, and what is refused."""

import bz2
import gzip
import json
import sqlite3
import subprocess
import sys
import uuid
import zipfile
from contextlib import closing

import numpy as np
import polars as pl
import pytest
import shapely
import xlsxwriter

import cosim
from benchmarks.sample_files import TRACES, UTM, blocks, motion, write_layer, write_workbook
from cosim.experiments.sweeps.bundles import pack, unpack
from cosim.formats import importing, readers
from cosim.mobility.buildings import read_footprints
from cosim.mobility.resolving import resolve
from cosim.mobility.sumo.install import binary, sumo_home
from helpers import cli, make, snapshot, write_config


@pytest.fixture
def saved(tmp_path):
    def save(text, name="t.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


def devices_of(path, **overrides):
    return resolve(cosim.load_scenario(path, {"mission": "wireless-power"} | overrides)).devices


def facts(path, *keys, **overrides):
    info = cosim.trace_info(path, overrides=overrides)
    return tuple(info[key] for key in keys or ("vehicles", "duration_s", "typical_speed_mps"))


def log(header, row, count=6):
    return "\n".join([header, *map(row, range(count))])


@pytest.mark.parametrize(
    ("text", "is_trace"),
    [
        (log("id,plate,time,x,y", lambda n: f"{n},K{n % 2},{n // 2},{n},300"), True),
        (log("id,plate,time,x,y", lambda n: f"u{n}x,K{n % 2},{n // 2 * 3600},{n},300"), True),
        (log("id,who,time,x,y", lambda n: f"{n},K{n % 2},{n // 2},{n},300"), True),
        (log("ID,seen,x,y", lambda n: f"{n},2021-03-15 08:00:0{n},{n},300"), True),
        (log("frame,id,x,y", lambda n: f"{n // 2},{n % 2},{n},300"), True),
        (log("id,time,x,y", lambda n: f"{n},08:0{n}:00,{n * 5 % 7},{n * 3 % 5}"), False),
        (log("id,date,x,y", lambda n: f"{n},2021-03-1{n},{n},300"), False),
        (log("id,timestamp,x,y", lambda n: f"{n},1615795200,{n},300"), False),
        (log("sensor_id,site_id,time,x,y", lambda n: f"s{n},{n % 2},08:00:0{n},{n},300"), False),
        (log("id,site_id,built,x,y", lambda n: f"{n},{n % 2},201{n}-01-01 8:00,{n},300"), False),
    ],
    ids=lambda value: str(value).partition("\n")[0],
)
def test_a_trace_is_told_from_a_list_of_devices(saved, text, is_trace):
    scenario = cosim.load_scenario(saved(text))
    assert (bool(scenario.traffic), bool(scenario.devices)) == (is_trace, not is_trace)


@pytest.mark.parametrize(
    ("header", "vehicles"),
    [("id,taxi_id,trip_id", 2), ("row,vehicle,trip", 2), ("fid,mmsi,status", 2), (",Kfz,v", 2)],
)
def test_the_column_that_tells_vehicles_apart_is_found(saved, header, vehicles):
    text = log(f"{header},t,x,y", lambda n: f"{n},{n % 2},{n % 2}{n // 4},{n // 2},{5 * n},300", 8)
    assert facts(saved(text)) == (vehicles, 3, 10)


def test_vehicles_that_log_in_turn_are_told_apart_by_their_tracks(saved):
    text = log("t,Kfz,x,y", lambda n: f"{n},{n % 2},{10 * n},{300 + 50 * (n % 2)}", 8)
    assert facts(saved(text)) == (2, 7, 10)
    with pytest.raises(cosim.InputError, match="'tid' could hold times"):
        make(saved(text.replace("t,", "tid,", 1)))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("minutes,x_in,y_in", lambda n: f"{n / 60},{n / 0.00254},9000"),
        ("t,x,y,unit", lambda n: f"{n},{n / 0.03048},900,ft"),
        ("Frame #,x,y,vx,vy", lambda n: f"{30 * n},{10 * n},300,10,0"),
        ("t,latitudeE7,longitudeE7", lambda n: f"{n},1,{898.3 * n}"),
        ("t,lat_lon", lambda n: f'{n},"(60, {1.7921e-4 * n})"'),
        ("time_offset,E_ft,N_ft", lambda n: f"{n},{n / 0.03048},900"),
        ("seconds_elapsed,Easting (UTM 32N),Northing (UTM 32N)", lambda n: f"{n},{10 * n},300"),
        ("Time since start (ms),grid_x,grid_y", lambda n: f"{1000 * n},{10 * n},300"),
        ("t,Latitude (decimal degrees),WGS84_Long", lambda n: f"{n},60,{1.7921e-4 * n}"),
        ("t,Geogr. Breite,Geogr. Länge", lambda n: f"{n},60,{1.7921e-4 * n}"),
        ("t,x,y,v\ns,ft,ft,mph", lambda n: f"{n},{n / 0.03048},900,22"),
        ("t,latlng", lambda n: f'{n},"60.0, {1.7921e-4 * n}"'),
        ("time,time_offset,lat,lon,cell_lat,cell_lon", lambda n: f"{n},1,60,{1.7921e-4 * n},60,1"),
        ("Time (s)   Pos X (m)   Pos Y (m)", lambda n: f"{n}   {10 * n}   300"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ten_metres_a_second_in_other_units(saved, header, row):
    assert facts(saved(log(header, row))) == (1, 5, 10)


@pytest.mark.parametrize("pair", ["(49.6001, 11.3001)", "49.6001,11.3001"])
def test_a_pair_without_square_brackets_may_have_either_order(saved, pair):
    with pytest.raises(cosim.InputError, match="latitude or the longitude first"):
        make(saved(f'id,location\na,"{pair}"'))


def test_a_remark_among_points_is_no_position(saved):
    text = log("id,wkt", lambda n: f"s{n},POINT ({200 + n} 300)") + "\ns6,lost on 3 May 2021"
    with pytest.raises(cosim.InputError, match=r"line 8: wkt is 'lost.*no position"):
        make(saved(text))


def test_all_doubts_come_in_one_message(saved):
    rows = ["01/02/2024 23:59:58;a;1,501;48,1", "01/02/2024 23:59:59;a;1,502;48,1"]
    path = saved("\n".join(["time;mode;x;y", *rows, "02/02/2024 00:00:00;b;1,503;48,1"]))
    with pytest.raises(cosim.InputError) as caught:
        cosim.trace_info(path)
    asked = [
        line.partition("traffic.table.")[2].partition("=")[0]
        for line in str(caught.value).splitlines()
    ]
    assert asked == ["", "id", "time_format", "units"]
    with pytest.raises(cosim.InputError, match=r"(?s)table\.time=.*table\.x=.*table\.y="):
        cosim.trace_info(saved("a,b,c\n1,2,3\n"))


def test_without_a_header_the_order_of_degrees_is_never_guessed(saved):
    with pytest.raises(cosim.InputError, match="is the x column"):
        cosim.trace_info(saved(log("", lambda n: f"7,08:00:0{n},49.6000{n},11.30001")))


@pytest.mark.parametrize(
    ("name", "per_second"),
    [
        ("Rates", 120),
        ("rate (1/min)", 2),
        ("packets_per_hour", 1 / 30),
        ("PacketRate_Hz", 120),
        ("pkt/s", 120),
        ("Packets/min", 2),
        ("λ", 120),
    ],
)
def test_rates_in_any_unit(saved, name, per_second):
    devices = devices_of(saved(f"x,y,{name}\n200,300,120\n"))
    assert devices.rates_pps == pytest.approx([per_second])


def test_names_in_windows_1252(saved):
    names = ("Brücke", "Crèche", "Señal", "Tromsø", "Œuvre", "l’Île")  # noqa: RUF001
    for name in names:
        assert devices_of(saved(f"Name;X;Y\n{name};200,5;300\n".encode("cp1252"))).ids == (name,)


def test_a_stray_device_is_named_and_a_wide_field_is_kept(saved):
    near = "id,x,y\n" + "".join(f"s{n},{40 * n},0\n" for n in range(5))
    with pytest.raises(cosim.InputError, match=r"'far' at \[8000.0, 0.0\] is 8 km"):
        devices_of(saved(near + "far,8000,0"))
    assert len(devices_of(saved(near + "far,8000,0"), area_m=[0, -9, 9000, 9]).ids) == 6
    wide = np.random.default_rng(0).uniform(0, 30_000, (20, 2)).round()
    assert len(devices_of(saved(pl.DataFrame(wide, ["x", "y"]).write_csv())).positions_m) == 20


def test_daily_fixes_do_not_swell(saved):
    path = saved(log("id,time,x,y", lambda day: f"a,{day * 86_400},{day},300", 300))
    with pytest.raises(cosim.InputError, match=r"about 1 day.*Set slot_s to 3 or more"):
        cosim.trace_info(path)
    assert facts(path, "rows", slot_s=3600) == (299 * 24 + 1,)


def test_a_few_gps_fixes_may_share_a_second(saved):
    text = log("time,lon,lat", lambda t: f"{t},{11 + t / 1e4},0", 100)
    assert facts(saved(text + "\n50,11.00501,0"), "rows") == (100,)
    with pytest.raises(cosim.InputError, match="different positions"):
        cosim.trace_info(saved(text + "".join(f"\n{t},11.02,0" for t in range(9))))


def test_an_id_in_several_files_is_one_vehicle_unless_they_overlap(saved, tmp_path):
    for name, start_s in [
        ("days/1.csv", 0),
        ("days/2.csv", 6),
        ("cars/a.csv", 0),
        ("cars/b.csv", 2),
    ]:
        saved(log("id,t,x,y", lambda n, t=start_s: f"1,{t + n},{10 * (t + n)},300"), name)
    saved("", "days/3.csv"), saved("Start\tEnd\tMode\n", "days/labels.txt")
    assert facts(tmp_path / "days") == (1, 11, 10)
    assert facts(tmp_path / "cars") == (2, 7, 10)
    saved(log("t,x,y", lambda n: f"{n},{10 * n},500"), "cars/c.csv")
    cosim.import_trace(tmp_path / "cars", tmp_path / "cars" / "all.parquet")
    assert facts(tmp_path / "cars") == (3, 7, 10)
    with pytest.raises(cosim.InputError, match="file to be read"):
        cosim.export_trace(tmp_path / "cars", tmp_path / "cars" / "a.csv", overwrite=True)


def test_the_files_of_a_folder_share_one_order_of_day_and_month(saved, tmp_path):
    for day in (12, 13):
        saved(
            log("time,x,y", lambda n, day=day: f"{day}/02/2024 08:00:0{n},{n},300"), f"f/{day}.csv"
        )
    assert facts(tmp_path / "f", "duration_s") == (86_405,)


def test_a_folder_and_a_shapefile_travel_to_a_sweeps_worker(tmp_path):
    TRACES["cabs"](tmp_path / "cabs", motion())
    write_layer(tmp_path / "b.shp", blocks(), UTM, height=[12, 30])
    scenario = cosim.load_scenario(tmp_path / "cabs", {"buildings.file": tmp_path / "b.shp"})
    there = make(unpack(*pack(scenario), tmp_path / "worker")).simulation
    assert there.buildings == make(scenario).simulation.buildings
    assert [each.height_m for each in there.buildings] == [12, 30]


def test_the_right_sheet_or_layer_is_taken(tmp_path):
    book, package = tmp_path / "a.xlsx", tmp_path / "a.gpkg"
    write_workbook(book, east=[["x", "y"], [200, 1]], west=[["x", "y"], [300, 1], ["?", 2]])
    with pytest.raises(cosim.InputError, match=r"\['east', 'west'\].*table\.sheet"):
        devices_of(book)
    assert devices_of(book, **{"devices.table.sheet": "East"}).positions_m == ((200, 1),)
    with pytest.raises(cosim.InputError, match=r"row 4: x is '\?'"):
        devices_of(book, **{"devices.table.sheet": "west"})

    write_layer(package, blocks(), UTM, "Buildings")
    write_layer(package, [shapely.box(-90, 0, -60, 30)], UTM, "no_fly")
    write_layer(package, shapely.points([[-20, -20], [50, 120]]), UTM, "sensors", name=["a", "b"])
    before = snapshot(tmp_path)
    simulation = make(package, buildings__file=package, no_fly=package).simulation
    assert simulation.scenario.devices.ids == ("a", "b")
    assert (len(simulation.buildings), len(simulation.scenario.zones)) == (2, 1)
    assert snapshot(tmp_path) == before


def test_only_buildings_count_among_mixed_features(saved):
    tags = [{"building": "yes"}, {"building": "no"}, {"landuse": "grass"}]
    tags += [{"building": "yes", "location": "underground"}]
    shapes = [shapely.MultiPolygon(blocks())] * 4 + [shapely.Point(200, 300)]
    features = [
        {"type": "Feature", "geometry": shapely.geometry.mapping(shape), "properties": own}
        for shape, own in zip(shapes, [*tags, None], strict=True)
    ]
    path = saved(json.dumps({"type": "FeatureCollection", "features": features}), "a.json")
    simulation = make(path, buildings__file=path, area_m=[0, 0, 400, 400]).simulation
    assert simulation.scenario.devices.positions_m == ((200, 300),)
    assert len(simulation.buildings) == 2


def test_a_file_neither_fetches_nor_runs_anything(saved, tmp_path):
    link = {"type": "link", "properties": {"href": "crs.wkt"}}
    with pytest.raises(cosim.InputError, match="damaged"):
        devices_of(
            saved(json.dumps({"type": "Point", "coordinates": [1, 2], "crs": link}), "a.json")
        )
    write_layer(tmp_path / "a.gpkg", shapely.points([[0, 0]]), UTM)
    with closing(sqlite3.connect(tmp_path / "a.gpkg")) as db:
        endless = "WITH RECURSIVE n(geom) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n"
        db.executescript(f"DROP TABLE a; CREATE VIEW a AS {endless}")
    with pytest.raises(cosim.InputError, match="holds no table"):
        devices_of(tmp_path / "a.gpkg")


@pytest.mark.parametrize(("name", "packer"), [("t.csv.gz", gzip), ("t.osm.bz2", bz2)])
def test_an_archive_that_swells_is_refused(saved, name, packer):
    start = b"<osm>" if "osm" in name else b"t,x,y\n0,1,300\n"
    content = packer.compress(start) + packer.compress((b" " * 999 + b"\n") * 1000) * 2000
    with pytest.raises(cosim.InputError, match="limit of 300 times"):
        make(saved(content[: len(content) // 40], name))


def test_a_workbook_that_swells_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        (sheet := book.add_worksheet()).write("A1", "x"), sheet.write("XFD1048576", 1)
    with pytest.raises(cosim.InputError, match="column XFD and row 1,048,576"):
        make(tmp_path / "far.xlsx")
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(30_000_000))
    with pytest.raises(cosim.InputError, match="limit of 300 times"):
        make(tmp_path / "big.xlsx")


@pytest.mark.parametrize(
    "name", ["a.net.xml", "a.net.xml.gz", "a.csv", "a.parquet", "a.osm.pbf", "a.json"]
)
def test_a_git_lfs_pointer_is_named(saved, name):
    with pytest.raises(cosim.InputError, match=r"Git LFS.*git lfs pull"):
        make(saved("version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 9\n", name))


def test_a_pointer_among_a_configurations_files_is_named(own_city):
    (own_city / "city.net.xml").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(cosim.InputError, match=r"city\.net\.xml: only a Git LFS"):
        make(write_config(own_city))


@pytest.mark.parametrize("content", [{"version": "1.2", "layers": [64], "lr": 1}, [1, 2]], ids=str)
def test_other_json_is_refused_in_one_line(saved, content):
    with pytest.raises(cosim.InputError, match=r"^[^\n]*this JSON is no scenario[^\n]*$"):
        make(saved(json.dumps(content, indent="\t"), "a.json"))
    with pytest.raises(cosim.InputError, match="Did you mean 'duration_s'"):
        make(saved('{"extends": "z-road", "duraton_s": 5}', "a.json"))


def test_info_shows_what_was_understood(tmp_path):
    TRACES["ngsim.csv"](tmp_path / "n.csv", motion())
    shown = " ".join(cli("trace", "info", tmp_path / "n.csv").stdout.split())
    for fact in ("time: Global_Time", "positions feet", "vehicles 3", "duration_s 120", "mps 10.0"):
        assert fact in shown


def test_a_run_imports_its_trace_once(saved, monkeypatch):
    conversions, convert = [], importing.convert_trace
    monkeypatch.setattr(
        importing, "convert_trace", lambda *each: conversions.append(convert(*each))
    )
    make(saved(f"# {uuid.uuid4()}\n" + log("t,x,y", lambda n: f"{n},{10 * n},300")))
    assert len(conversions) == 1


def test_a_reader_of_ones_own(saved, monkeypatch, tmp_path):
    monkeypatch.setattr(readers, "READERS", list(readers.READERS))
    path = saved("0 10 20", "a.steps")
    for factor in (1, 2):  # the second must not find the first's result in the cache
        x = f"[{factor} * int(word) for word in path.read_text().split()]"
        code = f"def read(path): return dict(t=[0, 1, 2], x={x}, y=[300] * 3)"
        saved(code, f"reader{factor}.py")
        monkeypatch.syspath_prepend(tmp_path)
        cosim.register_reader(".steps", __import__(f"reader{factor}").read)
        assert facts(path) == (1, 2, 10 * factor)


def test_an_installed_package_offers_a_reader(saved, monkeypatch, tmp_path):
    saved("Name: mine\nVersion: 1\n", "mine-1.dist-info/METADATA")
    saved("[cosim.readers]\nmasts = my_masts:read\n", "mine-1.dist-info/entry_points.txt")
    saved("def read(path): return {'x': [200], 'y': [int(path.read_text())]}", "my_masts.py")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(readers, "READERS", list(readers.READERS))
    monkeypatch.setattr(readers, "_installed", readers._installed.__wrapped__)
    assert devices_of(saved("300", "a.masts")).positions_m == ((200, 300),)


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
