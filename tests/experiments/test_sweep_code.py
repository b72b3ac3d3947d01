"""Which of the user's modules decide a cell's key, and which travel with it."""

import ast
import sys

import pytest

import cosim
from cosim.experiments.sweeps.planning import plan_cells
from cosim.experiments.sweeps.spec import SweepSpec

NORTH = "def north(observation): return [0, 1]\n"
SHORT = {"duration_s": 5}


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes modules into the sweep's folder. They are forgotten after the test."""
    monkeypatch.syspath_prepend(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    yield write
    for name in [name for name in sys.modules if name.startswith("my_")]:
        del sys.modules[name]


def plan(folder, **spec):
    spec = SweepSpec.model_validate({"scenario": "iot-field", "set": SHORT} | spec)
    return plan_cells(spec, folder, allow_code=True)[0]


def shipped(cell):
    return {name.removeprefix("code/") for name in cell.files[-1] if name.startswith("code/")}


@pytest.mark.parametrize("edited", ["my_kit/__init__.py", "my_kit/inner/__init__.py"])
@pytest.mark.parametrize(
    ("policy", "line"),
    [
        ("my_pilot:north", "import my_kit.inner.part"),
        ("my_pilot:north", "from my_kit.inner.part import north"),
        ("my_kit.inner.part:north", ""),
    ],
)
def test_an_edit_to_a_modules_package_changes_the_key(tmp_path, write, policy, line, edited):
    write({"my_pilot.py": f"{line}\n{NORTH}", "my_kit/inner/part.py": NORTH, edited: "A = 1"})
    (before,) = plan(tmp_path, policies=[policy])
    write({edited: "A = 20"})
    (after,) = plan(tmp_path, policies=[policy])
    assert before.key != after.key
    assert edited in shipped(after)


def test_a_module_is_parsed_once_until_it_changes(tmp_path, write, monkeypatch):
    write({"my_pilot.py": NORTH, "my_later.py": ""})
    parsed, parse = [], ast.parse
    monkeypatch.setattr(
        ast, "parse", lambda text, *a, **k: parsed.append(text) or parse(text, *a, **k)
    )
    spec = {"policies": ["my_pilot:north"], "settings": {"uav.altitude_m": [10, 20, 30]}}
    assert len(plan(tmp_path, **spec)) == 3
    assert parsed.count(NORTH.encode()) == 1
    write({"my_pilot.py": "import my_later\n" + NORTH})
    assert shipped(plan(tmp_path, **spec)[0]) == {"my_pilot.py", "my_later.py"}


def test_a_cell_gets_its_own_modules_and_those_that_their_functions_import(tmp_path, write):
    write(
        {
            "my_pilot.py": "def north(seen):\n    import my_late\n    return my_late.north(seen)",
            "my_late.py": NORTH,
            "my_learner.py": "def learn(make_envs, seed, steps): ...",
            "my_reward.py": "def reward(simulation, terms): return terms",
            "my_rotor.py": "import numpy\ndef power_w(speeds): return speeds + 1",
        }
    )
    agent = {"agent": "my_learner:learn", "set": {"models.reward": "my_reward:reward"}}
    trained, own, script = plan(
        tmp_path,
        agents={"mine": agent},
        seeds=[0],
        policies=["my_pilot:north", "hover"],
        set=SHORT | {"models.propulsion": "my_rotor:power_w"},
    )
    assert shipped(trained) == {"my_rotor.py", "my_learner.py", "my_reward.py"}
    assert shipped(own) == {"my_rotor.py", "my_pilot.py", "my_late.py"}
    assert shipped(script) == {"my_rotor.py"}


def test_a_run_folder_brings_the_modules_that_its_policy_needs(tmp_path, write):
    write(
        {
            "my_pilot.py": NORTH,
            "my_learner.py": "import my_pilot\ndef learn(*_): return lambda x: my_pilot.north(x)",
            "my_network.py": "import torch\nclass Network(torch.nn.Linear): ...",
        }
    )
    briefly = {"steps": 64, "evaluate": False}
    cosim.train("iot-field", "my_learner:learn", tmp_path / "own", overrides=SHORT, **briefly)
    network = SHORT | {"agent.network": "my_network:Network"}
    cosim.train("iot-field", "sac", tmp_path / "sac", overrides=network, **briefly)
    own, sac = plan(tmp_path, policies=["own", "sac"])
    assert "my_pilot.py" in shipped(own)
    assert shipped(sac) == {"my_network.py"}
