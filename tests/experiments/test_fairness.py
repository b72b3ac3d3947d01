"""Scripts get the learners' airframe and tuning, and nobody is judged on traffic it has seen."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.experiments.training import traffic as training_traffic
from cosim.scenario.parts import MISSIONS
from cosim_agents.seeds import SELECTION_SEED
from helpers import GUARDED_FLEET, PAPER, PHYSICS, cli, make, scripted_trace

NO_FADING = PAPER | {"radio.fading": "none"}


@pytest.fixture(autouse=True)
def _few_recordings(monkeypatch):
    monkeypatch.setattr(training_traffic, "_MOST_EPISODES", 16)


def first_actions(trace, policy, steps=1, **overrides):
    env = make(trace, **NO_FADING, **overrides)
    act, (observation, _) = cosim.make_policy(policy, env), env.reset(seed=0)
    for _ in range(steps):
        observation, *_ = env.step(np.zeros(2))
    return act(observation)


@pytest.mark.parametrize("policy", ["centroid", "stalest", "pull"])
def test_a_script_flies_as_fast_as_the_airframe_and_its_battery_allow(tmp_path, policy):
    trace = scripted_trace(tmp_path / "t.parquet", 20, far=lambda t: (900, 0))
    assert first_actions(trace, policy) == pytest.approx([1, 0])
    assert first_actions(trace, f"{policy}:speed_mps=12") == pytest.approx([0.4, 0])
    # The rotor takes 178.3 W at 20 m/s.
    paced = first_actions(trace, policy, 0, uav__battery_j=20 * 178.3)
    assert 30 * paced == pytest.approx([20, 0], abs=0.02)


def test_on_the_z_road_the_battery_lasts_to_the_end(z_trace):
    paced, flat_out = (
        cosim.run(z_trace, name).mean for name in ("stalest", "stalest:speed_mps=30")
    )
    assert paced["mean_aoi_s"] < 0.5 * flat_out["mean_aoi_s"]
    assert 85_000 < paced["energy_j"] <= 90_000


def test_pull_weights_by_age_and_distance_five_seconds_ahead(tmp_path):
    trace = scripted_trace(
        tmp_path / "t.parquet",
        9,
        east=lambda t: (330 + 10 * t, 0),  # 2 s old, and 400 m away five seconds later
        north=lambda t: (0, 900) if t else None,  # 1 s old
        fresh=lambda t: (-50, 0),
    )
    goal_m = np.array([2 / 500**2 * 400, 1 / 1000**2 * 900])
    assert first_actions(trace, "pull", 2) == pytest.approx(goal_m / np.hypot(*goal_m))


def test_compare_chooses_the_parameters_that_earn_most_on_the_selection_episodes():
    settings = {"mission": "aoi", "devices.count": 6, "area_m": [0, 0, 700, 700], "duration_s": 100}
    printed = cosim.compare("iot-field", ["stalest", "stalest:speed_mps=30"], overrides=settings)

    def selection_return(speed_mps):
        options = {"seed": SELECTION_SEED, "episodes": 128, "overrides": settings}
        return cosim.run("iot-field", f"stalest:speed_mps={speed_mps}", **options).mean["return"]

    best_mps = max((30, 27, 24, 21, 18, 15, 10.5), key=selection_return)
    tuned, stated = printed.results.values()
    assert (tuned.parameters["speed_mps"], stated.parameters["speed_mps"]) == (best_mps, 30)
    assert best_mps < 30
    again = cosim.run("iot-field", f"stalest:speed_mps={best_mps}", episodes=30, overrides=settings)
    assert tuned.episodes == again.episodes


def test_compare_prints_the_parameters_and_the_ranking():
    done = cli("compare", "iot-field", "--policy", "hover", "--policy", "planner", "--episodes", 2)
    assert "planner: speed_mps=" in done.stdout
    assert "the best first: planner, hover" in done.stdout


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("stalest:sped_mps=3", "Did you mean 'speed_mps'"),
        ("stalest:speed_mps=31", "more than uav.max_speed_mps"),
        ("stalest:speed_mps=0", "above 0"),
        ("pull:lead_s=soon", "should be a number"),
        ("hover:speed_mps=3", "It has none"),
    ],
)
def test_a_wrong_parameter_is_named(policy, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.run("z-road", policy)


def test_scripts_are_not_judged_on_the_part_of_a_trace_that_tuned_them(z_trace):
    held_out = cosim.compare(z_trace, ["hover", "stalest"])
    assert (held_out.results["hover"].seeds, held_out.notes) == ([10, 12, 13], [])
    everything = cosim.compare(z_trace, ["hover", "stalest"], episodes=4)
    assert everything.notes == [
        "1 of these episodes have traffic that may have served to tune the scripts."
    ]
    assert cosim.compare(z_trace, ["hover", "random"]).results["hover"].seeds == [10, 11, 12, 13]


def test_lookahead_shares_the_band_among_the_vehicles_present(tmp_path):
    """Two are there at a time. A crowd at the very end makes room for forty."""
    pair = {"a": lambda t: (600, 0), "b": lambda t: (600, 60)}
    crowd = {f"c{k}": lambda t, k=k: (-900, k) if t == 90 else None for k in range(38)}
    trace = scripted_trace(tmp_path / "t.parquet", 90, **pair, **crowd)
    shared = {
        "aoi": {"share_bandwidth": True, "update_size_mbit": 36},
        "duration_s": 80,
    } | NO_FADING
    everyone, two = (
        cosim.run(
            trace, "lookahead", episodes=1, overrides=shared | {"traffic.tracked": tracked}
        ).mean
        for tracked in ("all", 2)
    )
    assert everyone["peak_aoi_s"] <= 20  # the 420 m to their reach take 14 s
    assert everyone == pytest.approx(two)


def train_on(source, folder, **overrides):
    overrides |= {"agent.envs": 2}
    return cosim.train(source, "sac", folder, steps=64, overrides=overrides, evaluate=False).folder


def test_a_policy_trained_on_a_recording_meets_other_seeds_live_and_in_other_recordings(tmp_path):
    short = {"duration_s": 20}
    few, more = (
        cosim.record("highway", tmp_path / f"{count}.parquet", episodes=count, overrides=short)
        for count in (4, 6)
    )
    run = train_on(few, tmp_path / "run")
    live = cosim.compare("highway", ["hover", run], episodes=3, overrides=short)
    assert [each.seeds for each in live.results.values()] == [[4, 5, 6]] * 2
    assert cosim.run(more, run).seeds == [4, 5]
    with pytest.raises(cosim.InputError, match="Only 2 of these episodes are surely new"):
        cosim.run(more, run, episodes=3)
    asked = cosim.run("highway", run, seed=2, episodes=3, overrides=short)
    assert "2 of these episodes have traffic" in asked.notes[0]
    assert cosim.run("roundabout", run, episodes=1, overrides=short).seeds == [0]


def test_a_trace_is_known_again_however_it_was_saved(tmp_path):
    rows = [f"{t},{k},{500 + 3 * t},{100 * k}" for t in range(201) for k in range(2)]
    (table := tmp_path / "t.csv").write_text("\n".join(["time,id,x,y", *rows]))
    (resaved := tmp_path / "resaved.csv").write_text(
        "\n".join(["time,id,x,y", *rows[::-1]]).replace(",", ";")
    )
    files = [table, resaved, cosim.import_trace(table, tmp_path / "t.parquet")]
    for index, source in enumerate(files):
        run = train_on(source, tmp_path / f"run{index}", duration_s=20)
        for flown in files:
            assert (
                cosim.run(flown, run, overrides={"duration_s": 20}).chosen["traffic.split"]
                == "test"
            )


def test_an_earlier_releases_checkpoint_is_guarded_too(tmp_path):
    stored = Path(__file__).parents[1] / "fixtures" / "version-1-release-0.2.0"
    imported = cosim.import_trace(stored / "taxis.csv", tmp_path / "t.parquet")
    short = {"duration_s": 20}
    assert (
        cosim.run(imported, stored / "trace-run", overrides=short).chosen["traffic.split"] == "test"
    )
    assert cosim.run("highway", stored / "trace-run", overrides=short).seeds[0] == 1_000_000
    other_slot = cosim.run("iot-field", stored / "paper-run", overrides={"slot_s": 2}).notes
    assert any("slot_s 1.0 (here 2.0)" in note for note in other_slot)


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"slot_s": 2}, "slot_s 1.0 (here 2.0)"),
        ({"radio.channel": "free-space"}, 'radio.channel "probabilistic-los" (here "free-space")'),
        ({"devices.count": 30}, None),
    ],
)
def test_a_policy_flown_in_other_conditions_says_so(overrides, words, caplog):
    notes = cosim.run("iot-field", "pretrained", episodes=1, overrides=overrides).notes
    cosim.make_policy("pretrained", make("iot-field", **overrides))
    assert (
        notes
        == caplog.messages
        == [f"The policy was trained with {words}, and may fly badly."] * bool(words)
    )


def sweep(folder, **spec):
    base = {"scenario": "iot-field", "episodes": 3, "steps": 64, "seeds": [0]}
    (folder / "s.yaml").write_text(json.dumps(base | spec))
    return cosim.sweep(folder / "s.yaml", folder / "out")


@pytest.mark.slow
def test_agents_that_train_for_other_rewards_are_scored_by_one(tmp_path):
    agents = {"own": {"agent": "sac", "set": {"reward": "paper"}}}
    done = sweep(tmp_path, set={"duration_s": 20}, agents=agents, policies=["hover"])
    run = done.store / done.samples.filter(policy="own")["cell"][0]
    assert json.loads((run / "settings.json").read_text())["scenario"]["reward"] == "paper"
    plain = cosim.run("iot-field", run, episodes=3, seed=10_000, overrides={"duration_s": 20})
    assert done.table.filter(policy="own", metric="return")["mean"][0] == pytest.approx(
        plain.mean["return"]
    )


def test_crossed_rewards_get_a_column_each(tmp_path):
    spec = {"settings": {"reward": ["default", "paper"]}, "policies": ["hover"]}
    returns = sweep(tmp_path, **spec).table.filter(pl.col("metric").str.starts_with("return"))
    assert returns["metric"].to_list() == ["return (reward=default)", "return (reward=paper)"]
    with pytest.raises(cosim.InputError, match="return cannot be compared across values of reward"):
        sweep(tmp_path, **spec, reference_point={"return": 0})


def test_a_sweep_tunes_keeps_notes_and_sets_the_other_scenarios_too(tmp_path):
    (tmp_path / "small.yaml").write_text("extends: iot-field\ndevices: {count: 5}")
    settings = {"duration_s": 20, "area_m": [0, 0, 900, 900], "radio.rician_k": 3}
    done = sweep(
        tmp_path,
        set=settings,
        settings={"uav.altitude_m": [20]},
        policies=["hover", "planner"],
        also_evaluate_on=["small.yaml"],
    )
    own = {"duration_s": 20, "uav.altitude_m": 20}
    compared = cosim.compare(
        tmp_path / "small.yaml", ["hover", "planner"], episodes=3, seed=10_000, overrides=own
    )
    other = done.table.filter(scenario="small.yaml", policy="planner")
    assert dict(other.select("metric", "mean").rows()) == pytest.approx(
        compared.results["planner"].mean
    )
    report = (done.folder / "results.md").read_text()
    for words in (
        "planner (scenario=small.yaml): speed_mps=",
        "Nothing was delivered",
        "rician_k has no effect",
    ):
        assert words in report
    assert "reference_delivered_mbit" in done.hypervolumes.columns
    assert "reference_sum_rate_mbps" not in done.hypervolumes.columns


def test_every_metric_has_a_direction(city_trace):
    among = {"uav.count": 2, "radio.channel": "buildings", "duration_s": 5}
    names = [
        cosim.run(city_trace, overrides=among | {"mission": each, "physics": physics}).mean
        for each in ("aoi", "wireless-power")
        for physics in PHYSICS
    ]
    metrics = MISSIONS.find("aoi").all_metrics() | MISSIONS.find("wireless-power").all_metrics()
    names += [cosim.run(city_trace, overrides=GUARDED_FLEET | {"duration_s": 5}).mean]
    assert set().union(*names) == metrics.keys()
    assert {metrics[name].better for name in ("separation_breaches", "building_hits")} == {"lower"}
