import gc
import os
import re
import shutil
import uuid
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

import cosim
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.support.cache import cache_folder, release
from helpers import eventually, is_running

# The commands that tests start would each spin up idle BLAS threads, on cores that are busy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Run the slow tests too.")


def pytest_collection_modifyitems(config, items):
    def is_left_out(item):
        slow = None if config.getoption("slow") else item.get_closest_marker("slow")
        cases = item.name.removeprefix(item.originalname)
        return slow and not ("but" in slow.kwargs and re.search(slow.kwargs["but"], cases))

    config.hook.pytest_deselected(items=list(filter(is_left_out, items)))
    items[:] = [item for item in items if not is_left_out(item)]


def pytest_collection_finish():
    gc.freeze()  # or each collection would search all of torch, pandas and numba again


def pytest_sessionstart(session):
    if not hasattr(session.config, "workerinput"):
        os.environ["COSIM_TEST_RUN"] = uuid.uuid4().hex  # which all that we start inherits


def left_behind():
    for process in psutil.process_iter(["environ", "cmdline"]):
        is_ours = (process.info["environ"] or {}).get("COSIM_TEST_RUN") == os.environ[
            "COSIM_TEST_RUN"
        ]
        is_pythons_own = "multiprocessing.resource_tracker" in str(process.info["cmdline"])
        if is_ours and not is_pythons_own and process.pid != os.getpid() and is_running(process):
            yield process


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session):
    """The run fails if a process that a test started, however indirectly, is still there."""
    gc.collect()
    if not hasattr(session.config, "workerinput") and not eventually(
        lambda: not list(left_behind()), 10
    ):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
        for process in left_behind():
            print(f"\nLEFT BEHIND: {process.pid} {' '.join(process.info['cmdline'])}")
            process.kill()


@pytest.fixture(scope="session")
def z_trace(tmp_path_factory):
    """z-road with the seeds 10 to 13."""
    return cosim.record("z-road", tmp_path_factory.mktemp("z") / "z.parquet", episodes=4, seed=10)


@pytest.fixture(scope="session")
def city_trace(tmp_path_factory):
    """city with the seeds 10 to 13."""
    path = tmp_path_factory.mktemp("city") / "city.parquet"
    return cosim.record("city", path, episodes=4, seed=10)


@pytest.fixture
def own_city(tmp_path):
    """A copy of the city's SUMO files, as a user's folder."""
    folder = tmp_path / "mine"
    folder.mkdir()
    for name in ("city.net.xml", "city.rou.xml"):
        shutil.copy(BUILTIN_FOLDER / "city" / name, folder)
    return folder


@pytest.fixture
def real_data():
    if "COSIM_TEST_DATA" not in os.environ:
        pytest.skip("COSIM_TEST_DATA names no folder of public scenarios")
    return Path(os.environ["COSIM_TEST_DATA"])


@pytest.fixture
def place(tmp_path):
    """Options that keep a command's files in work/ and its scratch folders in scratch/."""
    for name in ("work", "scratch"):
        (tmp_path / name).mkdir()
    return {"cwd": tmp_path / "work", "env": os.environ | {"TMPDIR": str(tmp_path / "scratch")}}


@pytest.fixture
def own_cache(place, tmp_path):
    """Empty but for the kernels, which would take long to compile again."""
    cosim.run("z-road", episodes=1)
    cache = tmp_path / "cache" / release()
    shutil.copytree(cache_folder() / "kernels", cache / "kernels")
    place["env"]["COSIM_CACHE"] = str(cache.parent)
    return cache


@pytest.fixture
def saved(tmp_path):
    def save(text, name="t.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save
