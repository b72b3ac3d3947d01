"""Rebuild each built-in scenario's network from its node and edge files."""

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


if __name__ == "__main__":
    for nodes in sorted(BUILTIN_FOLDER.glob("*/*.nod.xml")):
        network = nodes.parent / f"{nodes.parent.name}.net.xml"
        network.write_text(network_text(nodes.parent), encoding="utf-8", newline="\n")
        print(network)
