"""What a planner takes the nodes' future to be: the true one, or an extrapolation."""

import math
from collections.abc import Iterator

import numpy as np

from cosim.engine.simulation import Simulation
from cosim.mobility.nodes import Nodes
from cosim.support.errors import InputError
from cosim.support.jit import Records


class TrueFuture:
    """Traffic does not depend on the UAV, so a twin of its source can run ahead."""

    is_known = True

    def __init__(self, simulation: Simulation) -> None:
        scenario, self._world = simulation.scenario, simulation.world
        if scenario.models.on_slot:
            raise InputError("lookahead cannot foresee what models.on_slot does.")
        self._seeds, self._slot = self._world.seeds.copy(), np.array([-1])
        unseen = scenario.varied({"traffic.backend": "libsumo"} if scenario.is_live else {})
        self._twin = Nodes(unseen, self._seeds, self._slot)
        self._kept: dict[int, Records] = {}
        simulation.on_close.append(self._twin.close)

    def nodes(self, slots: int) -> Iterator[Records]:
        """Yield the nodes [env, node] of the next slots."""
        world, now = self._world, self._world.slot.item()
        has_passed = self._slot[0] > now and now + 1 not in self._kept
        if self._slot[0] < 0 or has_passed or (self._seeds != world.seeds).any():
            self._seeds[:], self._slot[0], self._kept = world.seeds, 0, {}
            self._twin.reset()
        self._kept = {slot: nodes for slot, nodes in self._kept.items() if slot > now}
        for slot in range(now + 1, now + slots + 1):
            while self._slot[0] < slot:
                self._slot[0] += 1
                for stage in self._twin.stages:
                    stage()
            if slot not in self._kept:
                self._kept[slot] = self._twin.state.copy()
            yield self._kept[slot]


class Extrapolation:
    """Each node goes straight on, and slows with the time constant `trust_s`, since it may turn.

    Nobody enters, and a vehicle that crosses the area's edge has left.
    """

    is_known = False

    def __init__(self, simulation: Simulation, trust_s: float) -> None:
        if trust_s <= 0:
            raise InputError("mpc: trust_s should be a number above 0.")
        self._world, self._trust_s = simulation.world, trust_s

    def nodes(self, slots: int) -> Iterator[Records]:
        """Yield the nodes [env, node] of the next slots."""
        airframe, nodes = self._world.airframe, self._world.nodes.copy()
        kept = math.exp(-airframe.slot_s / self._trust_s)
        nodes["entered"] = False
        for _ in range(slots):
            for axis, lowest_m, highest_m in zip(
                "xy", *np.reshape(airframe.area_m, (2, 2)), strict=True
            ):
                at_m, speed_mps = nodes[f"{axis}_m"], nodes[f"v{axis}_mps"]
                at_m += speed_mps * self._trust_s * (1 - kept)
                speed_mps *= kept
                nodes["present"] &= (lowest_m <= at_m) & (at_m <= highest_m) | (speed_mps == 0)
            yield nodes
