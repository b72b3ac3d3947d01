"""Rebuild each built-in scenario's network from its node and edge files, and the city's blocks."""

import itertools
import random
import re
import tempfile
from pathlib import Path

from cosim.mobility.sumo.install import run_tool
from cosim.scenario.loading import BUILTIN_FOLDER

OPTIONS = ["--offset.disable-normalization", "--no-turnarounds", "--tls.cycle.time", "60"]


def network_text(folder: Path) -> str:
    sources = ["-n", f"{folder.name}.nod.xml", "-e", f"{folder.name}.edg.xml"]
    with tempfile.TemporaryDirectory() as scratch:
        network = Path(scratch, "built.net.xml")
        run_tool("netconvert", [*sources, *OPTIONS, "-o", str(network)], folder, folder)
        # The leading comment holds the date and the paths of this build.
        return re.sub(r"<!--.*?-->\s*", "", network.read_text(encoding="utf-8"), flags=re.DOTALL)


def blocks_text() -> str:
    """Each block of the city is nine lots. The middle one and a few more are empty."""
    draw, lines = random.Random(0).random, []
    for column, row in itertools.product(range(12), repeat=2):
        x_m, y_m = (200 * (lot // 3) + 14 + 60 * (lot % 3) for lot in (column, row))
        is_empty = draw() < 0.1 or column % 3 == row % 3 == 1
        downtown = 1 - max(abs(column - 5.5), abs(row - 5.5)) / 6
        height_m = 3 * round(3 + (3 + 8 * downtown) * draw())
        corners = [(x_m, y_m), (x_m + 52, y_m), (x_m + 52, y_m + 52), (x_m, y_m + 52), (x_m, y_m)]
        shape = " ".join(f"{x},{y}" for x, y in corners)
        lines += [
            f'    <poly id="lot-{column}-{row}" type="building" color="224,213,197" fill="1" '
            f'height="{height_m}" shape="{shape}"/>'
        ] * (not is_empty)
    return "\n".join(["<additional>", *lines, "</additional>", ""])


if __name__ == "__main__":
    (BUILTIN_FOLDER / "city" / "city.poly.xml").write_text(blocks_text(), "utf-8", newline="\n")
    for nodes in sorted(BUILTIN_FOLDER.glob("*/*.nod.xml")):
        network = nodes.parent / f"{nodes.parent.name}.net.xml"
        network.write_text(network_text(nodes.parent), encoding="utf-8", newline="\n")
        print(network)
