"""What the Age of Information paper claims."""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from cosim.experiments.evaluation.comparing import compare
from cosim.experiments.evaluation.running import run
from cosim.experiments.papers import claims
from cosim.experiments.papers.claims import Verdict, judge, judge_all, measured
from cosim.experiments.sweeps.sweeping import Sweep
from cosim.support.statistics import Measured, weighted_sum, with_interval
from cosim.viz import figures
from cosim.viz.scene import open_flight

REWARD = "reward_per_vehicle"
_CONVERGED_WITHIN = 0.05
_EPISODE_SLOTS = 500
_OTHER_MAPS = ("city", "highway", "roundabout")


def verdicts(sweeps: Mapping[str, Sweep]) -> Iterator[Verdict]:
    """Judge each claim of the Age of Information paper by the results of its sweeps."""
    for name, presets in [("agents", "tuned"), ("paper-presets", "paper's")]:
        for each in _algorithms(sweeps[name]):
            yield each._replace(claim=f"{each.claim} ({presets} presets)")

    rewards = {
        rate: measured(sweeps["learning-rates"], "sac", REWARD, rate) for rate in (1e-3, 1e-2, 1e-4)
    }
    leads = {rate: claims.reward_above(rewards[1e-3], rewards[rate]) for rate in (1e-2, 1e-4)}
    yield Verdict(
        "A learning rate of 0.001 earns the most",
        "; ".join(f"{lead} over {rate}" for rate, lead in leads.items()),
        judge_all(leads.values()),
    )
    for claim, metric, sign in [("more energy", "energy_j", 1), ("a lower AoI", "mean_aoi_s", -1)]:
        both = (measured(sweeps["energy-term"], "sac", metric, price) for price in (0, 0.002))
        change = claims.percent_above(*both)
        verdict = judge(change if sign > 0 else -change)
        yield Verdict(f"Without the energy term, SAC flies with {claim}", str(change), verdict)


def _algorithms(sweep: Sweep) -> Iterator[Verdict]:
    for first, second in [("sac", "ddpg"), ("sac", "ppo"), ("ddpg", "ppo")]:
        gap = claims.reward_above(measured(sweep, first, REWARD), measured(sweep, second, REWARD))
        yield Verdict(f"{first.upper()} earns more than {second.upper()}", str(gap), judge(gap))
    rivals = ("ddpg", "ppo")
    for rival, claimed in zip(rivals, (20, 30), strict=True):
        change = claims.percent_above(*(measured(sweep, x, "mean_aoi_s") for x in ("sac", rival)))
        claim = f"SAC's AoI is {claimed}% below {rival.upper()}'s"
        yield Verdict(claim, str(change), judge(-change, claimed))
    efficiency = {name: measured(sweep, name, "efficiency_kbit_per_j") for name in ("sac", *rivals)}
    gains = {rival: claims.percent_above(efficiency["sac"], efficiency[rival]) for rival in rivals}
    yield Verdict(
        "SAC's energy efficiency, as capacity, is 15% higher",
        "; ".join(f"{gain} over {rival.upper()}" for rival, gain in gains.items()),
        judge_all(gains.values(), 15),
    )
    episodes = {name: _episodes_to_converge(sweep.histories()[name]) for name in ("sac", *rivals)}
    least = claims.LEAST_PERCENT_OF_EPISODES
    more = {x: claims.percent_above(episodes[x], episodes["sac"], least=least) for x in rivals}
    yield Verdict(
        "SAC converges in the fewest episodes",
        "; ".join(f"{name.upper()} takes {change}" for name, change in more.items()),
        judge_all(more.values()),
    )


def _episodes_to_converge(histories: list[pl.DataFrame]) -> Measured:
    """Until a run first comes near its own best reward, whatever that is."""
    is_near = pl.col(REWARD) >= pl.col(REWARD).max() - _CONVERGED_WITHIN
    steps = [history.filter(is_near)["steps"][0] for history in histories]
    return Measured(np.array(steps)[:, None] / _EPISODE_SLOTS, [0])


def extras(
    sweeps: Mapping[str, Sweep], folder: Path, episodes: int, seed: int
) -> dict[str, pl.DataFrame]:
    """Draws the trajectories, and flies the Z-road's SAC policies on other maps."""

    def runs(sweep: Sweep, rows: pl.DataFrame) -> list[Path]:
        keys = rows.filter(policy="sac")["cell"].unique(maintain_order=True)
        return [sweep.store / key for key in keys]

    priced = sweeps["energy-term"]
    with tempfile.TemporaryDirectory() as scratch:
        flights = {}
        for label, price in [("with the energy term", "0.002"), ("without it", "0")]:
            policy = runs(priced, priced.samples.filter(pl.first() == price))[0]
            run("z-road", policy, episodes=1, seed=seed, out=Path(scratch, price))
            flights[label] = open_flight(Path(scratch, price))
        figure = figures.trajectories(flights)
    figures.save_both(figure, folder / "trajectories")

    trained = runs(sweeps["agents"], sweeps["agents"].samples)
    rivals = ["hover", "stalest", "pull", "pretrained"]
    rows = []
    for name in _OTHER_MAPS:
        comparison = compare(
            name, [*rivals, *trained], episodes=episodes, seed=seed, overrides={"physics": "paper"}
        )
        flown = list(comparison.results.values())
        own = (results.episodes for results in flown[len(rivals) :])
        ages_s = {"SAC from z-road": Measured.of(own, "mean_aoi_s", flown[0].traffic)}
        ages_s |= {each.policy: each.measured("mean_aoi_s") for each in flown[: len(rivals)]}
        shown = {key: with_interval(*weighted_sum((1, each))) for key, each in ages_s.items()}
        rows.append({"map": name} | shown)
    return {f"Mean AoI in s on other maps, over {episodes} episodes": pl.DataFrame(rows)}
