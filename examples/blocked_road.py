"""Two-way coupling: vehicles with a fresh link to the UAV learn of a blocked road, and avoid it."""

from pathlib import Path

import numpy as np

import cosim

BLOCKED = "C2D2"
SETTINGS = {
    "duration_s": 900,
    "devices": None,
    "uav.start_m": [200, 400],  # over the road that leads there
    "traffic": {
        "routes": Path(__file__).with_name("blocked_road.rou.xml"),
        "tracked": "all",
        "warmup_s": 0,
    },
}


def travel_times_s(warn: bool) -> list[float]:
    departures_s, times_s = {}, []

    def on_slot(sumo, simulation, env):
        if simulation.world.slot[0] == 1:
            sumo.edge.setMaxSpeed(BLOCKED, 1.0)
        now_s = sumo.simulation.getTime()
        departures_s.update(dict.fromkeys(sumo.simulation.getDepartedIDList(), now_s))
        times_s.extend(now_s - departures_s[each] for each in sumo.simulation.getArrivedIDList())

        has_fresh_link = simulation.world.links["is_active"][env, 0]  # data got through
        for vehicle, is_told in zip(
            simulation.nodes.traffic.tracked_ids(env), has_fresh_link, strict=True
        ):
            if warn and is_told and BLOCKED in sumo.vehicle.getRoute(vehicle):
                sumo.vehicle.setAdaptedTraveltime(vehicle, BLOCKED, 1e4)
                sumo.vehicle.rerouteTraveltime(vehicle, False)

    cosim.run("city", "hover", episodes=3, overrides=SETTINGS | {"models.on_slot": on_slot})
    return times_s


if __name__ == "__main__":
    unwarned_s, warned_s = (np.mean(travel_times_s(warn)) for warn in (False, True))
    print(
        f"Mean travel time: {unwarned_s:.0f} s without the UAV's warning, {warned_s:.0f} s with it"
    )
