import shutil

import gymnasium as gym
import numpy as np
import polars as pl
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect, sync_playwright

import cosim
from cosim.viz import figures, palette
from helpers import cli, cli_json

HOSTILE = '</script><img src=x onerror="window.hacked=1">$x$'


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    page, complaints = browser.new_page(viewport={"width": 1200, "height": 800}), []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on(
        "request",
        lambda request: (
            request.url.startswith(("file:", "blob:")) or complaints.append(request.url)
        ),
    )

    def open_page(path):
        page.goto(path.as_uri())
        page.wait_for_selector("section")
        return page

    yield open_page
    page.close()
    assert not complaints


@pytest.fixture(scope="module")
def z_flights(tmp_path_factory):
    folders = [tmp_path_factory.mktemp(policy) for policy in ("stalest", "hover")]
    for folder, policy in zip(folders, ("stalest", "hover"), strict=True):
        cosim.run("z-road", policy, episodes=2, out=folder)
    return folders


def seek(page, time_s):
    page.locator("#time").fill(str(time_s))
    expect(page.locator("#clock")).to_contain_text(f"{time_s} /")


def test_the_page_plays_scrubs_and_shows_the_stored_values(open_page, z_flights):
    path = cosim.view(*z_flights, episode=1)
    assert path.stat().st_size < 1e6
    page = open_page(path)
    expect(page.locator("h1")).to_have_text(["stalest, seed 1", "hover, seed 1"])
    expect(page.locator("#clock")).not_to_have_text("0 / 500 s")
    seek(page, 300)
    expect(page.locator("#play")).to_have_text("Play")
    ages_s = pl.read_parquet(z_flights[1] / "nodes.parquet").filter(episode=1, slot=300)["age_s"]
    hovering = page.locator("section").nth(1)
    expect(hovering).to_contain_text(f"highest {ages_s.max():.0f}")
    expect(hovering).to_contain_text(f"{90 - 300 * 0.16849:.2f}")
    page.select_option("#speed", "60")
    page.click("#play")
    expect(page.locator("#clock")).to_have_text("500 / 500 s", timeout=20_000)


def test_hovering_panning_and_zooming_with_ids_that_stay_text(open_page, tmp_path):
    devices = {"positions_m": [[200, 200]], "ids": [HOSTILE]}
    overrides = {"devices": devices, "duration_s": 5, "uav.start_m": [0, 0]}

    def policy(_):
        return [0, 0]

    policy.__qualname__ = HOSTILE.replace("/", "")
    cosim.run("iot-field", policy, episodes=1, overrides=overrides, out=tmp_path)
    page = open_page(cosim.view(tmp_path))
    seek(page, 3)
    box = page.locator(".map canvas").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tip = page.locator("#tip")

    page.mouse.move(x, y)
    expect(tip).to_contain_text(HOSTILE)
    page.mouse.down()
    page.mouse.move(x + 50, y, steps=3)
    page.mouse.up()
    page.mouse.move(x, y)
    expect(tip).to_be_hidden()
    page.mouse.wheel(0, -500 * np.log(2))  # twice as large, about this point
    page.mouse.move(x + 100, y)
    expect(tip).to_contain_text("at 200, 200 m")
    page.click("#fit")
    page.mouse.move(x, y)
    expect(tip).to_be_visible()
    expect(page.locator("h1")).to_contain_text("<img src=x")
    assert page.evaluate("window.hacked") is None


def test_the_page_plots_weightnets_weights(open_page, tmp_path):
    cosim.run("iot-field", "pretrained", episodes=1, out=tmp_path)
    page = open_page(cosim.view(tmp_path))
    seek(page, 100)
    weight = pl.read_parquet(tmp_path / "rewards.parquet").filter(slot=100)["weight_harvest"].item()
    expect(page.locator("figcaption").last).to_contain_text(f"harvest {round(weight, 2):g}")


def test_rgb_frames_show_the_uav_where_it_is():
    env = gym.make(
        "cosim/UAV-v0",
        scenario="iot-field",
        render_mode="rgb_array",
        overrides={"uav.start_m": [100, 300]},
    )
    env.reset(seed=0)
    frame = env.render()
    assert (frame.shape, frame.dtype) == ((640, 640, 3), np.uint8)
    assert frame[168, 168].tolist() == [
        0x1D,
        0x27,
        0x33,
    ]  # a quarter of the way in from the top left
    env.step(np.array([1, 0], np.float32))
    assert env.render()[168, 198].tolist() == [0x1D, 0x27, 0x33]
    envs = gym.make_vec("cosim/UAV-v0", 2, scenario="iot-field", render_mode="rgb_array")
    envs.reset(seed=0)
    assert (envs.render()[0] != envs.render()[1]).any()


