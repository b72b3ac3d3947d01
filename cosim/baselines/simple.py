"""Policies of one rule each."""

from cosim.baselines.scripts import Policy, as_policy
from cosim.engine.flight.steering import head_for
from cosim.engine.simulation import Simulation
from cosim.engine.world import World
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Singles, bind, kernel
from cosim.support.streams import Purpose, uniforms


def random(simulation: Simulation) -> Policy:
    """Make a policy that draws each action value uniformly from [-1, 1]."""
    world, actions = simulation.world, simulation.blank_actions()

    def decide() -> None:
        draws = uniforms(world.seeds, Purpose.POLICY, *actions.shape[1:], slot=world.slot.item())
        actions[:] = 2 * draws - 1

    return as_policy(decide, actions)


def hover(simulation: Simulation) -> Policy:
    """Make a policy that stays where it is until the autopilot takes over."""
    return as_policy(lambda: None, simulation.blank_actions())


def straight(simulation: Simulation, speed_mps: float) -> Policy:
    """Fly to the destination. A speed of 0 stands for that of least power."""
    world, actions = simulation.world, simulation.blank_actions()
    speed_mps = speed_mps or world.airframe.power.endurance_speed_mps
    return as_policy(bind(_go_home, world, simulation.flight.roadmap, speed_mps, actions), actions)


@kernel
def _go_home(world: World, roadmap: Roadmap | None, speed_mps: float, actions: Singles) -> None:
    airframe = world.airframe
    for env in range(len(actions) if airframe.has_destination else 0):
        for index, uav in enumerate(world.uavs[env]):
            goal_m = uav.destination_x_m, uav.destination_y_m
            head_for(airframe, roadmap, uav, goal_m, speed_mps, actions[env, index])
