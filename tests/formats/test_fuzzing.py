"""Each parser reads a mangled file, or refuses it with a message. It never fails otherwise.

COSIM_FUZZ_EXAMPLES=20000 makes for a deep search.
"""

import contextlib
import io
import itertools
import os
import re
import zipfile

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cosim
from benchmarks import sample_files
from cosim.experiments.sweeps.spec import read_sweep
from cosim.formats.device_tables import read_device_table
from cosim.formats.importing import convert_trace
from cosim.formats.motion import is_trace
from cosim.formats.network import read_network
from cosim.formats.readers import Kind, kind_of
from cosim.formats.table_options import TableOptions
from cosim.mobility.buildings import read_footprints
from cosim.mobility.sumo.config import read_config
from cosim.scenario.loading import parse_overrides
from cosim.support.files import parts_of
from helpers import make

EXAMPLES = int(os.environ.get("COSIM_FUZZ_EXAMPLES", 100))
TOKENS = [
    *"\"',;:.#-+<>[]{}&*!|=$/\\ \t\n\r\0",
    *("", "0", "-1", "1e308", "1e-320", "nan", "inf", "9" * 25, "1,5", "null", "true", "all"),
    *("[]", "{}", "[[1]]", "<<", "é", "\ufeff", "\udcff", "12:00:00", "2024-02-30", "٣"),
]


def import_trace(path):
    convert_trace(path, path.with_name("out.parquet"), 1, TableOptions(), None, 70)
    rows = pl.read_parquet(path.with_name("out.parquet"))
    assert np.isfinite(rows.select("time_s", "x_m", "y_m").to_numpy()).all()


def fly_among(path):
    env = make("iot-field", devices__count=5, buildings__file=path)
    env.reset(seed=0)
    assert np.isfinite(env.step(np.ones(2))[0]).all()


def fly(path):
    scenario = cosim.load_scenario(path)
    if scenario.devices and not scenario.traffic and scenario.devices.count < 1000:
        env = make(scenario)
        env.reset(seed=0)
        observation, reward, *_ = env.step(np.ones(env.action_space.shape))
        assert np.isfinite([*observation, reward]).all()


def set_from_the_command_line(path):
    cosim.load_scenario("z-road", parse_overrides(os.fsdecode(path.read_bytes()).split("\n")))


SAMPLES = {
    "seconds.csv": (
        "time,id,x,y\n0,a,300.5,20\n1,a,310,21\n1,b,500,7\n2,a,320,22\n2,b,505,7\n",
        import_trace,
    ),
    "dates.csv": (
        "Title\ndate;time;taxi;lon;lat\n13.01.2024;08:00:00;7;11,001;49,5\n"
        "13.01.2024;08:00:02;7;11,0011;49,5\n13.01.2024;08:00:04;7;11,0012;49,5\n",
        import_trace,
    ),
    "stamps.txt": (
        "id timestamp x y\na 2024-01-13T08:00:00+01:00 300 2\na 2024-01-13T08:00:01+01:00 310 2\n",
        import_trace,
    ),
    "fcd.xml": (
        '<fcd-export><timestep time="0.0"><vehicle id="a" x="300" y="2" type="bus"/></timestep>\n'
        '<timestep time="00:00:01"><vehicle id="a" x="305" y="2"/><person id="a" x="1" y="2"/>\n'
        "</timestep></fcd-export>",
        import_trace,
    ),
    "moves.ns2": (
        '#cosim $node_(0) is ["a", "bus"]\n$node_(0) set X_ 300\n$node_(0) set Y_ 5\n'
        '$ns_ at 1 "$node_(0) setdest 330 5 10"\n$ns_ at 6 "$node_(0) set X_ 2"\n',
        import_trace,
    ),
    "devices.csv": (
        'id,x,y,rate\n"a",300,20.5,4\nb,10,200,\n',
        lambda path: read_device_table(path, TableOptions(), 100),
    ),
    "b.poly.xml": (
        '<additional><poly id="a" type="building" geo="0" shape="10,10 200,10 200,200.5 10,10">\n'
        '<param key="height" value="12 m"/></poly></additional>',
        fly_among,
    ),
    "b.osm": (
        "<osm><node id='1' lon='11' lat='49'/><node id='2' lon='11.001' lat='49'/>\n"
        "<node id='3' lon='11.001' lat='49.001'/><way id='1'><nd ref='1'/><nd ref='2'/></way>\n"
        "<way id='2'><nd ref='1'/><nd ref='3'/><nd ref='2'/></way><relation id='1'>\n"
        "<member type='way' ref='1' role='outer'/><member type='way' ref='2' role='outer'/>\n"
        "<tag k='building' v='yes'/><tag k='building:levels' v='3'/></relation></osm>",
        fly_among,
    ),
    "n.net.xml": (
        '<net><location netOffset="0,0" projParameter="+proj=utm +zone=32"/><edge id="e">\n'
        '<lane id="e_0" speed="9" length="5" allow="all" shape="0,0 5,0"/></edge></net>',
        read_network,
    ),
    "c.sumocfg": (
        '<configuration><net-file value="c.sumocfg"/><begin value="1:00:00"/><end value="4000"/>\n'
        '<step-length value="0.5"/><scale value="2"/></configuration>',
        read_config,
    ),
    "scenario.yaml": (
        "version: 1\nextends: iot-field\nslot_s: 2\ndevices: {count: 5, layout: clustered}\n"
        "uav: &u\n  count: 2\n  start_m: [[1, 2], [50, 4]]\n  battery_j: [900, 800]\n"
        "  altitude_m: 10\n  destination_m: [9, 9]\nradio: {<<: {noise_dbm: -90}, bands: shared}\n"
        "wireless_power: {buffer_mbit: 10, collection_radius_m: 500, arrival_rates_pps: [4]}\n",
        fly,
    ),
    "realistic.yaml": (
        "version: 2\narea_m: [0, 0, 400, 400]\ndevices: {count: 5}\nwind_mps: [3, -2]\n"
        "no_fly: [[[100, 100], [200, 100], [150, 180]]]\naoi: {update_size_mbit: 8}\n"
        "uav: {count: 2, battery_j: 90000, chargers: [[50, 60]], recharge_power_w: 900,\n"
        "  max_acceleration_mps2: 2, max_descent_mps: 2, clearance_m: 4}\n"
        "radio: {carrier_ghz: 2, node_height_m: 3, channels: 2, max_bits_per_hz: 6,\n"
        "  noise_figure_db: 7, rician_k: 20}\n",
        fly,
    ),
    "zones.poly.xml": (
        '<additional><poly id="a" geo="0" shape="10,10 90,10 90,90.5 10,10"/></additional>',
        lambda path: fly({"extends": "iot-field", "devices.count": 5, "no_fly": path}),
    ),
    "overrides.txt": (
        "uav.altitude_m=80\ntraffic.tracked=[a, 1.10]\nbuildings={types: [b*]}\narea_m=null",
        set_from_the_command_line,
    ),
    "sweep.yaml": (
        "scenario: z-road\nsettings: {uav.count: [1, 2]}\nagents: {a: {agent: sac, set: {x: 1}}}\n"
        "policies: [hover]\nseeds: [0, 1]\nsteps: 1_000\n",
        lambda path: read_sweep(path, False),
    ),
}


