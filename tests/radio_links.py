"""Links between a UAV and devices, read from a simulation that needs no SUMO."""

import numpy as np

import cosim
from cosim.engine.simulation import Simulation
from cosim.mobility.resolving import resolve
from helpers import make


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


def channel_with(rates_mbps):
    """A node at x = i gets the i-th rate, on 1 MHz with an SNR equal to its gain."""

    def gains(uavs_m, nodes_m):
        return 2.0 ** np.take(rates_mbps, nodes_m[:, 0].astype(int), mode="clip") - 1

    radio = {"bandwidth_hz": 1e6, "uplink_power_dbm": 0, "noise_dbm": 0, "fading": "none"}
    return {"radio": radio | {"max_bits_per_hz": None}, "models": {"channel": gains}}


def field(rates_mbps, **overrides):
    devices = {"positions_m": [[x, 0] for x in range(len(rates_mbps))]}
    scenario = {"area_m": [-99, -99, 99, 99], "devices": devices, **channel_with(rates_mbps)}
    return make(scenario, **{"duration_s": 120, **overrides})
