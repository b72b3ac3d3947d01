# escort.py
import numpy as np
import cosim


class Escort(cosim.Mission):
    """Keep as many nodes as possible within reach."""

    name = "escort"  # also the section of its settings: escort.radius_m

    class Settings(cosim.Settings):
        radius_m: float = 150

    objectives = ["near"]  # the reward's terms
    metrics = [cosim.Metric("near_share", label="Nodes within reach", better="higher", over_time="mean")]

    def step(self, world):
        near = (world.distance_m.min(axis=1) < self.settings.radius_m) & world.present
        share = near.sum(axis=1) / np.maximum(world.present.sum(axis=1), 1)
        return {"near": share, "near_share": share}  # [env], or [env, uav]
