"""Fill the cache with every kernel, so that no later start has to compile."""

import itertools
import tempfile
from pathlib import Path

import cosim
from cosim.baselines import baselines_of
from cosim.engine.simulation import Simulation
from cosim.mobility.resolving import resolve
from cosim.scenario.parts import MISSIONS

with tempfile.TemporaryDirectory() as folder:
    short = {"duration_s": 2, "traffic.warmup_s": 20}
    trace = cosim.record("city", Path(folder, "city.parquet"), episodes=2, overrides=short)
    cosim.run(cosim.export_trace(trace, Path(folder, "city.csv")))
    for mission in MISSIONS.built_in:
        for policy in baselines_of(MISSIONS.find(mission)):
            cosim.run(trace, policy, overrides={"mission": mission})
        paper = MISSIONS.find(mission).paper_settings
        general = {"observation": ["flight", "nearest", "nodes", "map"]}
        cosim.run(trace, overrides={"mission": mission, **general})
        cosim.run(trace, overrides={"mission": mission, **paper})
        fleet = {"uav.count": 2, "radio": {"bands": "shared", "channel": "buildings"}}
        cosim.run(trace, overrides={"mission": mission, **fleet}, out=Path(folder, mission))
    # With devices in front of them, the vehicles of a batch lie otherwise in memory.
    for envs, source in itertools.product((1, 2), (None, trace)):
        simulation = Simulation(resolve(cosim.load_scenario("city", short, source)), envs)
        simulation.reset(range(envs))
        simulation.close()
