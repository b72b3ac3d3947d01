"""Pictures of single slots: for `render()` and for GIFs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from cosim.engine.simulation import Simulation
from cosim.support.files import atomic_path
from cosim.support.jit import Floats, Ints
from cosim.viz import palette
from cosim.viz.scene import describe_scene, map_patches

if TYPE_CHECKING:
    from cosim.formats.flight import Flight

_LONG_SIDE_PX = 640
_MARGIN_PX = 16
_MOST_GIF_FRAMES = 200


class Painter:
    """Draws single slots over a background of roads and buildings, which it draws once."""

    def __init__(self, area_m: Sequence[float], scene: Mapping[str, Any]) -> None:
        self._corner_m = np.array([area_m[0], area_m[3]])
        size_m = np.subtract(area_m[2:], area_m[:2])
        self._scale = (_LONG_SIDE_PX - 2 * _MARGIN_PX) / size_m.max()
        self._reach_px = scene["reach_m"] * self._scale
        width, height = (
            16 * math.ceil((side * self._scale + 2 * _MARGIN_PX) / 16 - 1e-9) for side in size_m
        )  # video codecs prefer multiples of 16
        self._background = Image.new("RGB", (width, height), palette.BACKGROUND)
        pen = ImageDraw.Draw(self._background)
        for ring, colour in map_patches(scene):
            pen.polygon(self._pixels(np.array(ring)), colour)
        for road in scene["roads"]:
            pen.line(self._pixels(np.array(road)), palette.ROAD, 2)
        for charger in self._pixels(np.reshape(scene["chargers"], (-1, 2))):
            pen.circle(charger, 7, outline=palette.CHARGER, width=2)

    def _pixels(self, positions_m: Floats) -> list[tuple[float, float]]:
        pixels = (positions_m - self._corner_m) * (self._scale, -self._scale) + _MARGIN_PX
        return [(x, y) for x, y in pixels.tolist()]

    def paint(
        self, trails_m: Floats, nodes_m: Floats, levels: Floats, linked: Ints, caption: str
    ) -> Image.Image:
        """Draw one slot: the UAVs with their trails, the nodes, the links and a caption.

        `trails_m` is [uav, slot, 2] and `nodes_m` is [node, 2], in metres. `levels` [node] is the
        urgency from 0 to 1. `linked` [node] is each node's UAV, or -1.
        """
        image = self._background.copy()
        pen = ImageDraw.Draw(image, "RGBA")
        trails, nodes = [self._pixels(trail_m) for trail_m in trails_m], self._pixels(nodes_m)
        for trail in trails:
            pen.circle(trail[-1], self._reach_px, palette.LINK + "22")
            pen.line(trail, palette.UAV + "66")
        for node, uav in zip(nodes, linked.tolist(), strict=True):
            if uav >= 0:
                pen.line([trails[uav][-1], node], palette.LINK)
        for node, colour in zip(nodes, palette.urgency_colours(levels), strict=True):
            pen.circle(node, 2 if len(nodes) > 300 else 4, colour)
        for trail in trails:
            pen.regular_polygon((trail[-1], 7), 3, fill=palette.UAV)
        pen.text((4, 2), caption, palette.UAV)
        return image


class LiveFrames:
    """Draws a running simulation. A trail joins a UAV's positions in the slots that were drawn."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._painter = Painter(simulation.scenario.area_m, describe_scene(simulation))
        self._trails_m: list[Floats] = []
        self._episode: tuple[bytes, int] = (b"", 0)

    def __call__(self, envs: Sequence[int] = (0,)) -> list[NDArray[np.uint8]]:
        """Return an RGB image [height, width, 3] for each of these environments."""
        world, mission = self._simulation.world, self._simulation.mission
        seeds, slot = world.seeds.tobytes(), world.slot.item()
        if seeds != self._episode[0] or slot < self._episode[1]:
            self._trails_m.clear()
        if not self._trails_m or slot != self._episode[1]:
            self._trails_m.append(np.stack([world.uavs["x_m"], world.uavs["y_m"]], axis=-1))
        self._episode = seeds, slot
        values, full_scale = mission.urgency()
        levels, is_linked = values / full_scale, world.links["is_active"] & (slot > 0)
        linked = np.where(is_linked.any(axis=1), is_linked.argmax(axis=1), -1)
        trails_m, caption = np.stack(self._trails_m, axis=2), f"{slot * world.airframe.slot_s:g} s"
        pictures = []
        for env in envs:
            nodes = world.nodes[env]
            here = nodes["present"]
            nodes_m = np.column_stack([nodes["x_m"], nodes["y_m"]])[here]
            image = self._painter.paint(
                trails_m[env], nodes_m, levels[env, here], linked[env, here], caption
            )
            pictures.append(np.array(image))
        return pictures


def write_gif(flights: Mapping[str, Flight], episode: int, path: Path) -> None:
    """Write one episode of each flight, side by side, as a GIF of at most 200 frames."""
    films = [_stored_frames(name, flight, episode) for name, flight in flights.items()]
    frames = [_side_by_side(pictures) for pictures in zip(*films, strict=False)]
    with atomic_path(path) as partial:
        frames[0].save(partial, "GIF", save_all=True, append_images=frames[1:], duration=60, loop=0)


def _side_by_side(pictures: Sequence[Image.Image]) -> Image.Image:
    widths = [picture.width for picture in pictures]
    frame = Image.new("RGB", (sum(widths), max(picture.height for picture in pictures)), "white")
    for index, picture in enumerate(pictures):
        frame.paste(picture, (sum(widths[:index]), 0))
    return frame.quantize(64, Image.Quantize.FASTOCTREE)


def _stored_frames(name: str, flight: Flight, episode: int) -> Iterator[Image.Image]:
    from cosim.viz.replay import load_replay

    replay, settings = load_replay(flight, episode), flight.settings
    painter = Painter(settings["area_m"], flight.scene)
    uavs_m = replay.uavs.select("x_m", "y_m").to_numpy()
    trails_m = uavs_m.reshape(-1, settings["uav"]["count"], 2).swapaxes(0, 1)
    slots = trails_m.shape[1]
    for slot in range(0, slots, math.ceil(slots / _MOST_GIF_FRAMES)):
        nodes = replay.nodes.filter(slot=slot)
        yield painter.paint(
            trails_m[:, : slot + 1],
            nodes.select("x_m", "y_m").to_numpy(),
            nodes["value"].to_numpy() / replay.full_scale,
            nodes["linked"].fill_null(-1).to_numpy(),
            f"{name}, {slot * settings['slot_s']:g} s",
        )
