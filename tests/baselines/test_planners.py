"""`mpc` and `lookahead`: what each may know, and that they improve on the scripts."""

import numpy as np
import pytest

import cosim
from cosim.baselines import baselines_in
from helpers import make, scripted_trace


@pytest.mark.parametrize("name", cosim.builtin_names())
@pytest.mark.slow(but="iot-field|z-road|roundabout")
def test_lookahead_earns_more_than_each_script_when_it_follows_the_best(name, tmp_path):
    scenario = cosim.load_scenario(name, {"duration_s": 100, "uav.destination_m": None})
    if scenario.is_live:
        trace = cosim.record(scenario, tmp_path / "t.parquet", episodes=2)
        scenario = cosim.load_scenario(scenario, trace=trace)
    scripts = baselines_in(scenario)
    earned = {
        key: cosim.run(scenario, key, episodes=2).mean["return"]
        for key in scripts.keys() - {"mpc", "lookahead"}
    }
    best = max((key for key in earned if scripts[key].cost <= 10), key=earned.get)
    planned = cosim.run(scenario, f"lookahead:follows={best}", episodes=2)
    assert planned.mean["return"] > max(earned.values())


def test_it_plans_for_each_uav_of_a_fleet():
    overrides = {"mission": "aoi", "uav.count": 3, "duration_s": 80, "area_m": [0, 0, 900, 900]}
    overrides |= {"devices.count": 15}
    script, planner = (
        cosim.run("iot-field", x, overrides=overrides).mean for x in ("stalest", "lookahead")
    )
    assert planner["return"] > script["return"]
    assert planner["mean_aoi_s"] < script["mean_aoi_s"]


def actions_of(policy, scenario, slots, **overrides):
    with make(scenario, **overrides) as env:
        act, (seen, _), actions = cosim.make_policy(policy, env), env.reset(seed=0), []
        for _ in range(slots):
            actions.append(act(seen))
            seen, *_ = env.step(actions[-1])
    return np.array(actions)


def test_only_lookahead_knows_where_a_vehicle_will_turn(tmp_path):
    def trace(side):
        path = tmp_path / f"{side}.parquet"
        return scripted_trace(
            path, 80, car=lambda t: (15 * min(t, 20), side * 25 * max(t - 20, 0) / 2)
        )

    traces = trace(1), trace(-1)
    for policy, is_causal in [("mpc", True), ("lookahead", False)]:
        north, south = (actions_of(policy, each, 20, mission="coverage") for each in traces)
        assert (north == south).all() == is_causal
        assert north[:, 0].mean() > 0.3


class Lottery(cosim.Mission):
    """In each slot, either the east or the west pays, by chance."""

    objectives = ["won"]

    def step(self, world):
        is_east = world.uniform("side") < 0.5
        return {"won": np.where(is_east, 1, -1) * world.uav_velocities_mps[:, 0, 0] / 20}


def test_only_lookahead_knows_the_coming_random_draws():
    overrides = {"mission": Lottery, "duration_s": 40, "devices.count": 1, "uav.max_speed_mps": 2}
    mpc, lookahead = (
        cosim.run("iot-field", f"{name}:horizon_s=10", episodes=30, overrides=overrides)
        for name in ("mpc", "lookahead")
    )
    assert lookahead.mean["return"] > 2
    assert abs(mpc.mean["return"]) < 0.3


def test_mpc_follows_the_best_tuned_script_and_improves_on_it():
    overrides = {"duration_s": 30, "traffic.warmup_s": 60}
    policies = ["centroid", "stalest", "pull", "mpc:trust_s=20,horizon_s=20"]
    *_, planner = (
        results := cosim.compare("roundabout", policies, episodes=8, overrides=overrides).results
    ).values()
    script = results[planner.parameters["follows"]]
    assert planner.parameters.items() >= script.parameters.items()
    assert planner.mean["return"] > script.mean["return"]


def test_a_stated_script_and_its_stated_parameters_are_kept():
    overrides = {"duration_s": 20, "devices.count": 9}
    planners = ["hover", "lookahead:follows=planner,harvest_price=0.3,horizon_s=10"]
    (*_, tuned) = cosim.compare(
        "iot-field", planners, episodes=2, overrides=overrides
    ).results.values()
    assert (
        tuned.parameters.items()
        >= {"follows": "planner", "harvest_price": 0.3, "horizon_s": 10}.items()
    )
    assert tuned.scenario.action_names == ["velocity", "trigger"]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("mpc:follows=lookahead", "can follow no script 'lookahead'"),
        ("mpc:follows=hover,lead_s=2", "mpc: there is no parameter 'lead_s'"),
        ("mpc:horizon=20", "mpc: there is no parameter 'horizon'.*horizon_s"),
        ("mpc:horizon_s=0", "horizon_s should be above 0"),
        ("mpc:trust_s=0", "trust_s should be a number above 0"),
        ("tour", "tour needs devices"),
    ],
)
def test_a_mistake_is_named(z_trace, policy, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.run(z_trace, policy)
