import pytest

import cosim
from cosim.experiments.training.checkpoints import read_checkpoint
from cosim.scenario.loading import BUILTIN_FOLDER


@pytest.mark.parametrize("name", cosim.builtin_names())
def test_each_builtin_ships_a_policy_that_beats_an_untuned_script(name):
    assert (
        f"cosim train {name} "
        in read_checkpoint(BUILTIN_FOLDER / name / "pretrained.safetensors").header.command
    )
    untuned = "max-speed" if name == "iot-field" else "centroid:speed_mps=auto,lead_s=0"
    differences = cosim.compare(name, [untuned, "pretrained"], episodes=12).differences
    gain = differences["pretrained"]["return"]
    assert gain.mean > gain.ci95


def test_they_are_small():
    assert sum(path.stat().st_size for path in BUILTIN_FOLDER.glob("*/*.safetensors")) < 3e6


@pytest.mark.parametrize(
    ("scenario", "mission", "metric", "sign"),
    [("iot-field", "aoi", "mean_aoi_s", -1), ("city", "wireless-power", "data_mbit", 1)],
)
def test_another_mission_gets_that_missions_policy(scenario, mission, metric, sign):
    overrides = {"mission": mission, "area_m": [0, 0, 900, 900]}
    comparison = cosim.compare(scenario, ["hover", "pretrained"], episodes=4, overrides=overrides)
    assert sign * comparison.differences["pretrained"][metric].mean > 0


def test_a_trained_policy_flies_the_same_live_and_in_a_replayed_batch(city_trace):
    live = cosim.run("city", "pretrained", seed=10, episodes=4)
    assert cosim.run(city_trace, "pretrained").episodes == live.episodes


@pytest.mark.parametrize(("name", "usual"), [("city", "stalest"), ("iot-field", "max-speed")])
def test_a_fleet_has_a_policy_of_its_own_that_beats_the_usual_script(name, usual):
    header = read_checkpoint(BUILTIN_FOLDER / name / "pretrained-fleet.safetensors").header
    assert "uav.count=3" in header.command
    comparison = cosim.compare(name, [usual, "pretrained"], episodes=12, overrides={"uav.count": 3})
    gain = comparison.differences["pretrained"]["return"]
    assert gain.mean > gain.ci95
