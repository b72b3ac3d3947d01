"""A setting in the user's scenario file that has no effect is named once, wherever it is used."""

import gymnasium as gym
import pytest

import cosim
from cosim.experiments.sweeps.planning import plan_cells
from cosim.experiments.sweeps.spec import SweepSpec


@pytest.fixture
def own_file(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "version: 2\nextends: highway\nduration_s: 20\nradio: {fading: none, rician_k: 3}"
    )
    return path


def test_an_environment_logs_it(own_file, caplog):
    gym.make("cosim/UAV-v0", scenario=own_file).close()
    (note,) = caplog.messages
    assert "rician_k has no effect" in note


def test_a_recording_logs_it(own_file, caplog):
    cosim.record(own_file, own_file.with_name("t.parquet"), episodes=1)
    (note,) = caplog.messages
    assert "rician_k has no effect" in note


def test_a_sweep_notes_it(own_file):
    spec = SweepSpec(scenario=own_file.name, policies=["hover", "random"], episodes=1)
    _, (note,) = plan_cells(spec, own_file.parent, allow_code=False)
    assert "rician_k has no effect" in note
