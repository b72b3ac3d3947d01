"""What a mission's compiled stages may use. `coverage` and `offloading` need nothing else.

A stage is a `@kernel` that `bind` has tied to its arguments. If the first is the `World`, the
kernel must keep to the environments of `range(*world.span)`, and cores can then share a batch. A
kernel cannot allocate, and does not check its indices.
"""

from cosim.engine.actions import POWER, SCORES, gives_scores, power_share, term_value
from cosim.engine.flight.airframe import spend
from cosim.engine.flight.steering import PACED
from cosim.engine.links import attach, powered_bps
from cosim.engine.simulation import Simulation
from cosim.engine.view import WorldView
from cosim.engine.world import NOBODY, World
from cosim.physics.rates import dbm_to_w
from cosim.scenario import Scenario
from cosim.scenario.fields import Decibels, NotNegative, Positive
from cosim.scenario.parts import IdleRule
from cosim.support.jit import Floats, Record, Records, Stage, bind, inlined, kernel, record
from cosim.support.streams import open_stream, purpose_number, uniform

__all__ = [
    "NOBODY",
    "PACED",
    "POWER",
    "SCORES",
    "Decibels",
    "Floats",
    "IdleRule",
    "NotNegative",
    "Positive",
    "Record",
    "Records",
    "Scenario",
    "Simulation",
    "Stage",
    "World",
    "WorldView",
    "attach",
    "bind",
    "dbm_to_w",
    "gives_scores",
    "inlined",
    "kernel",
    "open_stream",
    "power_share",
    "powered_bps",
    "purpose_number",
    "record",
    "spend",
    "term_value",
    "uniform",
]
