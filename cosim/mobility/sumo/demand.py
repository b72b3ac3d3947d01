"""Traffic for a network that has none.

SUMO's randomTrips makes a fixed pool of routes. Vehicles leave as a Poisson process and draw from
it, so each episode's seed gives other traffic, for as long as the episode lasts.
"""

import collections
import contextlib
import math
from dataclasses import replace
from pathlib import Path
from typing import Literal
from xml.sax.saxutils import quoteattr

import numpy as np

from cosim.formats.network import RoadNetwork
from cosim.formats.xml_files import scan_xml
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.sumo.config import SumoConfig, plain_path
from cosim.mobility.sumo.install import run_tool, sumo_version
from cosim.mobility.sumo.survey import (
    LONGEST_SURVEY_S,
    MOST_VEHICLE_STEPS,
    SAMPLE_INTERVAL_S,
    sample_traffic,
)
from cosim.support.cache import cached_file, cached_json
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.scratch import ScratchFolder

_TRIPS = 1000
_LASTS_S = 86_400
_DELAY_FACTOR = 1.5  # how much longer than in free flow a trip takes, with its junctions
_USUAL_PER_KM, _DENSEST_PER_KM = 4, 15
_FEWEST_VEHICLES, _MOST_VEHICLES = 20, 1000
_JAM_LASTS_S = 300
_JAM_STANDING_SHARE = 0.75
_THINNING, _MOST_THINNINGS = 0.7, 12


def default_density_per_km(config: SumoConfig, network: RoadNetwork) -> float:
    """Choose vehicles per km of road from the network's size, lowered if trial runs jam."""
    road_km = max(sum(network.lengths_m.values()) / 1000, 1e-3)
    vehicles = np.clip(_USUAL_PER_KM * road_km, _FEWEST_VEHICLES, _MOST_VEHICLES)
    usual = _rounded(min(vehicles / road_km, _DENSEST_PER_KM))

    def find() -> float:
        density, has_locked = usual, False
        for _ in range(_MOST_THINNINGS):
            routes = {"route-files": [generated_routes(config, network, density)]}
            trial = replace(config, files=config.files | routes)
            if not (fault := _find_fault(trial, most_vehicles=2 * usual * road_km + 5)):
                break
            density, has_locked = _rounded(_THINNING * density), fault == "gridlock"
        # A gridlock is a matter of chance, so a density that just escaped one needs a margin.
        return _rounded(_THINNING * density) if has_locked else density

    return float(cached_json("density", config.fingerprint, find)) if network.roads else usual


def _rounded(density_per_km: float) -> float:
    return float(f"{density_per_km:.2g}")


def _find_fault(config: SumoConfig, most_vehicles: float) -> Literal["gridlock", "queue"] | None:
    """Run SUMO and report a jam that lasts five minutes, or None.

    In a "gridlock" most vehicles stand still. In a "queue" there are more than `most_vehicles`.
    """
    end_s, is_overfull = config.begin_s + LONGEST_SURVEY_S, False
    window = _JAM_LASTS_S // SAMPLE_INTERVAL_S
    recent = collections.deque[tuple[int, int]](maxlen=window)
    before: set[tuple[str, float, float]] = set()
    with contextlib.closing(sample_traffic(config, config.begin_s, Eligibility())) as samples:
        for (time_s, frame, *_), vehicle_steps in samples:
            now = set(zip(frame.ids, *frame.positions_m.T.tolist(), strict=True))
            recent.append((len(now), len(now & before)))
            before = now
            present, standing = np.sum(recent, axis=0) / window
            if standing > max(_JAM_STANDING_SHARE * present, 2):
                return "gridlock"
            if present > most_vehicles:  # go on a little, to see whether they come to a stand
                end_s, is_overfull = min(end_s, time_s + 2 * _JAM_LASTS_S), True
            if time_s > end_s or vehicle_steps > MOST_VEHICLE_STEPS:
                break
    return "queue" if is_overfull else None


def generated_routes(config: SumoConfig, network: RoadNetwork, density_per_km: float) -> Path:
    """Return a cached route file whose Poisson departures aim at this many vehicles per km.

    By Little's law, departures per second = vehicles on the road / mean trip time. The trip time is
    taken as 1.5 times that in free flow.
    """

    def generate(out: Path) -> None:
        pool_key = fingerprint(config.network, sumo_version())
        routes = cached_json("route-pools", pool_key, lambda: _route_pool(config, network))
        lengths_m, speeds_mps = network.lengths_m, network.speeds_mps
        trips_s = [sum(lengths_m[edge] / speeds_mps[edge] for edge in route) for route in routes]
        vehicles = density_per_km * sum(lengths_m.values()) / 1000
        rate_per_s = vehicles / (_DELAY_FACTOR * np.mean(trips_s))  # Little's law
        lines = [
            "<routes>",
            '<routeDistribution id="cosim-routes">',
            *(f"<route edges={quoteattr(' '.join(route))} probability='1'/>" for route in routes),
            "</routeDistribution>",
            f'<flow id="car" route="cosim-routes" begin="{config.begin_s}" '
            f'end="{config.begin_s + _LASTS_S}" period="exp({rate_per_s:.6f})" '
            'departLane="best" departSpeed="max"/>',
            "</routes>",
        ]
        out.write_text("\n".join(lines), encoding="utf-8")

    key = fingerprint(config.network, density_per_km, config.begin_s, sumo_version())
    return cached_file("demand", key, ".rou.xml", generate)


def _route_pool(config: SumoConfig, network: RoadNetwork) -> list[list[str]]:
    points_m = np.concatenate(network.roads)
    across_m = math.dist(points_m.min(axis=0), points_m.max(axis=0))
    routes: list[list[str]] = []

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        if tag == "route":
            routes.append(attributes["edges"].split())

    with ScratchFolder() as scratch:
        arguments = ["-n", str(plain_path(config.network, scratch)), "-r", "pool.rou.xml"]
        arguments += ["--end", str(_TRIPS), "--seed", "1", "--no-validate", "--lanes"]
        # Trips across the map come first; a single road has none, so then any will do.
        for shape in (
            ["--fringe-factor", "5", "--min-distance", f"{min(across_m / 4, 1000):.0f}"],
            ["--allow-fringe"],
        ):
            with contextlib.suppress(InputError):
                run_tool("randomTrips.py", arguments + shape, config.path, scratch)
                scan_xml(scratch / "pool.rou.xml", on_element)
                if routes:
                    return routes
    return [[edge] for edge in network.lengths_m]
