import numpy as np
import pytest

import cosim
from helpers import cli, cli_json, make, rollout

SHORT = {"duration_s": 120}


def free_space(uavs_m, nodes_m):
    return 1e-3 / (np.square(uavs_m[:, :2] - nodes_m).sum(axis=1) + uavs_m[:, 2] ** 2)


def priority(simulation):
    network = simulation.mission.network
    return (network.rates_pps[network.buffers["rate_index"]] * network.buffers["packets"])[:, None]


def test_own_copies_of_the_built_in_models_give_the_same_flights():
    def mean(policy, **overrides):
        return cosim.run("iot-field", policy, overrides=SHORT | overrides).mean

    assert mean("stalest", mission="aoi", models={"channel": free_space}) == pytest.approx(
        mean("stalest", mission="aoi")
    )
    assert mean("max-speed", models={"scheduler": priority}) == mean("max-speed")
    assert mean("max-speed", models={"scheduler": lambda *a: -priority(*a)}) != mean("max-speed")


def test_an_own_propulsion_model_sets_the_power_and_the_autopilots_speed():
    env = make(
        "iot-field",
        mission="aoi",
        uav={"start_m": [0, 0], "destination_m": [100, 0]},
        duration_s=12,
        models__propulsion=lambda speeds: 100 + speeds**2,
    )
    rollout(env, 0, np.zeros((12, 2)))
    assert env.metrics["energy_j"] == pytest.approx(2 * 100 + 10 * 200)  # least J/m at 10 m/s


@pytest.mark.parametrize(
    ("reward", "size"),
    [(lambda _, terms: 2 * terms[:, 2], 1), (lambda _, terms: terms[:, [2, 2]], 2)],
)
def test_an_own_reward_sets_the_reward_space(reward, size):
    env = make("iot-field", models__reward=reward)
    env.reset(seed=0)
    assert env.reward_dim == size
    assert env.step(np.zeros(2))[1] == pytest.approx(-2 * 168.49 / 100)


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ({"channel": lambda uavs, nodes: -80 * np.ones(len(uavs))}, "not decibels"),
        ({"channel": lambda uavs, nodes: 1}, "should return shape"),
        ({"propulsion": lambda speeds: speeds}, "finite positive"),
        ({"reward": lambda _, terms: terms * np.nan}, "finite"),
        ({"channel": "no_such_module:f"}, "cannot be loaded"),
        ({"channel": "not a name"}, "module:attribute"),
    ],
)
def test_a_wrong_model_is_named(models, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.run("iot-field", overrides={"mission": "aoi", "models": models})


def test_a_policy_function_gets_one_observation_unless_it_asks_for_batches():
    shapes = set()

    def policy(seen):
        shapes.add(seen.shape[:-1])
        return seen[..., :2]

    alone = cosim.run("iot-field", policy, episodes=3, overrides=SHORT)
    policy.batched = True
    assert cosim.run("iot-field", policy, episodes=3, overrides=SHORT).episodes == alone.episodes
    assert shapes == {(), (3,)}


def test_a_file_runs_code_only_with_the_flag(tmp_path):
    (tmp_path / "mine.py").write_text(
        "open('ran', 'w').close()\npower = lambda speeds: 0 * speeds + 50\nstill = lambda _: [0, 0]"
    )
    (tmp_path / "base.yaml").write_text("extends: z-road\nmodels.propulsion: mine:power")
    (tmp_path / "s.yaml").write_text("extends: base.yaml")
    for command in (["run"], ["record", "--out", "t.parquet"], ["new", "x", "--from"]):
        done = cli(*command, "s.yaml", cwd=tmp_path)
        assert (done.returncode, "--allow-code" in done.stderr) == (2, True)
    # Nor do the files that such a scenario leaves behind.
    cli_json(
        "record", "s.yaml", "--allow-code", "--episodes", 1, "--out", "t.parquet", cwd=tmp_path
    )
    assert cli_json("run", "t.parquet", cwd=tmp_path)["mean"]["mean_power_w"] > 100
    assert not (tmp_path / "ran").exists()

    arguments = ["--allow-code", "--policy", "mine:still", "--episodes", 1, "--out", "flight"]
    assert cli_json("run", "s.yaml", *arguments, cwd=tmp_path)["mean"]["mean_power_w"] == 50
    assert "--allow-code" in cli("run", "flight", cwd=tmp_path).stderr


def test_a_callback_changes_the_traffic_alike_on_every_backend():
    refusals = []

    def stop_the_first(sumo, simulation, env):
        sumo.vehicle.setSpeed("target.0", 0)
        try:
            sumo.vehicle.getSpeed("nobody")
        except sumo.TraCIException as error:
            refusals.append(str(error))

    settings = {"duration_s": 130, "models__on_slot": stop_the_first, "observation": "paper"}
    with (
        make(**settings) as own,
        make(**settings) as worker,
        make(**settings, traffic__backend="traci") as socket,
    ):
        flights = [rollout(env, 0) for env in (own, worker, socket)]
    assert flights[0][-1, 3] < -950
    assert all((flight == flights[0]).all() for flight in flights)
    assert len(refusals) == 3 * 130
    assert all("nobody" in refusal for refusal in refusals)


def test_a_coupled_scenario_refuses_replay(z_trace, tmp_path):
    coupled = {"models.on_slot": lambda *_: None}
    for attempt in (
        lambda: cosim.run("z-road", trace=z_trace, overrides=coupled),
        lambda: cosim.record("z-road", tmp_path / "t.parquet", episodes=1, overrides=coupled),
        lambda: cosim.train("z-road", "sac", tmp_path / "run", overrides=coupled),
    ):
        with pytest.raises(cosim.InputError, match="lets the flight change the traffic"):
            attempt()
