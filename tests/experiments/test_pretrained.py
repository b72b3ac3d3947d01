import pytest

import cosim
from cosim.experiments.training.checkpoints import read_checkpoint
from cosim.experiments.training.generated_maps import generated_map
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import PHYSICS, make

SHIPPED = {
    path: read_checkpoint(path).header for path in sorted(BUILTIN_FOLDER.glob("*/*.safetensors"))
}
OF_BUILTINS = [path for path in SHIPPED if path.parent.name != "general"]


def kind_of(path):
    return path.parent.name, SHIPPED[path].observation == "fleet"


def assert_beats(script, path, scenario, episodes, overrides):
    comparison = cosim.compare(
        scenario, [script, "pretrained"], episodes=episodes, overrides=overrides
    )
    gain = comparison.differences["pretrained"]["return"]
    assert gain.mean > gain.ci95

    found = comparison.results["pretrained"]
    assert not any("was trained with" in note for note in found.notes)
    by_path = cosim.run(scenario, path, episodes=1, seed=found.seeds[0], overrides=overrides)
    assert by_path.episodes == found.episodes[:1]


@pytest.mark.parametrize("path", OF_BUILTINS, ids=lambda path: f"{path.parent.name}/{path.stem}")
@pytest.mark.slow(but=r"(road|field|city)/pretrained\]")
def test_each_policy_of_a_builtin_is_found_and_beats_a_script(path):
    (name, is_fleets), header = kind_of(path), SHIPPED[path]
    assert f"cosim train {name} " in header.command
    assert ("uav.count=3" in header.command) == is_fleets
    script = "stalest:speed_mps=15,lead_s=5" if is_fleets else "centroid:speed_mps=auto,lead_s=0"
    script = {"aoi": script, "wireless-power": "max-speed"}.get(header.mission, "hover")
    overrides = {"physics": header.physics, "uav.count": 3 if is_fleets else 1}
    assert_beats(script, path, name, 100 if name == "iot-field" else 12, overrides)


@pytest.mark.parametrize("uavs", [1, 5])
@pytest.mark.parametrize(
    ("mission", "script"),
    [
        ("aoi", "pull:speed_mps=18,lead_s=5"),
        ("coverage", "k-means:speed_mps=12,lead_s=5"),
        ("offloading", "earliest-finish:speed_mps=14,lead_s=5,spread_m=100"),
        ("wireless-power", "max-speed"),
    ],
)
@pytest.mark.slow(but="aoi")
def test_each_general_policy_beats_a_script_in_a_town_that_it_never_saw(mission, script, uavs):
    path = BUILTIN_FOLDER / "general" / f"{mission}.safetensors"
    assert SHIPPED[path].command.startswith("cosim train generated city highway")
    overrides = {"mission": mission, "uav.count": uavs, "duration_s": 200}
    assert_beats(script, path, generated_map(4), 16, overrides)


def test_a_general_policy_flies_the_same_whatever_the_environment_shows():
    short = {"duration_s": 40}
    expected = cosim.run("highway", "pretrained", episodes=1, seed=10, overrides=short).episodes[0]
    with make("highway", **short, observation="dict", action=["velocity", "power"]) as env:
        policy = cosim.make_policy("pretrained", env)
        for _ in range(2):
            seen, is_over = env.reset(seed=10)[0], False
            while not is_over:
                seen, _, _, is_over, _ = env.step(policy(seen))
            assert env.metrics == pytest.approx(expected)


def test_they_are_small():
    assert sum(path.stat().st_size for path in SHIPPED) < 3e6


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize(
    ("scenario", "mission", "metric", "sign"),
    [("iot-field", "aoi", "mean_aoi_s", -1), ("city", "wireless-power", "data_mbit", 1)],
)
@pytest.mark.slow(but="aoi|paper")
def test_another_mission_gets_that_missions_policy(scenario, mission, metric, sign, physics):
    overrides = {"mission": mission, "physics": physics, "area_m": [0, 0, 900, 900]}
    comparison = cosim.compare(scenario, ["hover", "pretrained"], episodes=4, overrides=overrides)
    assert sign * comparison.differences["pretrained"][metric].mean > 0


@pytest.mark.parametrize("physics", PHYSICS)
def test_a_trained_policy_flies_the_same_live_and_in_a_replayed_batch(city_trace, physics):
    overrides = {"physics": physics}
    live = cosim.run("city", "pretrained", seed=10, episodes=4, overrides=overrides)
    assert cosim.run(city_trace, "pretrained", overrides=overrides).episodes == live.episodes
