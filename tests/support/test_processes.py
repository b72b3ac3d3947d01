"""No process outlives the command that started it."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from helpers import eventually, is_running

# The command dies in the instant after it has launched a program, and tells that program's id.
DIE_AFTER_LAUNCH = """if True:
    import os, subprocess, sys
    from cosim.cli import main
    word, launch = sys.argv.pop(1), subprocess.Popen._execute_child
    def launch_and_die(self, command, *arguments):
        launch(self, command, *arguments)
        if word in str(command):
            print(self.pid, flush=True)
            os.kill(os.getpid(), 9)
    subprocess.Popen._execute_child = launch_and_die
    main()
"""


def has_ended(pid, timeout_s=20):
    try:
        process = psutil.Process(pid)
    except psutil.NoSuchProcess:
        return True
    return eventually(lambda: not is_running(process), timeout_s)


def test_a_sumo_that_still_waits_for_its_client_dies_with_the_command(place):
    words = ["--remote-port", "run", "z-road", "--set", "traffic.backend=traci"]
    done = subprocess.run(
        [sys.executable, "-c", DIE_AFTER_LAUNCH, *words], capture_output=True, text=True, **place
    )
    assert done.returncode == -9
    assert has_ended(int(done.stdout))


def test_a_childs_own_children_die_too_even_if_a_fork_lives_on():
    program = """if True:
        import os, sys
        from cosim.support.processes import GuardedProcess
        GuardedProcess(["sh", "-c", "sleep 100 & echo $!; wait"])
        if os.fork():
            os.wait()
        sys.stdin.read()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as parent:
        grandchild = int(parent.stdout.readline())
        assert eventually(lambda: len(psutil.Process(parent.pid).children()) == 3)
        assert not has_ended(grandchild, 0.2)
        parent.kill()
        assert has_ended(grandchild)


@pytest.mark.parametrize(("seconds", "status"), [(0, 0), (100, 1)])
@pytest.mark.slow
def test_a_test_run_that_leaves_a_process_fails(tmp_path, seconds, status):
    for name in ("conftest.py", "helpers.py"):
        shutil.copy(Path(__file__).parents[1] / name, tmp_path)
    (tmp_path / "test_it.py").write_text(
        f"import os\ndef test_it(): os.system('sleep {seconds} &')"
    )
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"LEFT BEHIND" in done.stdout) == (status, bool(status))
