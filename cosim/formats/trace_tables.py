"""Traces from tables: GPS logs, plain tables, and SUMO's FCD as CSV or Parquet."""

from array import array
from pathlib import Path

import numpy as np
import polars as pl

from cosim.formats.cells import NumberReader, read_ids
from cosim.formats.columns import plain
from cosim.formats.people import PEDESTRIAN, PERSON_PREFIX
from cosim.formats.samples import Samples, check_sample_count
from cosim.formats.spreadsheets import from_text
from cosim.formats.table_options import TableOptions
from cosim.formats.tables import LINE, Table
from cosim.formats.times import TimeReader
from cosim.support.errors import InputError

PREFIX = "traffic.table"
EXPORTED_COLUMNS = ["time_s", "id", "vehicle_class", "x_m", "y_m"]


def read_trace_table(path: Path, options: TableOptions) -> Samples:
    """Read one sample from each row. Time, x and y columns are required, id and class are not."""
    table = Table(path, options.model_copy(update={"rate": "none"}), PREFIX)
    table.require("time", "x", "y")
    if not table.roles["id"] and not options.id and (others := table.unexplained()):
        raise InputError(
            f"{path}: does one of {list(others.values())} tell the vehicles "
            f"apart? Name it with --set {PREFIX}.id=NAME, or pass none for a single vehicle."
        )
    names = {plain(name) for name in table.names}
    is_fcd = "timesteptime" in names or names >= {"angle", "type", "pos", "slope"}

    numbers = NumberReader(table)
    times = TimeReader(table, numbers)
    vehicles: dict[str, int] = {}
    classes: list[str] = []
    # These grow in place, where joining blocks would hold everything twice.
    xs, ys, codes, lines = array("d"), array("d"), array("I"), array("I")
    for block in table.blocks():
        # A step without vehicles is a row with nothing but its time.
        is_given = (table.column(role).is_not_null() for role in ("id", "x", "y"))
        block = block.filter(pl.any_horizontal(is_given))
        if block.is_empty():
            continue
        xs.frombytes(numbers.read(block, "x").tobytes())
        ys.frombytes(numbers.read(block, "y").tobytes())
        times.add(block)
        lines.frombytes(block[LINE].to_numpy().astype(np.uint32).tobytes())
        check_sample_count(len(lines), path)
        who = _who(table, block, is_fcd)
        for name, vehicle_class in who.unique("id", keep="first", maintain_order=True).iter_rows():
            if vehicles.setdefault(name, len(vehicles)) == len(classes):
                classes.append(vehicle_class)
        present = who["id"].unique()
        indices = [vehicles[name] for name in present]
        numbered = who["id"].replace_strict(present, indices, return_dtype=pl.UInt32)
        codes.frombytes(numbered.to_numpy().tobytes())
    if not vehicles:
        raise InputError(f"{path}: has a header and no samples.")

    return Samples(
        times.seconds(),
        np.asarray(xs),
        np.asarray(ys),
        np.asarray(codes),
        list(vehicles),
        classes,
        units=table.units(),
        cadence="regular" if is_fcd or table.names == EXPORTED_COLUMNS else "uneven",
        lines=np.asarray(lines),
    )


def _who(table: Table, block: pl.DataFrame, is_fcd: bool) -> pl.DataFrame:
    """Each row's id and class."""
    ids = read_ids(table, block) if table.roles["id"] else pl.Series(["0"] * len(block))
    kind = table.column("class").cast(pl.String).fill_null("passenger")
    is_person = kind.is_in([PEDESTRIAN, "DEFAULT_PEDTYPE"])
    if len(table.roles["id"]) == 2:  # xml2csv gives vehicles and persons their own columns
        own = next(i for i in table.roles["id"] if table.names[i].startswith("person"))
        is_person = pl.col(str(own)).is_not_null()
    elif is_fcd:  # a person is on an edge, and a vehicle on a lane unless the model has none
        has_lane = table.column("lane").is_not_null()
        is_person |= has_lane.any() & ~has_lane & table.column("edge").is_not_null()
    name = pl.lit(ids)
    if table.names == EXPORTED_COLUMNS:
        name, kind = from_text(name), from_text(kind)
    marked = PERSON_PREFIX + name.str.strip_prefix(PERSON_PREFIX)
    return block.with_columns(
        id=pl.when(is_person).then(marked).otherwise(name),
        vehicle_class=pl.when(is_person).then(pl.lit(PEDESTRIAN)).otherwise(kind),
    ).select("id", "vehicle_class")
