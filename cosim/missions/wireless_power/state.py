"""The state of the wireless-power mission."""

from typing import Any, NamedTuple

from cosim.engine.flight.airframe import LANDED, PILOTED
from cosim.missions.wireless_power.harvesting import Harvester
from cosim.physics.arrivals import PoissonTables
from cosim.support.jit import Floats, Ints, Record, Records, inlined, record

BUFFER = record(packets=int, rate_index=int)

TASK = record(  # what one UAV is doing
    target=int,  # the node to fly to
    target_distance_m=float,
    trigger_radius_m=float,  # an upload starts this near; never if it is negative
    source=int,  # the node that is uploading
    taken_packets=int,
    unsent_packets=float,
    elapsed_s=float,
    upload_harvest_j=float,
    # The links, as evaluated at the end of the last slot:
    rate_bps=float,
    charging_w=float,
    charged_nodes=int,
    sending_s=float,  # the part of the coming slot that the upload needs
)

OUTCOME = record(  # of one UAV's last slot
    collection=float,  # Mbit/s times the share of a full buffer delivered
    harvest_j=float,
    gained_m=float,
    finished_rate_bps=float,  # this and the next two describe an upload that ended
    finished_harvest_j=float,
    finished_nodes=int,
)

TALLY = record(
    overflowing_nodes=int,  # in the last slot
    start_packets=int,
    generated_packets=int,
    delivered_packets=int,
    dropped_packets=int,
    hovers=int,
    sum_rate_bps=float,
    harvest_j=float,
    charged_nodes=int,
)


class PowerState(NamedTuple):
    """The parameters and state arrays of the wireless-power mission, as kernels receive them."""

    collection_radius_m: float
    trigger_radius_m: float  # the maximum; the action term `trigger` is a fraction of it
    charging_radius_m: float
    serve_in_flight: bool
    charging_power_w: float
    harvester: Harvester
    buffer_packets: int
    start_packets: int
    packet_bit: float
    rates_pps: Floats  # those to draw from, then those that devices were given
    drawn_rates: int
    given_rates: Ints  # [node]: an index into the rates, or -1 to draw one
    arrivals: PoissonTables  # one table for each of the rates
    buffers: Records  # [env, node] of BUFFER
    tasks: Records  # [env, uav] of TASK
    outcomes: Records  # [env, uav] of OUTCOME
    tallies: Records  # [env] of TALLY


def state_of(simulation: Any) -> PowerState:
    """Return the `PowerState` of a simulation that runs this mission."""
    state: PowerState = simulation.mission.network
    return state


@inlined
def can_serve(state: PowerState, uav: Record) -> bool:
    """Return whether the UAV may begin an upload. The autopilot never stops to hover for one."""
    return bool(uav.mode < LANDED if state.serve_in_flight else uav.mode == PILOTED)


@inlined
def could_send(state: PowerState, uav: Record) -> bool:
    """Return whether the UAV could continue an upload in the slot that it has just flown."""
    return bool(uav.slot_energy_j > 0 if state.serve_in_flight else uav.mode == PILOTED)