def test_gifs_and_figures(z_flights, tmp_path):
    cli_json("view", *z_flights, "--out", tmp_path / "f.gif")
    with Image.open(tmp_path / "f.gif") as gif:
        assert (gif.n_frames, gif.width) == (167, 1280)
    pdf = cosim.view(*z_flights, out=tmp_path / "f.pdf").read_bytes()
    assert b"/Type3" not in pdf
    assert b"/FontFile2" in pdf
    cosim.compare("iot-field", {HOSTILE: "hover", "_b": "max-speed"}, episodes=2).save_figure(
        tmp_path / "c.png"
    )
    with Image.open(tmp_path / "c.png") as picture:
        assert picture.width == 1400
    for arguments, message in [
        ([tmp_path], "holds no flight"),
        ([z_flights[0], "--episode", 2], "no episode 2"),
    ]:
        assert message in cli("view", *arguments).stderr


def test_learning_curves_band_the_seeds(tmp_path):
    histories = [
        pl.DataFrame({"steps": [1, 2], "score": [value, value]}) for value in (1.0, 2.0, 3.0)
    ]
    axes = figures.learning_curves({"a": histories}, [cosim.Metric("score")]).axes[0]
    assert axes.lines[0].get_ydata().tolist() == [2, 2]
    assert np.ptp(axes.collections[0].get_paths()[0].vertices[:, 1]) == pytest.approx(
        2 * 4.3027 / 3**0.5, 1e-4
    )
    for seed in (0, 1):
        cosim.train("iot-field", "sac", tmp_path / str(seed), steps=100, seed=seed, evaluate=False)
    assert cosim.view(tmp_path / "0", tmp_path / "1") == tmp_path / "0" / "learning.png"


def test_the_pareto_front_leaves_out_dominated_points():
    points = {"a": (1, 1), "b": (3, 5), "dominated": (2, 6), "c": (2, 2)}
    estimates = {name: {"hovers": (x, 0), "energy_j": (y, 0)} for name, (x, y) in points.items()}
    metrics = [cosim.Metric("hovers"), cosim.Metric("energy_j", better="lower")]
    front = figures.pareto_front(estimates, metrics).axes[0].lines[-1]
    assert front.get_path().vertices.tolist() == [[3, 5], [2, 5], [2, 2], [1, 2], [1, 1]]


def test_fleets_and_buildings_show_in_every_picture(open_page, tmp_path):
    (tmp_path / "b.xml").write_text(
        '<shapes><poly id="a" type="building" height="21" shape="180,180 220,180 220,220 180,220"/>'
        "</shapes>"
    )
    overrides = {
        "buildings.file": tmp_path / "b.xml",
        "duration_s": 5,
        "devices.positions_m": [[390, 390]],
        "uav": {"count": 2, "start_m": [[200, 10], [10, 200]], "battery_j": [9000, 5000]},
    }
    cosim.run("iot-field", "hover", episodes=1, overrides=overrides, out=tmp_path / "flight")
    page = open_page(cosim.view(tmp_path / "flight"))
    seek(page, 2)
    expect(page.locator("figcaption").nth(1)).to_have_text("Battery, kJlowest 4.663highest 8.663")
    box = page.locator(".map canvas").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    expect(page.locator("#tip")).to_have_text("building, 21 m high")
    page.mouse.move(x - 0.94 * box["height"] * 190 / 400, y)
    expect(page.locator("#tip")).to_contain_text("UAV 1, piloted")

    building = ImageColor.getrgb(palette.BUILDING)
    env = cosim.parallel_env("iot-field", overrides, render_mode="rgb_array")
    env.reset()
    assert tuple(env.render()[320, 320]) == building
    for name in ("flight.gif", "paths.png"):
        with Image.open(cosim.view(tmp_path / "flight", out=tmp_path / name)) as picture:
            pixels = np.array(picture.convert("RGB"), int)
        assert (np.abs(pixels - building).max(axis=2) < 6).sum() > 1000
