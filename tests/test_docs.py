"""Every command, Python block and YAML block in the docs is run, page by page and in order."""

import functools
import gzip
import re
import runpy
import shlex
import shutil
import tempfile
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cosim
from cosim.baselines import planning
from cosim.cli import app
from cosim.experiments.sweeps import cells, executing
from cosim.experiments.sweeps.spec import read_sweep
from cosim.experiments.training import traffic as training_traffic
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.viz import figures
from helpers import osm, way, write_config

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# These set up or wrap the tests themselves. scripts/ci.sh and scripts/check_image.sh run them.
SET_UP = ("python scripts/bootstrap.py", "bash scripts/ci.sh", "pip install", "docker ")
# What needs a screen or a cluster has a test of its own, and runs here without.
NEEDS_MORE = r" --gui| --scheduler \S+"


def test_the_settings_reference_is_current():
    reference = runpy.run_path(str(ROOT / "scripts" / "write_settings_reference.py"))["reference"]()
    assert (ROOT / "docs" / "settings.md").read_text(encoding="utf-8") == reference


@each_page
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]


@pytest.fixture
def users_folder(own_city, z_trace, monkeypatch):
    """The files that the docs imagine a reader to have."""
    monkeypatch.chdir(own_city)
    write_config(own_city, end=300)
    Path("city.net.xml.gz").write_bytes(gzip.compress(Path("city.net.xml").read_bytes()))
    shutil.copy(BUILTIN_FOLDER / "city" / "city.poly.xml", "my.poly.xml")
    shutil.copytree(ROOT / "examples", "examples")
    road, house = [0, 3, 15, 12, 0], [5, 6, 10, 9, 5]
    osm(own_city, way(1, road, highway="residential"), way(2, house, building="yes")).rename(
        "extract.osm"
    )
    for name in ("devices.csv", "sensors.csv"):
        Path(name).write_text("x,y\n200,300\n400,300\n")
    for name in ("fcd.xml.gz", "taxis.csv"):
        cosim.export_trace(z_trace, name)


@pytest.fixture
def _briefly(monkeypatch):
    """Few recordings, and one tiny sweep cell of each kind, which stands in for the others."""
    monkeypatch.setattr(training_traffic, "_MOST_EPISODES", 4)
    monkeypatch.setattr(training_traffic, "_SELECTION_EPISODES", 1)
    monkeypatch.setattr(planning, "_ROUNDS", 0)  # so that a planner only follows its script
    monkeypatch.setattr(figures, "save_both", lambda *_: None)  # test_sweeps.py draws them
    outcomes, lock = {}, threading.Lock()

    def run_tiny(job, files):
        kind = job.policy, tuple(job.scenarios), job.training and job.training["preset"]
        tiny = job.training and job.training | {"overrides": {"agent.steps": 64}}
        with lock, tempfile.TemporaryDirectory() as scratch:
            if kind not in outcomes:
                shrunk = job._replace(training=tiny, episodes=2)
                outcomes[kind] = cells._run(shrunk, files, Path(scratch))
        return outcomes[kind]

    monkeypatch.setattr(executing, "run_apart", run_tiny)


def run_commands(block):
    for line in re.split(r"\n|&&", block.replace("\\\n", "")):
        words = shlex.split(re.sub(NEEDS_MORE, "", line), comments=True)
        if words and not line.startswith(SET_UP):
            assert words[0] == "cosim"
            shortened = ["--steps", "64"] * (words[1] == "train") + ["--draws", "6"] * (
                "generated" in words
            )
            done = CliRunner().invoke(app, words[1:] + shortened, catch_exceptions=False)
            assert done.exit_code == 0, done.output


def save_and_load(block):
    path = Path(re.match(r"# (\S+\.yaml)\n", block)[1])
    path.write_text(block)
    if "scenario:" in block:
        read_sweep(path, True)
    else:
        cosim.run(path, episodes=1)


@functools.cache
def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
@pytest.mark.usefixtures("users_folder", "_briefly")
@pytest.mark.slow(but=r"\[(?!training|studies|maps|general|results)")
def test_what_the_page_shows_runs(page):
    names = {}

    def run_python(code):
        if named := re.match(r"# (\S+\.py)\n", code):
            Path(named[1]).write_text(code)
        else:
            exec(code, names)

    runners = {"sh": run_commands, "yaml": save_and_load, "python": run_python}
    for language, block in blocks(page):
        runners[language](block)
    for thing in names.values():
        if hasattr(thing, "unwrapped"):
            thing.close()
