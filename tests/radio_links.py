"""Links between a UAV and devices, read from a simulation that needs no SUMO."""

import numpy as np

import cosim
from cosim.engine.simulation import Simulation
from cosim.mobility.resolving import resolve


def simulate(nodes_m, altitude_m=50, seeds=1, start_m=(0, 0), settings=None, **radio):
    """A batch after its reset, with the seeds from 0."""
    scenario = {
        "area_m": [-12_000, -12_000, 12_000, 12_000],
        "devices": {"positions_m": np.asarray(nodes_m, float).tolist()},
        "uav": {"start_m": list(start_m), "altitude_m": altitude_m},
        "radio": radio,
    }
    simulation = Simulation(resolve(cosim.load_scenario(scenario, settings or {})), seeds)
    simulation.reset(range(seeds))
    return simulation


def loss_db(simulation):
    """[seed, node]"""
    return -10 * np.log10(simulation.view.gain[:, 0])


def is_blocked(simulation):
    """[seed, node]"""
    return simulation.view.is_blocked[:, 0]


def eastward(distances_m):
    return [[distance_m, 0] for distance_m in distances_m]
