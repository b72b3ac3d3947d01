"""A mission with state, random events, and an action, an observation and a script of its own."""

import numpy as np

import cosim


def longest_queue(world, speed_mps):
    """Serve the longest queue, and fly to its node."""
    queues = world.mission.queues_mbit[:, None] * _is_own(world)
    targets_m = world.node_positions_m[np.arange(world.envs)[:, None], queues.argmax(axis=2)]
    targets_m = np.where(queues.any(axis=2)[..., None], targets_m, world.uav_positions_m[..., :2])
    return {"velocity": world.towards(targets_m, speed_mps), "scores": queues / (queues + 100)}


class Downloads(cosim.Mission):
    """Nodes ask for files. In each slot, each UAV sends to the node that it scores highest."""

    name = "downloads"

    class Settings(cosim.Settings):
        file_mbit: float = 200
        requests_per_s: float = 0.02

    objectives = ["sent"]
    metrics = [
        cosim.Metric("sent_mbit", "Data sent", "Mbit", "higher", over_time="sum"),
        cosim.Metric("longest_queue_mbit", "Longest queue", "Mbit", "lower", over_time="max"),
    ]
    node_columns = [cosim.NodeColumn("queue_mbit", "Queue", "Mbit", full_scale=400)]
    actions = [cosim.Action("scores", per_node=True)]
    observations = [cosim.Observation("waiting_share")]
    baselines = {"longest": cosim.Baseline(longest_queue, parameters={"speed_mps": [10, 5]})}
    default_baseline = "longest"

    def reset(self, world):
        self.queues_mbit = np.zeros((world.envs, world.nodes))

    def step(self, world):
        asks = world.uniform("requests", world.nodes) < self.settings.requests_per_s * world.slot_s
        queues = (
            self.queues_mbit * ~world.entered + asks * self.settings.file_mbit
        ) * world.present

        may_serve = _is_own(world) & (queues[:, None] > 0)
        best = np.where(may_serve, world.actions["scores"], -np.inf).argmax(axis=2)
        links = may_serve & (np.arange(world.nodes) == best[..., None])
        sent_mbit = links * np.minimum(world.rate_bps * world.slot_s / 1e6, queues[:, None])
        self.queues_mbit = queues - sent_mbit.sum(axis=1)
        return {
            "sent": sent_mbit.sum(axis=2) / self.settings.file_mbit,
            "sent_mbit": sent_mbit.sum(axis=2),
            "longest_queue_mbit": self.queues_mbit.max(axis=1),
            "queue_mbit": self.queues_mbit,
            "links": links,
        }

    def observe(self, world):
        return {"waiting_share": (self.queues_mbit > 0).mean(axis=1, keepdims=True)}


def _is_own(world):
    """Whether this UAV is the nearest to this node, [env, uav, node]."""
    return world.serving_uav[:, None] == np.arange(world.uavs)[:, None]
