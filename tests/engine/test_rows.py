"""The observation `rows`, against values worked out by hand."""

import copy

import numpy as np
import pytest

from helpers import GUARDED_FLEET, make, wander

FIELD = {
    "mission": "aoi",
    "physics": "realistic",
    "area_m": [0, 0, 2000, 2000],
    "observation": "rows",
}


def tables(env, observation, term):
    columns = env.simulation.observation_layout.columns[term]
    return observation.reshape(env.simulation.scenario.uav.count, -1)[:, columns].reshape(
        -1, len(columns) // 16, 16
    )


def test_nodes_and_peers_are_listed_with_their_ways_the_own_nodes_first():
    devices = {"positions_m": [[1030, 1000], [1000, 400], [1500, 1000]]}
    uav = {"count": 2, "start_m": [[1000, 1000], [1400, 1000]]}
    with make("iot-field", **FIELD, devices=devices, uav=uav) as env:
        seen = env.reset(seed=0)[0]
        nodes, peers = (tables(env, seen, term) for term in ("node_rows", "peer_rows"))
    # A way has the length 1 from three seconds of flight on, which is 60 m.
    assert nodes[0, :4, :2].tolist() == [[0.5, 0], [0, -1], [1, 0], [0, 0]]
    assert nodes[0, :4, [4, 7]].tolist() == [[1, 1, 1, 0], [1, 1, 0, 0]]  # in use, and its own
    assert nodes[0, 1, 6] == pytest.approx(np.log(620 / 200) / 2.5)
    assert peers[:, 0, 0].tolist() == [1, -1]
    assert peers[:, :, 4].sum() == 2


def test_the_best_heading_leads_out_of_a_buildings_shadow(tmp_path):
    """The device is due east, behind a wall that is open only to the north."""
    wall = '<poly id="wall" type="building" height="45" shape="1280,0 1290,0 1290,1002 1280,1002"/>'
    (tmp_path / "wall.poly.xml").write_text(f"<additional>{wall}</additional>")
    settings = FIELD | {"devices.positions_m": [[1300, 1000]], "uav.start_m": [1000, 1000]}
    settings |= {"radio.shadowing": False, "buildings.file": tmp_path / "wall.poly.xml"}
    with make("iot-field", **settings) as env:
        env.reset(seed=0)
        (headings,) = tables(env, env.step(np.zeros(2))[0], "heading_rows")
    after_a_long_flight = headings[:8, 8]
    assert (after_a_long_flight[[1, 2, 3]] > after_a_long_flight[[7, 6, 5]] + 0.5).all()  # mirrored
    assert headings[after_a_long_flight.argmax(), :2] == pytest.approx([0.5**0.5] * 2)


def test_the_best_hover_point_is_between_the_target_and_its_neighbour():
    settings = {"devices.positions_m": [[200, 200], [200, 235]], "devices.rates_pps": [20, 0]}
    settings |= {"uav.start_m": [200, 150], "observation": "rows"}
    with make("iot-field", **settings) as env:
        (rows,) = tables(env, env.reset(seed=0)[0], "target_rows")
    assert rows[:, 4].tolist() == [0] * 3 + [1] * 96
    turns, radii_m = np.arange(96) * np.pi * (3 - 5**0.5), 9.9 * np.sqrt(np.arange(96) / 95)
    charges = np.hypot(radii_m * np.cos(turns), 35 - radii_m * np.sin(turns)) <= 30
    assert ((rows[3:, 12] > 0) == charges).all()
    assert charges[rows[3:, 5].argmax()]


@pytest.mark.parametrize("mission", ["aoi", "wireless-power", "coverage", "offloading"])
@pytest.mark.slow
def test_rows_stay_in_bounds_and_depend_on_nothing_but_the_episode(mission):
    settings = GUARDED_FLEET | {"mission": mission, "observation": "rows", "duration_s": 60}
    with make("iot-field", **settings, physics="realistic", devices__count=15) as env:
        actions, runs = wander(0, 60, 4), []
        for _ in range(2):
            runs.append([env.reset(seed=0)[0], *(env.step(each)[0] for each in actions[:31])])
            with copy.deepcopy(env) as twin:
                for each in actions[31:]:
                    runs[-1].append(env.step(each)[0])
                    assert (twin.step(each)[0] == runs[-1][-1]).all()
    assert np.array_equal(*runs)
    assert np.abs(runs).max() <= 1
