"""The traffic must be what plain `sumo` makes of the same files."""

import math
import random
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.formats.trace import read_header
from cosim.mobility.sumo.install import run_tool
from helpers import make, rollout, snapshot, way, write_config

STEADY = 'begin="0" end="3600" period="10"'


@pytest.fixture(scope="session")
def network(tmp_path_factory):
    """One kilometre at 10 m/s, with a junction halfway."""
    folder = tmp_path_factory.mktemp("road")
    nodes = [f'<node id="{name}" x="{500 * i}" y="0"/>' for i, name in enumerate("wme")]
    edges = [f'<edge id="{e}" from="{a}" to="{b}" speed="10"/>' for e, a, b in ("awm", "bme")]
    (folder / "n.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
    (folder / "e.xml").write_text(f"<edges>{''.join(edges)}</edges>")
    run_tool("netconvert", ["-n", "n.xml", "-e", "e.xml", "-o", "road.net.xml"], folder, folder)
    return folder / "road.net.xml"


@pytest.fixture
def road(network, tmp_path):
    """Writes a configuration. Each flow is given by its attributes."""
    folder = tmp_path / "mine"
    folder.mkdir()

    def write(*flows, additional="", top_speed_mps=10, **options):
        lines = [f'<vType id="car" sigma="0" speedDev="0" maxSpeed="{top_speed_mps}"/>']
        lines += ['<route id="r" edges="a b"/>']
        for index, flow in enumerate(flows):
            tag = "vehicle" if flow.startswith("depart=") else "flow"
            lines += [f'<{tag} id="f{index}" type="car" route="r" departSpeed="max" {flow}/>']
        (folder / "road.rou.xml").write_text("\n".join(["<routes>", *lines, "</routes>"]))
        (folder / "road.add.xml").write_text(f"<additional>{additional}</additional>")
        files = {"route_files": "road.rou.xml", "additional_files": "road.add.xml"}
        return write_config(folder, net_file=network, **files, **{"end": 3600} | options)

    return write


def recorded(config, episodes=3, **overrides):
    out = config.parent.with_name("t.parquet")
    cosim.record(config, out, episodes=episodes, overrides=overrides, overwrite=True)
    return pl.read_parquet(out), read_header(out)


def present(config):
    rows, header = recorded(config)
    return (rows.group_by("episode").len()["len"] / (header.slots + 1)).to_list()


def moves_m(rows):
    east_m, north_m = (pl.col(axis).diff().over("episode", "id") for axis in ("x_m", "y_m"))
    return rows.select((east_m**2 + north_m**2).sqrt()).to_series().drop_nulls()


def plain_counts(config, seed=0):
    """The vehicles on the road at each time, from SUMO's own summary."""
    (config.parent / "out").mkdir(exist_ok=True)
    options = ["--route-steps", "0", "--seed", str(seed), "--summary-output", "summary.xml"]
    run_tool("sumo", ["-c", config.name, *options], config, config.parent)
    steps = ElementTree.parse(config.parent / "summary.xml").iter("step")
    return {round(float(step.get("time")), 2): int(step.get("running")) for step in steps}


def draw_configuration(draw, is_random):
    begin_s, length_s = draw.choice([0, 0, 600, 25_200]), draw.choice([1500, 2400, 3600])
    end_s = begin_s + length_s

    def flow():
        first_s = begin_s + draw.choice([0, 0, 7, 300])
        times = draw.choice(["", f'begin="{first_s}" ']), f'end="{end_s - draw.choice([0, 200])}" '
        period_s = draw.randint(15, 50)
        number = f'number="{int(length_s / period_s * draw.choice([0.5, 1]))}" '
        spacings = [f'period="{period_s}"', f'vehsPerHour="{3600 / period_s}"']
        if is_random:
            spacings = [f'probability="{2 / period_s}"', f'period="exp({2 / period_s})"']
        forms = [draw.choice(["", times[1], number]) + each for each in spacings]
        return times[0] + draw.choice(forms + [number, times[1] + number] * (not is_random))

    flows = [flow() for _ in range(draw.randint(1, 3))]
    flows += draw.choice([[], [], ['depart="begin"'], [f'depart="{begin_s + 900}"']])
    outputs = [
        f'<edgeData id="e" file="edges.xml" end="{begin_s + 300}"/>',
        '<laneData id="l" file="out/lanes.xml"/>',
        '<inductionLoop id="d" lane="a_0" pos="250" period="60" file="out/loop.xml"/>',
    ]
    options = {"begin": begin_s, "end": end_s, "step_length": draw.choice([1, 1, 0.5, 0.2])}
    options |= draw.choice([{}, {"tripinfo_output": "trips.xml"}, {"scale": 2}, {"scale": 0.5}])
    options["additional"] = "".join(draw.sample(outputs, draw.randint(0, 3)))
    return flows, options | {"top_speed_mps": draw.choice([10, 10, 4])}


def episode_times_s(header):
    return np.add.outer(header.start_times_s, np.arange(header.slots + 1)).round(2)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow(but=r"\[\d*0\]")
def test_generated_configurations_have_sumos_vehicles_at_every_time(road, seed):
    flows, options = draw_configuration(random.Random(seed), is_random=False)
    config = road(*flows, **options)
    rows, header = recorded(config)
    ours = np.zeros((header.episodes, header.slots + 1))
    np.add.at(ours, (rows["episode"].to_numpy(), rows["time_s"].cast(int).to_numpy()), 1)
    plain = np.vectorize(plain_counts(config).get)(episode_times_s(header))
    assert ours.mean(axis=1) == pytest.approx(plain.mean(axis=1), rel=0.01)
    assert np.abs(ours - plain).max() <= 1


@pytest.mark.parametrize("seed", [*range(30, 37), 406])
@pytest.mark.slow
def test_generated_random_flows_have_sumos_vehicles_on_average(road, seed):
    flows, options = draw_configuration(random.Random(seed), is_random=True)
    config = road(*flows, **options | {"step_length": 1})
    rows, header = recorded(config, episodes=16)
    ours = np.bincount(rows["episode"], minlength=16) / (header.slots + 1)
    plain = [
        np.mean(list(map(plain_counts(config, 100 + episode).get, times_s)))
        for episode, times_s in enumerate(episode_times_s(header))
    ]
    gaps = ours - plain
    assert abs(gaps.mean()) < 3.5 * gaps.std(ddof=1) / math.sqrt(len(gaps))


@pytest.mark.parametrize(
    ("flow", "options", "vehicles"),
    [
        ('begin="0" number="200"', {"end": 1000}, 20),
        ('begin="300" number="140"', {"end": 1000}, 20),
        ('end="3600" number="240"', {}, 100 / 15),
        (STEADY, {"additional": '<edgeData id="e" file="e.xml" end="300"/>'}, 10),
        (STEADY, {"additional": '<laneData id="l" file="l.xml"/>'}, 10),
        (STEADY, {"osg_view": "false"}, 10),
        (STEADY, {"top_speed_mps": 2}, 50),
    ],
)
def test_the_vehicles_present_are_the_trips_length_over_the_headway(road, flow, options, vehicles):
    assert present(road(flow, **options)) == pytest.approx([vehicles] * 3, rel=0.02)


def test_outputs_need_no_folder_and_inputs_are_still_found(road, tmp_path):
    config = road(STEADY, additional='<include href="more/detectors.xml"/>')
    (more := config.parent / "more").mkdir()
    (more / "limits.xml").write_text('<additional><step time="0" speed="5"/></additional>')
    (more / "detectors.xml").write_text(
        '<additional><inductionLoop id="d" lane="a_0" pos="9" period="60" file="out/loop.xml"/>'
        '<variableSpeedSign id="v" lanes="b_0" file="limits.xml"/></additional>'
    )
    before = snapshot(config.parent)
    assert present(config) == pytest.approx([15] * 3, rel=0.02)
    assert snapshot(config.parent) == before


def test_flows_out_of_order_all_drive(road):
    flows = [f'begin="{begin}" end="600" period="20"' for begin in (0, 300, 5)]
    rows, _ = recorded(road(*flows, end=700))
    assert set(rows["id"].str.slice(0, 2)) == {"f0", "f1", "f2"}


def test_a_begin_past_the_configurations_end_runs_on_from_its_start(road):
    settings = {"duration_s": 10, "traffic.begin_s": 1000, "traffic.warmup_s": 0}
    rows, _ = recorded(road(STEADY, end=900), 1, **settings)
    assert len(rows) / 11 == pytest.approx(10, abs=0.2)


def test_mesoscopic_vehicles_move_evenly_and_are_sumos(road):
    config = road(STEADY, mesosim="true")
    rows, header = recorded(config)
    assert moves_m(rows).to_numpy() == pytest.approx(10, abs=0.11)
    plain = np.vectorize(plain_counts(config).get)(episode_times_s(header))
    assert len(rows) == plain.sum()


def test_mesoscopic_traffic_at_junctions_never_jumps_and_replays_exactly(own_city):
    config = write_config(own_city, mesosim="true")
    rows, _ = recorded(config, 1, duration_s=300)
    assert moves_m(rows).max() < 40
    replayed = rollout(make(own_city.with_name("t.parquet")), 0)
    for backend in ("libsumo", "traci"):
        with make(config, duration_s=300, traffic__backend=backend) as live:
            assert (rollout(live, 0) == replayed).all()


@pytest.fixture
def ring(tmp_path):
    """A small ring on which those who enter have the right of way, so that it can lock."""
    compass = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    nodes = [
        f"<node id='{first + i}' lon='{11 + east * 1.54 * far}' lat='{49.6 + north * far}'/>"
        for first, far in [(1, 0.00016), (11, 0.0018)]
        for i, (east, north) in enumerate(compass)
    ]
    ways = [
        way(21 + i, [1 + i, 1 + (i + 1) % 4], highway="residential", oneway="yes") for i in range(4)
    ]
    ways += [way(31 + i, [11 + i, 1 + i], highway="residential") for i in range(4)]
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "ring.osm").write_text("\n".join(["<osm>", *nodes, *ways, "</osm>"]))
    return tmp_path / "mine" / "ring.osm"


def test_generated_traffic_is_thinned_until_it_flows(ring):
    rows, header = recorded(ring, 20)
    assert 1 < len(rows) / 20 / header.slots < 20
    assert (moves_m(rows) < 0.1).mean() < 0.1
