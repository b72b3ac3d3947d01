import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

import gymnasium as gym
import numpy as np
import polars as pl
import psutil

from cosim.formats.trace import COLUMNS, TraceHeader, write_trace

PHYSICS = ["paper", "realistic"]
PAPER = {"physics": "paper"}
# For city and iot-field. The batteries run low within 100 s, so the chargers come into play.
GUARDED_FLEET = {
    "no_fly": [[[150, 150], [250, 150], [250, 250], [150, 250]]],
    "wind_mps": [3, -2],
    "uav.count": 2,
    "uav.altitude_m": 20,
    "uav.max_descent_mps": 4,
    "uav.start_m": [[270, 200], [290, 210]],
    "uav.battery_j": [13_000, 14_000],
    "uav.chargers": [[270, 230], [100, 200]],
    "uav.recharge_power_w": 2000,
}


def make(scenario="z-road", trace=None, **overrides):
    """An unwrapped environment. In keys, __ stands for a dot."""
    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    return gym.make("cosim/UAV-v0", scenario=scenario, overrides=overrides, trace=trace).unwrapped


def wander(seed, steps, size=2):
    """Random actions that hold a heading for a while, so that the UAV gets somewhere."""
    headings = np.random.default_rng(seed).uniform(-1, 1, (steps // 10 + 1, size))
    return np.repeat(headings, 10, axis=0)[:steps].astype(np.float32)


def rollout(env, seed, actions=None):
    """Observations and vector rewards, side by side, from the reset on."""
    if actions is None:
        actions = wander(seed, env.simulation.scenario.slots, env.simulation.actions.shape[1])
    observation, info = env.reset(seed=seed)
    rows = [np.append(observation, info["vector_reward"])]
    for action in actions:
        observation, *_, info = env.step(action)
        rows.append(np.append(observation, info["vector_reward"]))
    return np.array(rows)


def scripted_trace(path, slots, **vehicles):
    """A trace in which each vehicle is a function from the time to (x, y), or to None."""
    rows = [
        (0, float(t), name, "passenger", *map(float, at))
        for t in range(slots + 1)
        for name, position in vehicles.items()
        if (at := position(t)) is not None
    ]
    scenario = {
        "duration_s": slots,
        "area_m": [-1000, -1000, 1000, 1000],
        "traffic": {"tracked": "all"},
        "uav": {"start_m": [0, 0]},
    }
    header = TraceHeader(slot_s=1, slots=slots, start_times_s=[0], source="", scenario=scenario)
    write_trace(path, header, [pl.DataFrame(rows, COLUMNS, orient="row")])
    return path


def write(folder, name="s.yaml", **settings):
    (folder / name).write_text(json.dumps(settings))
    return folder / name


def write_config(folder, name="my.sumocfg", **options):
    """A configuration of the city's files. In names, _ stands for a hyphen."""
    options = {"net_file": "city.net.xml", "route_files": "city.rou.xml", "end": 900} | options
    lines = [f'<{key.replace("_", "-")} value="{value}"/>' for key, value in options.items()]
    (folder / name).write_text("<configuration>\n" + "\n".join(lines) + "\n</configuration>\n")
    return folder / name


def osm(folder, *elements):
    """Nodes 0 to 15 are a grid of 4 by 4, 0.001 degrees apart."""
    nodes = [f"<node id='{n}' lon='11.00{n % 4}' lat='49.00{n // 4}'/>" for n in range(16)]
    (folder / "map.osm").write_text("\n".join(["<osm>", *nodes, *elements, "</osm>"]))
    return folder / "map.osm"


def way(name, nodes, more="", **tags):
    children = [f"<nd ref='{node}'/>" for node in nodes]
    children += [f"<tag k='{key}' v='{value}'/>" for key, value in tags.items()]
    return f"<way id='{name}' {more}>{''.join(children)}</way>"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def cli(*arguments, **options):
    command = [sys.executable, "-m", "cosim.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def cli_json(*arguments, **options):
    done = cli(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def sumo_workers():
    found = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            found += [child] * ("cosim.mobility.sumo.worker" in child.cmdline())
    return found


def eventually(condition, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def litter(place):
    scratch = Path(place["env"]["TMPDIR"])
    return [
        *scratch.glob("cosim-*"),
        *scratch.parent.rglob(".partial-*"),
        *scratch.parent.rglob(".staged-*"),
    ]
