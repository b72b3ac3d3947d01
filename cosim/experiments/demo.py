"""Both missions, with both papers' agents beside the scripted policies."""

import os
from pathlib import Path

from cosim.experiments.evaluation.comparing import Comparison, compare
from cosim.experiments.evaluation.running import run
from cosim.experiments.evaluation.viewing import view
from cosim.support.cache import cache_folder
from cosim.support.progress import Progress
from cosim.support.scratch import ScratchFolder

PAGE = "cosim-demo.html"
EPISODES = 20
POLICIES = {
    "z-road": {"hover": "hover", "stalest": "stalest", "pull": "pull", "SAC": "pretrained"},
    "iot-field": {
        "max-endurance": "max-endurance",
        "max-speed": "max-speed",
        "planner": "planner",
        "DW-MODDPG": "pretrained",
    },
}


def compare_on(scenario: str, progress: Progress) -> Comparison:
    """Compare the demo's policies on one of its scenarios."""
    return compare(scenario, POLICIES[scenario], episodes=EPISODES, progress=progress)


def write_page() -> Path:
    """Write the replay page into the working directory, or the cache if that is read-only."""
    folder = Path.cwd() if os.access(Path.cwd(), os.W_OK) else cache_folder()
    with ScratchFolder() as scratch:
        for policy in ("stalest", "pretrained"):
            run("z-road", policy, episodes=1, out=scratch / policy)
        return view(scratch / "stalest", scratch / "pretrained", out=folder / PAGE, overwrite=True)
