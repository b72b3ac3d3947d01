"""A folder of stored flights."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from cosim.formats.parquet import collect
from cosim.support.errors import InputError, check_format_version
from cosim.support.files import read_json, write_json

FORMAT_VERSION = 2
SUMMARY, SCENE = "flight.json", "scene.json"
REPLAY_PAGE = "replay.html"  # where `cosim view` draws by default
_NOTHING_ON_THE_MAP: dict[str, Any] = {"buildings": [], "no_fly": [], "chargers": []}
TABLES = ("uavs", "actions", "nodes", "links", "rewards")


def write_summary(folder: Path, results: dict[str, Any], settings: dict[str, Any]) -> None:
    """Write a flight's results and settings to flight.json, with the format version."""
    write_json(folder / SUMMARY, {"version": FORMAT_VERSION, **results, "settings": settings})


class Flight:
    """The folder that `cosim run --out` wrote: its summary, settings, scene and tables."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / SUMMARY).is_file():
            raise InputError(f"{folder} holds no flight. Make one with `cosim run --out`.")
        try:
            self.summary: dict[str, Any] = read_json(folder / SUMMARY)
            version = self.summary["version"]
            self.scene: dict[str, Any] = _NOTHING_ON_THE_MAP | read_json(folder / SCENE)
        except ValueError, KeyError, TypeError:
            raise InputError(f"{folder}: its {SUMMARY} or {SCENE} is damaged.") from None
        check_format_version(folder, "flight", version, FORMAT_VERSION)
        # By table name: a function that adds the columns that an older flight lacks.
        self.upgrades: dict[str, Callable[[pl.LazyFrame], pl.LazyFrame]] = {}
        self.settings: dict[str, Any] = self.summary["settings"]

    def table(self, name: str, episode: int | None = None) -> pl.DataFrame:
        """Read one of `TABLES`, for one episode or for all."""
        path, episodes = self.folder / f"{name}.parquet", len(self.summary["seeds"])
        rows = self.upgrades.get(name, lambda rows: rows)(pl.scan_parquet(path, glob=False))
        if episode is not None and not 0 <= episode < episodes:
            raise InputError(f"{self.folder} has no episode {episode}, only 0 to {episodes - 1}.")
        return collect(path, rows if episode is None else rows.filter(episode=episode))
