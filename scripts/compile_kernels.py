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
    for mission, physics in itertools.product(MISSIONS.built_in, ("realistic", "paper")):
        chosen = {"mission": mission, "physics": physics}
        for policy in baselines_of(MISSIONS.find(mission)):
            cosim.run(trace, policy, overrides=chosen)
        cosim.run(trace, overrides=chosen | {"observation": "rows"})
        general = {"observation": ["flight", "nearest", "nodes", "rates", "map"]}
        cosim.run(trace, overrides=chosen | general)
        cosim.run(trace, overrides=chosen | MISSIONS.find(mission).paper_settings)
        # The flight is compiled apart for each set of: obstacles, other UAVs, and a landing.
        for count, blocks, battery_j in itertools.product((1, 2), (False, True), (None, 1e5)):
            flight = {"uav.count": count, "uav.battery_j": battery_j, "uav.altitude_m": 10}
            cosim.run(trace, overrides=chosen | flight | {"buildings.block_flight": blocks})
        fleet = {"uav.count": 2, "radio": {"bands": "shared", "channel": "buildings"}}
        cosim.run(trace, overrides=chosen | fleet, out=Path(folder, mission + physics))
    for name in cosim.builtin_names():
        cosim.run(name, episodes=1)
        cosim.run(name, "pretrained", episodes=1)
    for agent in ("sac", "es"):
        cosim.train("iot-field", agent, Path(folder, agent), steps=2000)
    # With devices in front of them, the vehicles of a batch lie otherwise in memory.
    for envs, source in itertools.product((1, 2), (None, trace)):
        simulation = Simulation(resolve(cosim.load_scenario("city", short, source)), envs)
        simulation.reset(range(envs))
        simulation.close()
