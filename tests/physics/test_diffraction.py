"""The loss behind buildings, against ITU-R P.526's geometry worked out apart from the code."""

import math

import numpy as np
import pytest
from scipy.special import fresnel

from cosim.physics.path_loss import knife_edge_db
from radio_links import eastward, is_blocked, loss_db, simulate

CLEAR_DB, BLOCKED_DB = 95.8258, 117.8861  # for a UAV 200 m from the node and 50 m high


@pytest.fixture
def among(tmp_path):
    """Simulate blocks (west x, east x, height) across the x axis. The UAV is at the origin."""

    def among(blocks, nodes_m=((200, 0),), block_flight=False, **options):
        polygons = [
            f'<poly id="{index}" type="building" shape="{west},-90 {east},-90 {east},90 {west},90">'
            f'<param key="height" value="{height_m}"/></poly>'
            for index, (west, east, height_m) in enumerate(blocks)
        ]
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.poly.xml"
        path.write_text(f"<additional>{''.join(polygons)}</additional>")
        settings = {"buildings.file": str(path), "buildings.block_flight": block_flight}
        return simulate(nodes_m, settings=settings, **{"shadowing": False} | options)

    return among


def exact_edge_db(depth):
    """P.526, eq. 30, of which J(v) is an approximation."""
    sine, cosine = fresnel(depth)
    return -20 * math.log10(math.hypot(1 - cosine - sine, cosine - sine) / 2)


def depth_of(x_m, height_m, carrier_ghz=5.9):
    """P.526, eq. 26, for an edge between the UAV and the node at 200 m."""
    line, edge = np.array([-200, 48.5]), np.array([x_m - 200, height_m - 1.5])
    length_m = math.hypot(*line)
    along_m, above_m = line @ edge / length_m, (line[1] * edge[0] - line[0] * edge[1]) / length_m
    return above_m * math.sqrt(2 * carrier_ghz / 0.3 * (1 / along_m + 1 / (length_m - along_m)))


@pytest.mark.parametrize(("depth", "edge_db"), [(0, 6.0329), (1, 13.9257), (2.4, 20.5393)])
def test_the_knife_edge(depth, edge_db):
    assert knife_edge_db(depth) == pytest.approx(edge_db, abs=1e-4)


@pytest.mark.parametrize("height_m", [11.21, 11.6, 12.2, 13.4])
def test_the_loss_behind_one_wall(among, height_m):
    """The straight line passes x = 160 at 11.2 m."""
    simulation = among([(159, 160, height_m)])
    assert is_blocked(simulation).all()
    edge_db = exact_edge_db(depth_of(160, height_m))
    assert loss_db(simulation) == pytest.approx(CLEAR_DB + edge_db, abs=0.15)


def test_a_longer_wave_bends_further(among):
    clear, hidden = (loss_db(among([(159, 160, top_m)], carrier_ghz=0.9)) for top_m in (5, 14))
    assert hidden - clear == pytest.approx(exact_edge_db(depth_of(160, 14, 0.9)), abs=0.15)


def test_a_wall_below_the_line_costs_nothing_for_any_seed(among):
    simulation = among([(159, 160, 11.19)], seeds=50)
    assert not is_blocked(simulation).any()
    assert loss_db(simulation) == pytest.approx(CLEAR_DB, abs=1e-4)


@pytest.mark.parametrize("heights_m", [(28, 11.5), (26, 13)])
def test_the_deepest_edge_counts(among, heights_m):
    far_m, near_m = heights_m
    depths = depth_of(100, far_m), depth_of(160, near_m)
    assert min(depths) > 0
    simulation = among([(90, 100, far_m), (150, 160, near_m)])
    assert loss_db(simulation) == pytest.approx(CLEAR_DB + exact_edge_db(max(depths)), abs=0.15)


@pytest.mark.parametrize("height_m", [15, 45, 200])
def test_the_loss_without_sight_is_the_bound(among, height_m):
    assert loss_db(among([(150, 160, height_m)])) == pytest.approx(BLOCKED_DB, abs=1e-4)


def test_a_deep_edge_counts_in_full_while_it_is_below_the_bound(among):
    """Low and far, the loss without sight is 45 dB above the loss with it."""
    link = {"nodes_m": [[8000, 0]], "altitude_m": 23}
    clear, hidden = (loss_db(among([(7980, 7990, top_m)], **link)) for top_m in (1, 11))
    detour_m = math.hypot(10, 9.5) + math.hypot(7990, 12) - math.hypot(8000, 21.5)
    assert hidden - clear == pytest.approx(
        exact_edge_db(2 * (detour_m * 5.9 / 0.3) ** 0.5), abs=0.15
    )


def test_a_node_indoors_has_the_loss_without_sight(among):
    simulation = among([(-5, 5, 10), (190, 210, 30)], eastward([0, 200]))
    assert is_blocked(simulation).all()
    assert loss_db(simulation)[0] == pytest.approx([98.8745, BLOCKED_DB], abs=1e-4)
    assert simulation.view.rate_bps[0, 0] == pytest.approx([55.419e6, 8.757e6], abs=2e3)


def test_a_mast_above_its_roof_is_outdoors(among):
    assert not is_blocked(among([(190, 210, 10)], node_height_m=12)).any()


def test_a_random_line_of_sight_ignores_the_buildings(among):
    simulation = among([(150, 160, 45)], block_flight=True, seeds=200, line_of_sight="random")
    assert (is_blocked(simulation) == is_blocked(simulate([[200, 0]], seeds=200))).all()


def test_shadowing_comes_on_top(among):
    losses_db = loss_db(among([(150, 160, 45)], eastward([200, -200]), seeds=5000, shadowing=True))
    assert losses_db.mean(axis=0) == pytest.approx([BLOCKED_DB, CLEAR_DB], abs=0.35)
    assert losses_db.std(axis=0) == pytest.approx([8, 3.0327], rel=0.04)
