import pytest

import cosim
from cosim.experiments.training.checkpoints import read_checkpoint
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import PHYSICS

SHIPPED = {
    path: read_checkpoint(path).header for path in sorted(BUILTIN_FOLDER.glob("*/*.safetensors"))
}


def kind_of(path):
    return path.parent.name, SHIPPED[path].physics, SHIPPED[path].observation == "fleet"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.stem}")
@pytest.mark.slow(but=r"pretrained\]")
def test_each_shipped_policy_is_found_and_beats_a_script_under_its_own_physics(path):
    (name, physics, is_fleets), header = kind_of(path), SHIPPED[path]
    assert f"cosim train {name} " in header.command
    assert ("uav.count=3" in header.command) == is_fleets
    tuned = {"paper": "stalest:speed_mps=15,lead_s=5", "realistic": "stalest:speed_mps=18,lead_s=0"}
    script = tuned[physics] if is_fleets else "centroid:speed_mps=auto,lead_s=0"
    script = {"aoi": script, "wireless-power": "max-speed"}.get(header.mission, "hover")
    overrides = {"mission": header.mission, "physics": physics, "uav.count": 3 if is_fleets else 1}
    episodes = 100 if name == "iot-field" else 12  # which needs no SUMO
    comparison = cosim.compare(name, [script, "pretrained"], episodes=episodes, overrides=overrides)
    gain = comparison.differences["pretrained"]["return"]
    assert gain.mean > gain.ci95

    found = comparison.results["pretrained"]
    assert not any("was trained with" in note for note in found.notes)
    by_path = cosim.run(name, path, episodes=1, seed=found.seeds[0], overrides=overrides)
    assert by_path.episodes == found.episodes[:1]


@pytest.mark.parametrize("name", cosim.builtin_names())
def test_each_builtin_ships_a_policy_for_its_own_physics_and_for_the_papers(name):
    fleets = [False, True] if name.startswith(("city", "iot-field")) else [False]
    scenario = cosim.load_scenario(name)
    both = {scenario.physics, *["paper"] * bool(scenario.mission_type.paper_settings)}
    wanted = {(name, physics, is_fleets) for physics in both for is_fleets in fleets}
    assert wanted <= set(map(kind_of, SHIPPED))


def test_they_are_small():
    assert sum(path.stat().st_size for path in SHIPPED) < 3e6


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize(
    ("scenario", "mission", "metric", "sign"),
    [("iot-field", "aoi", "mean_aoi_s", -1), ("city", "wireless-power", "data_mbit", 1)],
)
def test_another_mission_gets_that_missions_policy(scenario, mission, metric, sign, physics):
    overrides = {"mission": mission, "physics": physics, "area_m": [0, 0, 900, 900]}
    comparison = cosim.compare(scenario, ["hover", "pretrained"], episodes=4, overrides=overrides)
    assert sign * comparison.differences["pretrained"][metric].mean > 0


@pytest.mark.parametrize("physics", PHYSICS)
def test_a_trained_policy_flies_the_same_live_and_in_a_replayed_batch(city_trace, physics):
    overrides = {"physics": physics}
    live = cosim.run("city", "pretrained", seed=10, episodes=4, overrides=overrides)
    assert cosim.run(city_trace, "pretrained", overrides=overrides).episodes == live.episodes
