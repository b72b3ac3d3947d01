"""The `cosim` command. Each command imports what it needs when it runs, to keep start-up short."""

import atexit
import gc
import sys

import typer

from cosim.cli import flying, tour, traces
from cosim.support.errors import CosimError, SumoError

app = typer.Typer(
    help="Fly a UAV over SUMO traffic or a field of IoT devices.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(tour.demo)
app.command("list")(tour.list_builtins)
app.command()(flying.run)
app.command()(traces.record)
app.command()(tour.doctor)


def main() -> None:
    """Exits with 2 for a mistake in the input, and with 1 if SUMO or the system failed."""
    gc.set_threshold(100_000)  # loading numba makes many lasting objects, and little garbage
    atexit.register(gc.freeze)  # nor need they be searched for cycles on the way out
    try:
        app()
    except CosimError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1 if isinstance(error, SumoError) else 2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror or error}.", file=sys.stderr)
        sys.exit(2 if error.filename else 1)
