"""What SUMO reads, writes or inserts apart from its routes and its usual outputs."""

import polars as pl
import pytest

import cosim
from cosim.mobility.sumo.config import read_config
from helpers import snapshot, write_config

SHORT = {"duration_s": 20}


def with_additional(folder, body, **options):
    (folder / "a.add.xml").write_text(f"<additional>{body}</additional>")
    return write_config(folder, additional_files="a.add.xml", **options)


@pytest.mark.parametrize(
    ("reader", "content"),
    [
        ('variableSpeedSign lanes="A0B0_0"', '<vss><step time="0" speed="5"/></vss>'),
        ('rerouter edges="A0B0"', '<rerouter><interval begin="0" end="9"/></rerouter>'),
    ],
    ids=["speed sign", "rerouter"],
)
def test_a_recording_spares_a_file_that_an_additional_file_names(own_city, reader, content):
    (own_city / "named.xml").write_text(content)
    config = with_additional(own_city, f'<{reader} id="x" file="named.xml"/>')
    before = snapshot(own_city)
    with pytest.raises(cosim.InputError, match=r"named\.xml is a file to be read"):
        cosim.record(config, own_city / "named.xml", episodes=1, overrides=SHORT, overwrite=True)
    assert snapshot(own_city) == before


def test_a_recording_spares_python_code(tmp_path):
    (code := tmp_path / "model.py").write_text("GAIN = 2\n")
    with pytest.raises(cosim.InputError, match=r"model\.py is Python code"):
        cosim.record("highway", code, episodes=1, overrides=SHORT, overwrite=True)
    assert snapshot(tmp_path) == {code: b"GAIN = 2\n"}


@pytest.mark.parametrize("name", ["log.xml", "absent/log.xml", "{folder}/log.xml"])
@pytest.mark.parametrize("device", ["ssm", "toc"])
def test_a_devices_log_is_not_written(own_city, tmp_path, monkeypatch, device, name):
    (own_city / "own.rou.xml").write_text(
        '<routes><vType id="manual"/><vType id="automated"/>'
        '<flow id="f" type="automated" from="A4B4" to="B4C4" end="100" period="10"/></routes>'
    )
    options = {"probability": 1, "file": name.format(folder=own_city)}
    options |= {"manualType": "manual", "automatedType": "automated"} if device == "toc" else {}
    options = {f"device.{device}.{key}": value for key, value in options.items()}
    config = write_config(own_city, route_files="own.rou.xml", end=100, **options)
    monkeypatch.chdir(own_city)
    before = snapshot(tmp_path)
    assert cosim.run(config, episodes=1, overrides=SHORT).mean["data_mbit"] > 0
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("in_own_file", [False, True])
def test_a_calibrator_may_be_the_only_source_of_traffic(own_city, tmp_path, in_own_file):
    flow = '<flow begin="0" end="900" route="r" vehsPerHour="360" speed="10"/>'
    (own_city / "flows.xml").write_text(f"<additional>{flow}</additional>")
    rest = 'file="flows.xml"/>' if in_own_file else f">{flow}</calibrator>"
    body = f'<route id="r" edges="A4B4 B4C4"/><calibrator id="c" edge="A4B4" pos="10" {rest}'
    config = with_additional(own_city, body, route_files="")
    results = cosim.run(config, episodes=1, overrides=SHORT)
    assert "traffic.density_per_km" not in results.chosen
    assert results.mean["data_mbit"] > 0
    trace = cosim.record(config, tmp_path / "t.parquet", episodes=1, overrides=SHORT)
    vehicles = pl.read_parquet(trace)["id"].unique()
    assert len(vehicles) >= 2
    assert vehicles.str.starts_with("c.").all()


def test_a_change_to_a_speed_signs_file_makes_cached_traffic_stale(own_city):
    """The fingerprint is the key of surveys, of recordings for training and of a sweep's cells."""
    config = with_additional(own_city, '<variableSpeedSign id="v" lanes="A0B0_0" file="v.xml"/>')
    fingerprints = set()
    for speed_mps in (5, 12.5):
        (own_city / "v.xml").write_text(f'<vss><step time="0" speed="{speed_mps}"/></vss>')
        fingerprints.add(read_config(config).fingerprint)
    assert len(fingerprints) == 2
