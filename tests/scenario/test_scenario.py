import runpy
from pathlib import Path

import pytest

import cosim
from cosim.scenario.loading import BUILTIN_FOLDER, parse_overrides


def load_text(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "my.yaml"
    path.write_bytes(text.encode(encoding))
    return cosim.load_scenario(path)


def test_a_file_extends_a_builtin_and_overrides_come_last(tmp_path):
    load_text(tmp_path, "extends: z-road\nuav: {altitude_m: 80, destination_m: null}\nslot_s: 2")
    scenario = cosim.load_scenario(tmp_path / "my.yaml", {"slot_s": 5})
    assert (scenario.uav.altitude_m, scenario.uav.destination_m) == (80, None)
    assert (scenario.uav.battery_j, scenario.duration_s / scenario.slot_s) == (90_000, 100)


def test_the_mission_brings_its_radio_height_and_radii():
    on_road = cosim.load_scenario(cosim.load_scenario("z-road"), {"mission": "wireless-power"})
    assert (on_road.uav.altitude_m, on_road.radio.bandwidth_hz) == (10, 1e6)
    assert on_road.wireless_power.serve_in_flight
    on_field = cosim.load_scenario("iot-field", {"mission": "aoi"})
    assert (on_field.uav.altitude_m, on_field.radio.bandwidth_hz) == (50, 4e6)


def test_paths_are_relative_to_the_file_that_names_them(tmp_path):
    assert (
        load_text(tmp_path, "traffic: {config: a/b.sumocfg}").traffic.config
        == tmp_path / "a/b.sumocfg"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_means_what_people_type(tmp_path, encoding):
    text = "extends: z-road\r\ndescription: Straße\r\n"
    text += "aoi.age_price: 1e-3\r\nuav:\r\n  altitude_m: 050\r\n"
    scenario = load_text(tmp_path, text + "traffic: {tracked: [1.10, 007, no]}", encoding)
    assert (scenario.aoi.age_price, scenario.uav.altitude_m) == (0.001, 50)
    assert (scenario.traffic.tracked, scenario.description) == (("1.10", "007", "no"), "Straße")


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(28))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("uav:\n  altitude: 5", r"line 3: unknown setting 'uav.altitude'.*'uav.altitude_m'"),
        ("altitude_m: 5", r"line 2: .*Did you mean 'uav.altitude_m'"),
        ("missoin: aoi", "Did you mean 'mission'"),
        ("mission: wpt", "no mission 'wpt'. .*wireless-power"),
        ("slot_s: 1\nslot_s: 2", "line 3: 'slot_s' was already set on line 2"),
        ("uav: {altitude_m: -1}", "line 2: uav.altitude_m should be greater than 0"),
        ("uav: {altitude_m: true}", "should be a number"),
        ("uav: {altitude_m: 1e999}", "finite|less than"),
        ("uav: {altitude_m: nan}", "finite|greater than|less than"),
        ("uav:\n  altitude_m: 50,5", "decimal point"),
        ("uav: {start_m: [5000, 0]}", "outside area_m"),
        ("uav: {start_m: [0]}", "too few"),
        ("uav: 5", "settings of its own"),
        ("area_m: [0, 0, -1, 5]", "each minimum below its maximum"),
        ("duration_s: 200.5", "no multiple of slot_s"),
        ("traffic: {tracked: 0}", "a list of ids, or all"),
        ("traffic: null", "no nodes"),
        ("version: 3", "formats up to 2, not 3"),
        ("uav:\n\taltitude_m: 5", "line 3.*not tabs"),
        ("uav: " + "[" * 5000, "nested deeper"),
        (BOMB, "expands past"),
        ("#" * 10_000_001, "larger than"),
    ],
    ids=lambda value: value[:25],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(cosim.InputError, match=message) as caught:
        load_text(tmp_path, "extends: z-road\n" + text)
    assert "my.yaml" in str(caught.value)


def test_a_section_that_is_commented_out_changes_nothing(tmp_path):
    assert (
        load_text(tmp_path, "extends: city\ntraffic:\n  # tracked: 3\nuav:\n").traffic.tracked == 8
    )


def test_a_file_cannot_extend_itself(tmp_path):
    with pytest.raises(cosim.InputError, match="back to itself"):
        load_text(tmp_path, "extends: my.yaml")


def test_overrides_are_yaml():
    parsed = parse_overrides(["uav.start_m=[1, 2e1]", "uav.battery_j = null", "radio.fading=none"])
    assert parsed == {"uav.start_m": [1, 20], "uav.battery_j": None, "radio.fading": "none"}
    with pytest.raises(cosim.InputError, match="KEY=VALUE"):
        parse_overrides(["uav.battery_j"])


@pytest.mark.parametrize("nodes", sorted(BUILTIN_FOLDER.glob("*/*.nod.xml")), ids=lambda p: p.name)
def test_networks_are_what_their_sources_build(nodes):
    build = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_networks.py"))
    committed = (nodes.parent / f"{nodes.parent.name}.net.xml").read_text(encoding="utf-8")
    assert build["network_text"](nodes.parent) == committed
