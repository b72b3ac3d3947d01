"""The replay page with 1,000 vehicles, in headless Chromium without a GPU."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import cosim
from benchmarks.timing import report
from benchmarks.traces import write_table

FRAMES_PER_S = """async () => {
    const start = performance.now();
    for (let frame = 0; frame < 240; frame++) await new Promise(requestAnimationFrame);
    return 240e3 / (performance.now() - start);
}"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_table(Path(folder, "table.csv"), rows=501_000, at_once=1000)
        everyone = {"traffic.tracked": "all", "area_m": [-50, -50, 3100, 3800]}
        cosim.run(
            Path(folder, "table.csv"), episodes=1, overrides=everyone, out=Path(folder, "flight")
        )
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(cosim.view(Path(folder, "flight")).as_uri())
        page.wait_for_selector("section")
        rate = page.evaluate(FRAMES_PER_S)
    report("replay page frame rate / 30 a second", f"{rate:.0f} a second", rate / 30, at_least=1)