@st.composite
def mangled(draw, text):
    words = re.findall(r"(?s)[\w.]+|.", text)
    values = [at for at, word in enumerate(words) if word[0].isalnum()]
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.sampled_from(values) | st.integers(0, len(words) - 1))
        word = draw(st.sampled_from(TOKENS) | st.sampled_from(words))
        words[at] = draw(st.sampled_from([word, word, words[at] + word]))
    return "".join(words).encode(errors="surrogateescape")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mangled_file_is_read_or_refused(tmp_path, name):
    (text, read), path = SAMPLES[name], tmp_path / name
    path.write_text(text)
    read(path)

    @given(mangled(text))
    @settings(max_examples=EXAMPLES)
    def check(content):
        path.unlink()
        path.write_bytes(content)
        with contextlib.suppress(cosim.InputError):
            read(path)

    check()


def read_trace(path):
    if kind_of(path) == Kind.TABLE:
        is_trace(path)
    import_trace(path)


def read_devices(path):
    is_trace(path)
    assert np.isfinite(read_device_table(path, TableOptions(), 100)[:2]).all()


def read_polygons(path):
    for building in itertools.chain(*read_footprints(path, ("building",))):
        assert all(len(ring) > 2 and np.isfinite(ring).all() for ring in building.rings)


KINDS = {
    "trace": (sample_files.TRACES, sample_files.motion(2, 3), read_trace),
    "devices": (sample_files.DEVICES, sample_files.sites(3), read_devices),
    "polygons": (sample_files.POLYGONS, sample_files.blocks(1), read_polygons),
}


@st.composite
def with_bytes_changed(draw, content):
    used = [at for at, byte in enumerate(content) if byte]  # a GeoPackage is mostly zeros
    changed = bytearray(content)
    for at in draw(st.lists(st.sampled_from(used), min_size=1, max_size=4)):
        changed[at] = draw(st.sampled_from([0, 1, 127, 255]) | st.integers(0, 255))
    return bytes(changed[: draw(st.just(None) | st.just(None) | st.sampled_from(used))])


@st.composite
def with_a_member_mangled(draw, content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = draw(st.sampled_from([name for name in members if re.search("sheet|book|String", name)]))
    members[name] = draw(mangled(members[name].decode()))
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in KINDS for name in KINDS[kind][0]]
)
def test_a_mangled_file_of_each_format_is_read_or_refused(tmp_path, kind, name):
    (writers, content, read), path = KINDS[kind], tmp_path / name
    writers[name](path, content)
    parts = {part: part.read_bytes() for part in parts_of(path)}

    @given(st.sampled_from(list(parts)), st.data())
    @settings(max_examples=EXAMPLES // 10)
    def check(part, data):
        whole = parts[part]
        ways = mangled(whole.decode()) if whole.isascii() else with_bytes_changed(whole)
        ways |= with_a_member_mangled(whole) if part.suffix == ".xlsx" else st.nothing()
        for each, original in (parts | {part: data.draw(ways)}).items():
            each.unlink()
            each.write_bytes(original)
        with contextlib.suppress(cosim.InputError):
            read(path)

    check()
