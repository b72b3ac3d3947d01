"""The process that runs one cell."""

import sys
from pathlib import Path

from cosim.experiments.sweeps.cells import serve

serve(Path(sys.argv[1]))
