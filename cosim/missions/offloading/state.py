"""The state of the offloading mission. Times count from the episode's start."""

from typing import NamedTuple

from cosim.kernels import Records, record

TASK = record(
    node=int,
    uav=int,  # whose processor has taken its offloaded part, if any
    born_s=float,
    due_s=float,
    unsent_bit=float,
    offloaded_cycles=float,
    local_done_s=float,  # when each part ends, or would without the deadline
    remote_done_s=float,
    is_on_air=bool,
)
# Processors work first come, first served.
_PROCESSOR = {"free_s": float, "owed_s": float}  # when it is next idle; work not yet paid for
CLIENT = record(
    **_PROCESSOR,
    queue_s=float,  # the work that waits for its processor
    uav=int,  # the one that it sends to
    rate_bps=float,
    power_share=float,
    offload=float,  # the share of its new tasks to offload; below 0 for the earliest finish
    score=float,
    has_left=bool,
    is_on_air=bool,
    airtime_s=float,  # in this slot
)
SERVER = record(**_PROCESSOR, busy_channels=int)
TALLY = record(
    uploading=int,  # the lengths of the two lists of tasks
    running=int,
    arrived=int,
    finished=int,
    missed=int,
    delay_s=float,
    node_energy_j=float,
    arrived_bit=float,
    offloaded_bit=float,
)


class Rules(NamedTuple):
    """The settings, as kernels take them."""

    tasks_per_s: float
    task_bit: tuple[float, float]
    cycles_per_bit: tuple[float, float]
    deadline_s: tuple[float, float]
    node_hz: float
    uav_hz: float
    node_w: float  # of a busy processor
    uav_w: float
    radio_w: float  # a node's, at full power
    channels: int
    shares_band: bool
    miss_penalty_s: float
    node_energy_price: float
    energy_price: float
    stream: int


class Queues(NamedTuple):
    """The arrays of a batch."""

    uploading: Records  # [env, task] of TASK; the next to be sent is the last
    running: Records  # [env, task]: those that need the uplink no more
    clients: Records  # [env, node] of CLIENT
    servers: Records  # [env, uav] of SERVER
    tallies: Records  # [env] of TALLY
