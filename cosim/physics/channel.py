"""The papers' mean power gain, and any channel's gain as planners see it."""

import math
from typing import NamedTuple

from cosim.physics.path_loss import chance_by_elevation
from cosim.scenario.model_settings import Radio
from cosim.support.jit import Floats, inlined


class PowerLaw(NamedTuple):
    """The parameters of `mean_gain`, in linear units."""

    reference_gain: float
    path_loss_exponent: float
    nlos_attenuation: float  # 1 unless the line of sight is probabilistic
    los_a: float
    los_b: float


def power_law(radio: Radio, has_chance_of_sight: bool = False) -> PowerLaw:
    """Read the settings. With `has_chance_of_sight`, the gain averages over the line of sight."""
    return PowerLaw(
        math.pow(10, radio.reference_gain_db / 10),
        float(radio.path_loss_exponent),
        float(radio.nlos_attenuation) if has_chance_of_sight else 1.0,
        float(radio.los_a),
        float(radio.los_b),
    )


@inlined
def mean_gain(law: PowerLaw, ground_m: float, altitude_m: float) -> float:
    """Return the mean linear power gain at horizontal distance r and altitude h, in metres.

    g = g0 (r² + h²)^(-n / 2) (p + κ (1 - p))

    p is the probability of a line of sight, from `chance_by_elevation`. g0 is `reference_gain`, n
    is `path_loss_exponent`, and κ is `nlos_attenuation` (wireless-power paper, eqs. 6 to 10).
    """
    distance_m2 = ground_m**2 + altitude_m**2
    if law.path_loss_exponent == 2:
        gain = law.reference_gain / distance_m2
    else:
        gain = law.reference_gain * math.pow(distance_m2, -law.path_loss_exponent / 2)
    if law.nlos_attenuation == 1:
        return gain
    in_sight = chance_by_elevation(law.los_a, law.los_b, ground_m, altitude_m)
    return gain * (in_sight + law.nlos_attenuation * (1 - in_sight))


class GainTable(NamedTuple):
    """A channel's typical gain by height and horizontal distance, for planners."""

    law: PowerLaw
    gains: Floats  # [height, column]; empty if `law` gives them
    lowest_m: float
    height_step_m: float
    first_step_m: float  # column k is at k² times this distance


@inlined
def planned_gain(table: GainTable, ground_m: float, altitude_m: float) -> float:
    """Return the linear gain that a planner expects, for any channel.

    The table is read at the nearest height, and interpolated in distance.
    """
    heights, columns = table.gains.shape
    if not heights:
        return mean_gain(table.law, ground_m, altitude_m)
    row = table.gains[
        min(max(round((altitude_m - table.lowest_m) / table.height_step_m), 0), heights - 1)
    ]
    position = min(math.sqrt(ground_m / table.first_step_m), columns - 1.000001)
    return float(row[int(position)] + position % 1 * (row[int(position) + 1] - row[int(position)]))
