"""What the UAV is for: service, observation, reward and metrics."""

from cosim.engine.simulation import Simulation
from cosim.missions.aoi.mission import AoiMission
from cosim.missions.wireless_power.mission import WirelessPowerMission
from cosim.scenario import Scenario


def make_simulation(scenario: Scenario, envs: int = 1) -> Simulation:
    mission = AoiMission if scenario.mission == "aoi" else WirelessPowerMission
    return Simulation(scenario, mission, envs)
