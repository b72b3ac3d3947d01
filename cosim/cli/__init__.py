"""The `cosim` command. Each command imports what it needs when it runs, to keep start-up short."""

import atexit
import gc
import sys

import typer

from cosim.cli import flying, studies, tour, traces, training
from cosim.cli.interrupts import ending_on_interrupt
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
app.command()(training.train)
app.command()(flying.compare)
app.command()(studies.view)
app.command()(studies.sweep)
app.command()(studies.reproduce)
app.command()(traces.new)
app.command()(tour.doctor)

trace_app = typer.Typer(help="Summarise, import and export traces.", no_args_is_help=True)
trace_app.command()(traces.info)
trace_app.command("import")(traces.import_file)
trace_app.command("export")(traces.export_file)
app.add_typer(trace_app, name="trace")


def main() -> None:
    """Run the `cosim` command. Exit with 2 for wrong input, and 1 if SUMO or the system fails."""
    gc.set_threshold(100_000)  # loading numba makes many lasting objects, and little garbage
    atexit.register(gc.freeze)  # nor need they be searched for cycles on the way out
    try:
        with ending_on_interrupt():
            app()
    except CosimError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1 if isinstance(error, SumoError) else 2)
    except MemoryError as error:
        print(f"error: these settings need more memory than there is. {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"error: {where}{error.strerror or error}.", file=sys.stderr)
        sys.exit(2 if error.filename else 1)
