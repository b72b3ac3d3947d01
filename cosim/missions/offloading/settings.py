"""The settings of the offloading mission."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

import cosim
from cosim.kernels import NotNegative, Positive

# Drawn uniformly between two numbers. One number stands for both.
Range = Annotated[
    tuple[Positive, Positive],
    BeforeValidator(lambda value: (value, value) if isinstance(value, int | float) else value),
    AfterValidator(lambda bounds: (min(bounds), max(bounds))),
]


class OffloadingSettings(cosim.Settings):
    """Settings of the offloading mission."""

    tasks_per_s: Positive = 0.3
    """Mean rate at which tasks reach each node, as a Poisson process."""
    task_mbit: Range = (1, 5)
    """A task's data: one number, or [lowest, highest] for a uniform draw."""
    cycles_per_bit: Range = (100, 1000)
    """A task's processor cycles for each bit, likewise."""
    deadline_s: Range = (0.5, 5)
    """The time within which a task must be finished, likewise."""
    node_ghz: Positive = 1.2
    """Speed f of a node's processor."""
    node_capacitance: NotNegative = 1e-27
    """A node's busy processor draws this × f³ watts, with f in Hz."""
    uav_ghz: Positive = 20
    """Speed of a UAV's processor, summed over its cores."""
    uav_capacitance: NotNegative = 1e-29
    """The same factor for a UAV's processor, which runs on the UAV's battery."""
    miss_penalty_s: NotNegative = 2
    """A missed task costs as much reward as a delay of its deadline plus this."""
    node_energy_price: NotNegative = 0.05
    """Penalty weight of the nodes' energy, per joule and task, against 1 per second of delay."""
    energy_price: NotNegative = 0.0005
    """Penalty weight of the UAVs' mean power, per watt."""
