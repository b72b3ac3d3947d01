"""Persons among the rows of a table, and above all of SUMO's FCD as CSV or Parquet."""

import numpy as np
import polars as pl

from cosim.formats.cells import read_numbers
from cosim.formats.columns import plain
from cosim.formats.people import PEDESTRIAN, PERSON_PREFIX
from cosim.formats.spreadsheets import from_text
from cosim.formats.tables import Table

EXPORTED_COLUMNS = ["time_s", "id", "vehicle_class", "x_m", "y_m"]
_FASTEST_WALK_MPS = 3


class PersonFinder:
    """Tells persons from vehicles. In SUMO's tables, they only fill different columns."""

    def __init__(self, table: Table) -> None:
        names = {plain(name) for name in table.names}
        self.is_fcd = "timesteptime" in names or names >= {"angle", "type", "pos", "slope"}
        self._table, self._has_lanes = table, False
        self._walking: dict[str, bool] = {}  # by type

    def marked(self, block: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
        """Return each row's id and class, with persons marked."""
        table = self._table
        kind, name = table.column("class").cast(pl.String).fill_null("passenger"), pl.lit(ids)
        is_person = kind.str.to_lowercase().is_in([PEDESTRIAN, "default_pedtype"])
        if table.is_pair("id"):
            own = next(i for i in table.roles["id"] if plain(table.names[i]).startswith("person"))
            is_person = pl.col(str(own)).is_not_null()
        elif self.is_fcd:  # a person is on an edge, and a vehicle on a lane
            is_person |= table.column("lane").is_null() & self._may_walk(block, kind)
        elif not table.roles["class"]:
            return pl.DataFrame({"id": ids}).with_columns(vehicle_class=pl.lit("passenger"))
        if table.names == EXPORTED_COLUMNS:
            name, kind = from_text(name), from_text(kind)
        marked = PERSON_PREFIX + name.str.strip_prefix(PERSON_PREFIX)
        return block.with_columns(
            id=pl.when(is_person).then(marked).otherwise(name),
            vehicle_class=pl.when(is_person).then(pl.lit(PEDESTRIAN)).otherwise(kind),
        ).select("id", "vehicle_class")

    def _may_walk(self, block: pl.DataFrame, kind: pl.Expr) -> pl.Expr:
        """Without any lanes, there are only persons, or the vehicles are those of mesosim."""
        table = self._table
        self._has_lanes |= table.cells(block, "lane").is_not_null().any()
        if self._has_lanes:
            return table.column("edge").is_not_null()
        first = plain(table.name_of("id")) if table.roles["id"] else ""  # named for the first row
        speeds_mps = np.zeros(len(block))
        if table.roles["speed"]:
            speeds_mps = np.nan_to_num(read_numbers(table, block, "speed", optional=True))
        types = block.with_columns(kind=kind, speed=speeds_mps).group_by(
            "kind", maintain_order=True
        )
        for name, fastest_mps in types.agg(pl.max("speed")).iter_rows():
            is_slow = 0 < fastest_mps < _FASTEST_WALK_MPS and name != "DEFAULT_VEHTYPE"
            is_first = not self._walking and first != "id"
            self._walking.setdefault(
                name, first == "personid" if is_first else is_slow and first != "vehicleid"
            )
        return kind.is_in([name for name, walks in self._walking.items() if walks])
