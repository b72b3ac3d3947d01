"""What is understood of a table, and what is asked."""

import json
import uuid

import numpy as np
import polars as pl
import pytest
import shapely

import cosim
from benchmarks.sample_files import TRACES, UTM, blocks, motion, write_layer, write_workbook
from cosim.experiments.sweeps.bundles import pack, unpack
from cosim.formats import importing, readers
from helpers import cli, make, snapshot
from table_files import devices_of, facts, log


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
