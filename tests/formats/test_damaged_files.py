"""A file that was damaged or edited is never taken for what it was."""

import contextlib
import os
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.experiments.training.checkpoints import read_checkpoint
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import (
    cli_json,
    write_config,
)


@pytest.mark.slow
def test_a_damaged_cache_is_made_again(place, own_cache, own_city, z_trace):
    (own_city / "city.rou.xml").unlink()
    table = cosim.export_trace(z_trace, own_city / "t.csv")
    commands = [["run", own_city / "city.net.xml", "--episodes", 1], ["trace", "info", table]]
    expected = [cli_json(*command, **place) for command in commands]
    entries = [path for path in own_cache.rglob("*") if path.is_file() and path.stat().st_size]
    damaged = [p for p in entries if "kernels" not in p.parts or "simulation" in p.name]
    for index, path in enumerate(sorted(damaged)):
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content[: len(content) // 3] if index % 3 == 0 else content)
    assert [cli_json(*command, **place) for command in commands] == expected


def damaged_copies(source, copy, count):
    content, random = source.read_bytes(), np.random.default_rng(0)
    for place in random.integers(len(content), size=count).tolist():
        changed = bytearray(content)
        changed[place] ^= 1 << random.integers(8)
        copy.write_bytes(changed)
        yield
    for length in (0, 7, len(content) // 2, len(content) - 1):
        copy.write_bytes(content[:length])
        yield


def test_a_damaged_trace_is_refused_and_never_flown_otherwise(tmp_path):
    trace = cosim.record("city", tmp_path / "t.parquet", episodes=2, overrides={"duration_s": 20})
    expected, refusals = cosim.run(trace).episodes, []
    for _ in damaged_copies(trace, tmp_path / "bad.parquet", 200):
        try:
            assert cosim.run(tmp_path / "bad.parquet").episodes == expected
        except cosim.InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 150
    assert [text for text in refusals if "bad.parquet" not in text] == []


def test_no_command_passes_on_a_trace_with_a_changed_number(z_trace, tmp_path):
    bad, metadata = tmp_path / "bad.parquet", pl.read_parquet_metadata(z_trace)
    kept = {key: value for key, value in metadata.items() if key.startswith("cosim")}
    pl.read_parquet(z_trace).with_columns(pl.col("x_m") + 1).write_parquet(bad, metadata=kept)
    for use in (cosim.import_trace, cosim.export_trace, lambda path, _: cosim.trace_info(path)):
        with pytest.raises(cosim.InputError, match="checksum"):
            use(bad, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_damaged_checkpoint_is_refused_and_never_flown_otherwise(tmp_path):
    overrides = {"duration_s": 5, "agent.hidden": [4]}
    run = cosim.train("iot-field", "sac", tmp_path / "run", steps=64, overrides=overrides).folder
    expected, refused = read_checkpoint(run / "best.safetensors"), 0
    for _ in damaged_copies(run / "best.safetensors", tmp_path / "bad", 300):
        with contextlib.suppress(cosim.InputError):
            refused += 1
            header, policy = read_checkpoint(tmp_path / "bad")
            refused -= 1
            assert header == expected.header
            np.testing.assert_equal(policy.arrays, expected.policy.arrays)
    assert refused > 280

    state = bytearray((run / "latest.safetensors").read_bytes())
    state[-1] ^= 1
    (run / "latest.safetensors").write_bytes(state)
    with pytest.raises(cosim.InputError, match=r"latest\.safetensors: damaged"):
        cosim.train("iot-field", "sac", run, steps=128, resume=True)


def test_an_edit_shows_even_if_it_keeps_the_size_and_the_time_of_the_file(own_city):
    def edit(path, old, new):
        status = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert path.stat().st_size == status.st_size

    config, table = write_config(own_city), own_city / "t.csv"
    blocks = Path(shutil.copy(BUILTIN_FOLDER / "city" / "city.poly.xml", own_city))
    pl.DataFrame({"time": range(50), "id": "a", "x": range(0, 500, 10), "y": 700}).write_csv(table)
    overrides = {"radio.channel": "buildings", "duration_s": 30}

    def flown():
        live = cosim.run(config, episodes=1, overrides=overrides)
        return live.chosen["traffic.warmup_s"], live.episodes, cosim.run(table).chosen["area_m"]

    first = flown()
    edit(blocks, 'height="1', 'height="9')
    second = flown()
    edit(own_city / "city.rou.xml", 'begin="0" end="86400"', 'begin="90" end="8640"')
    edit(table, "700", "900")
    third = flown()
    assert first[1] != second[1]
    assert second[0] != third[0]
    assert second[2] != third[2]
