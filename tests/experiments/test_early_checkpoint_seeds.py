"""An early checkpoint does not tell its training seeds, so any usual seed may be one of them."""

from pathlib import Path

import pytest

import cosim

RUN = Path(__file__).parents[1] / "fixtures" / "version-1-release-0.2.0" / "trace-run"


def test_an_early_checkpoint_is_guarded_on_another_recording(tmp_path):
    usual, far = (
        cosim.record(
            "highway",
            tmp_path / f"{seed}.parquet",
            episodes=2,
            seed=seed,
            overrides={"duration_s": 20},
        )
        for seed in (0, 1_000_000)
    )
    with pytest.raises(cosim.InputError, match="Only 0 of these episodes are surely new"):
        cosim.run(usual, RUN)
    warning = "2 of these episodes have traffic that may have served to train a policy."
    assert warning in cosim.run(usual, RUN, overrides={"traffic.split": "all"}).notes
    unseen = cosim.run(far, RUN)
    assert unseen.seeds == [1_000_000, 1_000_001]
    assert warning not in unseen.notes
