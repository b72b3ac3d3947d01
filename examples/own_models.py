"""A channel, a propulsion model, a scheduler, a reward and a policy of your own.

From this folder, on the command line:
    cosim run iot-field --set models.channel=own_models:two_slope
"""

import numpy as np

import cosim


def two_slope(uavs_m, nodes_m):
    """Free space up to 15 m, and the fourth power of the distance beyond."""
    distances_m = np.hypot(np.linalg.norm(uavs_m[:, :2] - nodes_m, axis=1), uavs_m[:, 2])
    return 1e-3 * distances_m**-2 * np.minimum(15 / distances_m, 1) ** 2


def small_quadcopter(speeds_mps):
    return 90 - 2.5 * speeds_mps + 0.15 * speeds_mps**2


def fullest_nearby(simulation):
    uavs, nodes = simulation.world.uavs[:, :, None], simulation.world.nodes[:, None]
    distances_m = np.hypot(uavs["x_m"] - nodes["x_m"], uavs["y_m"] - nodes["y_m"])
    return simulation.mission.network.buffers["packets"][:, None] / (distances_m + 50)


def data_and_energy(simulation, terms):
    """Two of the mission's objectives."""
    return terms[:, [0, 2]]


def to_target(observation):
    """With observation: paper, the first two features are the way to the target."""
    return np.clip(observation[:2] / 20, -1, 1)


if __name__ == "__main__":
    models = {
        "channel": two_slope,
        "propulsion": small_quadcopter,
        "scheduler": fullest_nearby,
        "reward": data_and_energy,
    }
    results = cosim.run(
        "iot-field", to_target, overrides={"models": models, "observation": "paper"}
    )
    print(f"{results.mean['data_mbit']:.0f} Mbit at {results.mean['mean_power_w']:.0f} W")
