"""Traces in and out."""

import gzip
import math
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pyproj
import pytest

import cosim
from cosim.formats import delimited, geodata
from cosim.mobility.sumo.install import binary, sumo_home
from helpers import cli, cli_json, make, snapshot, write_config

HEADER = ["time", "id", "x", "y"]
ROWS = [
    [str(t), name, f"{1000.5 + 10 * t}", y]
    for t in range(4)
    for name, y in [("007", "-2.25"), ("7", "30")]
]
EXPECTED = sorted((float(t), name, float(x), float(y)) for t, name, x, y in ROWS)


def as_text(rows=(HEADER, *ROWS), delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows)


def imported(source, **overrides):
    out = source.with_name("imported.parquet")
    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    cosim.import_trace(source, out, overrides=overrides, overwrite=True)
    return pl.read_parquet(out)


def positions(tmp_path, text, name="t.csv", **overrides):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return sorted(
        imported(tmp_path / name, **overrides).select("time_s", "id", "x_m", "y_m").rows()
    )


def with_times(spell):
    start = datetime(2024, 3, 13, 23, 59, 58, tzinfo=UTC)
    return as_text(
        [HEADER, *([spell(start + timedelta(seconds=int(t))), *rest] for t, *rest in ROWS)], ";"
    )


SAVED_AS = {
    "clean": as_text(),
    "semicolons and decimal commas": as_text(delimiter=";").replace(".", ","),
    "grouped thousands": as_text(delimiter=";").replace(".", ",").replace(";10", ";1.0"),
    "quoted decimal commas": as_text(
        [[f'"{cell}"'.replace(".", ",") for cell in row] for row in [HEADER, *ROWS]]
    ),
    "tabs": as_text(delimiter="\t"),
    "aligned with spaces": as_text(
        [[f"{cell:>9}" for cell in row] for row in [HEADER, *ROWS]], " "
    ),
    "spaces after commas": as_text(delimiter=", "),
    "BOM and CRLF": "\ufeff" + as_text(end="\r\n"),
    "UTF-16": as_text(delimiter="\t", end="\r\n").encode("utf-16"),
    "Windows-1252": ("Brücke, Süd\n" + as_text()).encode("cp1252"),
    "Excel's hint": "sep=;\n" + as_text(delimiter=";"),
    "a row of units": as_text([HEADER, ["s", "", "m", "[m]"], *ROWS]),
    "each row twice": as_text([HEADER, *ROWS, *ROWS]),
    "a row number as id": as_text(
        [["id", "time", "Kfz", "x", "y"], *([str(n), *row] for n, row in enumerate(ROWS))]
    ),
    "points in a cell": "time,id,where\n"
    + "".join(f"{t},{name},POINT Z ({x} {y} 3)\n" for t, name, x, y in ROWS),
    "CR": as_text(end="\r"),
    "no last newline": as_text().strip(),
    "other header": as_text([["Time (s)", "Vehicle ID", "X [m]", "Y [m]"], *ROWS]),
    "title and empty rows": 'Survey of "x" and y, 2024\n\n' + as_text(end="\n,,,\n\n"),
    "comments": "# made by hand\n# " + as_text() + "# the end\n",
    "trailing delimiters": as_text(end=",\n"),
    "unsorted": as_text([HEADER, *ROWS[::-1]]),
    "other order and more columns": as_text(
        [[*row[::-1], "speed" if row is HEADER else "1"] for row in [HEADER, *ROWS]]
    ),
    "joined files": as_text([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "ISO times": with_times(datetime.isoformat),
    "ISO with Z": with_times(lambda t: f"{t:%Y-%m-%dT%H:%M:%S}.000Z"),
    "mixed zones": with_times(
        lambda t: f"{t + timedelta(hours=t.second % 2):%F %T}+0{t.second % 2}:00"
    ),
    "German dates": with_times(lambda t: f"{t:%d.%m.%Y %T}"),
    "US dates": with_times(lambda t: f"{t:%m/%d/%Y %I:%M:%S %p}"),
    "day first": with_times(lambda t: f"{t:%d/%m/%y %T}"),
    "names of months": with_times(lambda t: f"{t:%a, %d %b %Y %T} GMT"),
    "C's ctime": with_times(datetime.ctime),
    "JavaScript's dates": with_times(
        lambda t: f"{t + timedelta(hours=t.second % 2):%a %b %d %Y %T} GMT+0{t.second % 2}00 (X)"
    ),
    "the change to summer time": with_times(
        lambda t: f"{t + timedelta(hours=t.day % 2):%F %T} {['CET', 'CEST'][t.day % 2]}"
    ),
    "pandas' durations": with_times(lambda t: f"{t.day} days {t:%T}"),
    "an unknown name for dates": with_times(datetime.isoformat).replace("time", "seen_at"),
    "date and time apart": with_times(lambda t: f"{t:%F;%T}").replace("time", "date;time"),
    "run-together dates": with_times(lambda t: f"{t:%Y%m%d%H%M%S}"),
    "basic ISO": with_times(lambda t: f"{t:%Y%m%dT%H%M%SZ}"),
    "clock across midnight": with_times(lambda t: f"{t:%T}"),
    "AM and PM": with_times(lambda t: f"{t:%I:%M:%S %p}"),
    "named milliseconds": with_times(lambda t: f"{(t.second + 2) % 60}000").replace(
        "time", "time_ms"
    ),
    "epoch seconds": with_times(lambda t: f"{t.timestamp() + 0.1}"),
    "epoch milliseconds": with_times(lambda t: f"{t.timestamp() * 1000:.0f}"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_tables_as_people_save_them(tmp_path, form):
    assert positions(tmp_path, SAVED_AS[form]) == EXPECTED


def test_gzip_parquet_and_small_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 130)
    monkeypatch.setattr(geodata, "_BLOCK_ROWS", 3)
    assert (
        positions(tmp_path, gzip.compress(SAVED_AS["ISO times"].encode()), "t.csv.gz") == EXPECTED
    )
    table = pl.DataFrame(EXPECTED, HEADER, orient="row")
    table.with_columns(pl.from_epoch("time").dt.replace_time_zone("Asia/Tokyo")).write_parquet(
        tmp_path / "p.parquet"
    )
    assert positions(tmp_path, (tmp_path / "p.parquet").read_bytes(), "q.parquet") == EXPECTED


AMBIGUOUS = [
    (
        "time,id,x,y\n0,a,11.5001,48.1\n1,a,11.5002,48.1\n",
        "degrees or metres",
        {"units": "degrees"},
    ),
    ("time,account,x,y\n0,a,0,0\n1,a,9,0\n2,b,18,0\n", "'account'", {"id": "account"}),
    ("time\tx\ty\n0\t1,200\t0\n1\t1,205\t0\n", "x is '1,200'", {"decimal": "point"}),
    (
        "time,taxi_id,driver_id,x,y\n0,a,b,0,0\n1,a,b,9,0\n2,a,c,18,0\n",
        "could be the id",
        {"id": "taxi_id"},
    ),
    ("frame,id,x,y\n0,a,0,0\n25,a,9,0\n", "frame rate", {"interval_s": 0.04}),
    ('id,path\na,"[[0,0],[9,0]]"\n', "one point of a line", {"interval_s": 2}),
    ("tid,id,x,y\n0,a,0,0\n1,a,9,0\n", "If this is a trace", {"time": "tid"}),
    ("tid,x,y\n0,0,0\n1,9,0\n2,9,0\n", "could hold times", {"time": "tid"}),
    ("0,a,0,0\n1,a,9,0\n", "name no x and y", {"time": 1, "id": 2, "x": 3, "y": 4}),
    ("time;id;x;y\n0;a;995;0\n1;a;1.005;0\n", "line 3, x is '1.005'", {"decimal": "comma"}),
    ("time,x,y\n45000.5,0,0\n45000.50002,9,0\n", "day numbers", {"time_format": "days"}),
    (
        "time,x,y\n01/02/2024 23:59:59,0,0\n02/02/2024 00:00:01,9,0\n",
        "The dates may be",
        {"time_format": "%d/%m/%Y %H:%M:%S"},
    ),
]


@pytest.mark.parametrize(
    ("text", "cause", "options"), AMBIGUOUS, ids=[case[1] for case in AMBIGUOUS]
)
def test_an_ambiguous_table_names_the_option_that_settles_it(tmp_path, text, cause, options):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(cosim.InputError, match=cause) as caught:
        make(tmp_path / "t.csv")
    assert ("traffic.table." + ("x" if "x" in options else next(iter(options)))) in str(
        caught.value
    )
    assert make(tmp_path / "t.csv", traffic__table=options).simulation.scenario.slots in (1, 2)


FCD = '<fcd-export>\n<timestep time="0">\n<vehicle id="a" x="{}" y="500"/>\n{}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_text() + "1,7,5,5\n", "lines 5 and 10: two samples of '7'"),
        (as_text() + "4,7,NaN,5\n", "line 10: x is 'NaN'"),
        (as_text() + "\n\n4,7,10", "line 12: y has no value"),
        (as_text() + "4,,10,5\n", "line 10: id has no value"),
        (as_text() + "soon,7,10,5\n", "line 10: time is 'soon'"),
        (as_text() + "4,7,10,5,2,5\n", "line 10: has more values"),
        (as_text() + "1e12,7,10,5\n", "stray time"),
        (as_text([HEADER]), "no samples"),
        (as_text().replace("007", "Мост").encode("cp1251"), "line 2: .*neither UTF-8 nor"),
        (bytes(range(256)), "not text"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 9\n", "git lfs pull"),
        ("", "empty"),
        ("time,lon,lat\n0,35.6,139.7\n1,35.6,139.7\n", "swapped"),
        ("time,x,y\n" + "".join(f"{t},{t * 1500},0\n" for t in range(9)), "max_speed_mps"),
        (FCD.format("1", "<vehicle id="), "line 4: the file is cut short"),
        (FCD.format("nan", "</timestep></fcd-export>"), "line 3: 'a' is at"),
        (
            FCD.format("1", '<vehicle id="a" x="1" y="1"/></timestep></fcd-export>'),
            "line 4: .*twice",
        ),
        ('<!DOCTYPE f [<!ENTITY e "1">]>' + FCD.format("&e;", ""), "entity 'e'"),
        ('$node_(0) set X_ 1\n$node_(0) set Y_ 1\n$ns_ at 1 "$node_(0) setdest 5 5 1', "line 3"),
        ('$ns_ at 1 "$node_(0) setdest 5 5 1"', "has no position"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, message):
    with pytest.raises(cosim.InputError, match=message):
        positions(tmp_path, text)


def test_resampling_interpolates_but_not_across_a_gap_or_a_teleport(tmp_path):
    samples = [
        (0, 0),
        (1.5, 15),
        (2.2, 22),
        (4, 58),
        (40, 100),
        (41.5, 130),
        (42, 900),
        (43, 910),
        (44, 920),
    ]
    rows = positions(tmp_path, "t,x,y\n" + "".join(f"{t},{x},0\n" for t, x in samples))
    expected = {0: 0, 1: 10, 2: 20, 3: 38, 4: 58, 40: 100, 41: 120, 43: 910, 44: 920}
    assert {row[0]: row[2] for row in rows} == pytest.approx(expected)
    assert len(imported(tmp_path / "t.csv", traffic__max_gap_s=60)) == 44


def test_a_logger_that_slows_down_has_no_gap(tmp_path):
    times_s = [*range(50), *range(50, 100, 10), 400, 401]
    rows = positions(tmp_path, "t,x,y\n" + "".join(f"{t},{t},0\n" for t in times_s))
    assert [row[0] for row in rows] == [*range(91), 400, 401]


def test_nmea_times_are_not_taken_for_seconds(tmp_path):
    text = "time,x,y\n" + "".join(f"08{t // 60:02}{t % 60:02}.00,{t},0\n" for t in range(150))
    with pytest.raises(cosim.InputError, match="run together"):
        positions(tmp_path, text)
    info = cli_json(
        "trace", "info", tmp_path / "t.csv", "--set", "traffic.table.time_format=%H%M%S%.f"
    )
    assert (info["duration_s"], info["rows"]) == (149, 150)


def test_degrees_become_true_metres_and_a_lost_fix_is_a_gap(tmp_path):
    points = [(139.7 + 2e-4 * t, 35.66 + 1e-4 * t) for t in range(100)]
    lines = [f"{t},{lat},{lon}\n" if t != 50 else "50,0,0\n" for t, (lon, lat) in enumerate(points)]
    rows = positions(tmp_path, "timestamp,Latitude,Longitude\n" + "".join(lines))
    true_m = pyproj.Geod(ellps="WGS84").inv(*points[0], *points[-1])[2]
    assert math.dist(rows[0][2:], rows[-1][2:]) == pytest.approx(true_m, abs=0.01)
    assert 50 not in [row[0] for row in rows]


def test_ns2_movements_worked_by_hand(tmp_path):
    text = """$node_(0) set X_ 0.0
        $node_(0) set Y_ 0.0
        $node_(1) set X_ 7
        $node_(1) set Y_ 8
        $god_ set-dist 0 1 2
        $ns_ at 4.0 "$node_(0) setdest 30 25 10"
        $ns_ at 1.0 "$node_(0) setdest 100 0 10"
    """
    rows = positions(tmp_path, text, "m.tcl")
    assert [row[2:] for row in rows if row[1] == "0"] == [
        (0, 0),
        (0, 0),
        (10, 0),
        (20, 0),
        (30, 0),
        (30, 10),
        (30, 20),
    ]
    assert [row[2:] for row in rows if row[1] == "1"] == [(7, 8)] * 7


@pytest.fixture
def with_person(own_city):
    """A person and a vehicle of one id, the person first, and empty steps before both."""
    (own_city / "p.rou.xml").write_text(
        '<routes><person id="1" depart="2"><walk edges="A0B0"/></person>'
        '<trip id="1" depart="4" from="A0B0" to="C0D0"/></routes>'
    )
    return write_config(own_city, route_files="p.rou.xml", end=30, step_length=0.5)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("f.xml", []),
        ("f.xml.gz", ["-H"]),
        ("f.csv", []),
        ("f.csv", ["--output.column-header", "plain", "-H"]),
        ("f.parquet", []),
        ("xml2csv.xml", []),
    ],
)
def test_each_of_sumos_fcd_formats_gives_what_we_record(with_person, tmp_path, name, options):
    fcd = tmp_path / name
    subprocess.run(
        [binary("sumo"), "-c", with_person, "--seed", "0", "--fcd-output", fcd, *options],
        check=True,
        capture_output=True,
    )
    if name == "xml2csv.xml":
        subprocess.run([sys.executable, sumo_home() / "tools/xml/xml2csv.py", fcd], check=True)
        fcd = fcd.with_suffix(".csv")
    settings = {"duration_s": 27, "traffic": {"begin_s": 0, "warmup_s": 2.5, "pedestrians": True}}
    own = pl.read_parquet(
        cosim.record(with_person, tmp_path / "own.parquet", episodes=1, overrides=settings)
    )
    assert set(own["id"]) == {"1", "person 1"}
    assert_same_positions(imported(fcd), own, 0.006)


def assert_same_positions(actual, expected, tolerance_m):
    actual, expected = (rows.sort("time_s", "id") for rows in (actual, expected))
    assert actual.select("time_s", "id").equals(expected.select("time_s", "id"))
    assert (
        np.abs((actual.select("x_m", "y_m") - expected.select("x_m", "y_m")).to_numpy()).max()
        < tolerance_m
    )


@pytest.mark.parametrize(
    ("name", "tolerance_m"),
    [("o.xml", 0.006), ("o.xml.gz", 0.006), ("o.csv", 1e-9), ("o.ns2", 0.002)],
)
def test_export_and_import_round_trip(own_city, tmp_path, name, tolerance_m):
    config = write_config(own_city, time_to_teleport=3, scale=2, end=300)
    trace = cosim.record(config, tmp_path / "t.parquet", episodes=2, overrides={"duration_s": 100})
    original = pl.read_parquet(trace).filter(episode=1)
    again = imported(cosim.export_trace(trace, tmp_path / name, episode=1))
    assert_same_positions(again, original, tolerance_m)


def test_exported_fcd_keeps_sumos_own_clock(city_trace, tmp_path):
    text = cosim.export_trace(city_trace, tmp_path / "o.xml").read_text()
    assert text.partition('<timestep time="')[2].startswith("149.0")  # a 150 s warm-up, less a step


@pytest.mark.parametrize("name", ["o.csv", "o.xml", "o.ns2"])
def test_awkward_ids_stay_text(tmp_path, name):
    ids = ["=1+1", "'=x", '<a&"b">', "[exec ls]; $x", "-5", "a,b"]
    table = pl.DataFrame(
        [(t, each, 500.0 + t, 0.0) for t in (0, 1) for each in ids], HEADER, orient="row"
    )
    table.write_parquet(tmp_path / "p.parquet")
    exported = cosim.export_trace(tmp_path / "p.parquet", tmp_path / name)
    assert set(imported(exported)["id"]) == set(ids)
    assert ",=" not in exported.read_text()
    assert name != "o.ns2" or all(
        line[0] == "#" for line in exported.read_text().splitlines() if "exec" in line
    )


def test_a_long_trace_yields_varied_episodes_whose_parts_do_not_overlap(tmp_path):
    rows = [(t, t, 0) for t in range(1300) if not 400 <= t < 620]
    (tmp_path / "t.csv").write_text("t,x,y\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    seen = {}
    for split in ("train", "select", "test"):
        env = make(tmp_path / "t.csv", duration_s=95, traffic__split=split, observation="paper")
        starts = {int(env.reset(seed=seed)[0][3]) for seed in range(200)} - {0}
        assert len(starts) >= 4
        assert not any(420 < start < 520 for start in starts)
        seen[split] = {start + slot for start in starts for slot in range(1, 96)}
    assert len(set.union(*seen.values())) == sum(map(len, seen.values()))


def test_the_worked_example_from_a_plain_table_by_one_command(tmp_path):
    (tmp_path / "t.csv").write_text(
        "time,id,x,y\n" + "".join(f"{t},a,{10 * t},0\n{t},b,0,100\n" for t in range(31))
    )
    before = snapshot(tmp_path)
    settings = ["--set", "radio.fading=none", "--set", "uav.start_m=[0,0]"]
    settings += ["--set", "physics=paper"]
    mean = cli_json("run", "t.csv", "--policy", "hover", *settings, cwd=tmp_path)["mean"]
    assert (mean["mean_aoi_s"], round(mean["return"], 3)) == (1.3, round(30 * 0.782911, 3))
    assert snapshot(tmp_path) == before


@pytest.mark.slow
def test_trace_commands(z_trace, tmp_path):
    assert cli_json("trace", "info", z_trace)["seeds"] == [10, 11, 12, 13]
    cli_json("trace", "export", z_trace, "--out", tmp_path / "z.csv")
    cli_json(
        "trace", "import", tmp_path / "z.csv", "--out", tmp_path / "z.parquet", "--set", "slot_s=2"
    )
    info = cli_json("trace", "info", tmp_path / "z.parquet")
    assert (info["duration_s"], info["slot_s"], info["episodes"]) == (500, 2, 1)
    assert "passenger" in cli("trace", "info", tmp_path / "z.csv").stdout
    assert cosim.run(tmp_path / "z.parquet").scenario.slots == 250
    again = cli("trace", "export", tmp_path / "z.csv", "--out", tmp_path / "z.csv", "--overwrite")
    assert (again.returncode, "file to be read" in again.stderr) == (2, True)
