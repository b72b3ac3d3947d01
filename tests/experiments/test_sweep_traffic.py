"""Which traffic a sweep evaluates on, and which of its settings reach the other maps."""

import json

import pytest

import cosim
from cosim.experiments.sweeps.planning import plan_cells
from cosim.experiments.sweeps.spec import SweepSpec

SHORT = {"duration_s": 20}


def plan(folder, scenario, **spec):
    spec = SweepSpec.model_validate({"scenario": str(scenario), "episodes": 1} | spec)
    return plan_cells(spec, folder, allow_code=False)


@pytest.mark.parametrize("rival", [{"agents": {"sac": {"agent": "sac"}}}, {"policies": ["pull"]}])
@pytest.mark.parametrize("split", [None, "all", "train"])
def test_the_test_part_is_taken_only_if_the_user_names_no_split(z_trace, tmp_path, rival, split):
    cells, _ = plan(tmp_path, z_trace, set={"traffic.split": split} if split else {}, **rival)
    splits = {cell.job.scenarios[str(z_trace)]["traffic"]["split"] for cell in cells}
    assert splits == {split or "test"}


def test_a_sweep_flies_the_split_that_the_user_names(z_trace, tmp_path):
    settings = SHORT | {"traffic.split": "all", "uav.destination_m": None}
    spec = {"scenario": str(z_trace), "set": settings, "policies": ["stalest"]}
    (tmp_path / "s.yaml").write_text(json.dumps(spec | {"episodes": 1, "evaluation_seed": 12}))
    done = cosim.sweep(tmp_path / "s.yaml", tmp_path / "out")
    compared = cosim.compare(z_trace, ["hover", "stalest"], episodes=1, seed=12, overrides=settings)
    means = dict(done.table.select("metric", "mean").rows())
    assert means == pytest.approx(compared.results["stalest"].mean)


@pytest.mark.parametrize(
    ("key", "value", "is_passed_on"),
    [
        ("id_pattern", "target.*", False),
        ("classes", ["passenger"], False),
        ("tracked", ["target.0"], False),
        ("tracked", 2, True),
    ],
)
def test_one_maps_choice_of_vehicles_stays_with_it_and_a_note_says_so(
    z_trace, tmp_path, key, value, is_passed_on
):
    settings = SHORT | {f"traffic.{key}": value}
    (cell,), notes = plan(
        tmp_path, z_trace, set=settings, policies=["hover"], also_evaluate_on=["highway"]
    )
    first, other = cell.job.scenarios.values()
    assert first["traffic"][key] == value
    assert (other["traffic"].get(key) == value) == is_passed_on
    assert other["duration_s"] == 20
    note = f"traffic.{key} is not applied to highway, which keeps its own."
    assert notes == ([] if is_passed_on else [note])


def test_another_recording_with_the_training_seeds_is_refused(tmp_path):
    for name, seed, episodes in [("training", 0, 10), ("overlapping", 9, 2), ("apart", 10, 2)]:
        out = tmp_path / f"{name}.parquet"
        cosim.record("highway", out, episodes=episodes, seed=seed, overrides=SHORT)
    spec = {"agents": {"sac": {"agent": "sac"}}, "seeds": [0], "episodes": 2}
    with pytest.raises(cosim.InputError, match=r"of overlapping\.parquet have the seeds"):
        plan(tmp_path, "training.parquet", also_evaluate_on=["overlapping.parquet"], **spec)
    (cell,), _ = plan(tmp_path, "training.parquet", also_evaluate_on=["apart.parquet"], **spec)
    assert list(cell.job.scenarios) == ["training.parquet", "apart.parquet"]
