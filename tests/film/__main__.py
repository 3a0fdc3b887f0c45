"""Renders the demo's recording: `python -m tests.film`. It needs the `train` extra, and takes a few minutes."""

from functools import lru_cache

import av
import cv2
import numpy as np
from tqdm import tqdm

from calibration.board import SQUARE_MM
from companion.cli.demo import RECORDING
from companion.engine.record import written
from tests.film import props
from tests.film.script import FRAMES_A_SECOND, PRESET, SEATS, list_frames
from training.board.lighting import Canvas, Lamp, Light, draw_layer
from training.board.meshes import GAMMA

WIDTH_PX, HEIGHT_PX = 1120, 760
GROUND_SQUARES, BOARD_CORNER, SQUARE_PX = 14, np.array([2, 4]), 104
"""The renderer draws on the table's plane, which is then seen in perspective."""
TILT, DISTANCE_MM, VIEW_WIDTH_MM = np.radians(31), 430, 272
AIM = np.array([109, 76, 0])
LENS = AIM + DISTANCE_MM * np.array([0, np.sin(TILT), np.cos(TILT)])
LIGHT = Light(
    sky=np.full(3, 0.52, np.float32),
    lamps=[Lamp(np.array([-0.42, 0.3, 0.856], np.float32), np.full(3, 0.48, np.float32), 1.3)],
    bounce=np.array([0.12, 0.2, 0.3], np.float32),
)
MINIS = {mini.name: props.make_mini(side, mini.attack) for side in SEATS for mini in PRESET.setup.warband(side).minis}


def pose_prop(name, pose):
    if name == "die":
        die = props.make_die(pose.value).turned(pose.turn).turned(-pose.tumble, 0)
        return die.grounded().moved(np.subtract(pose.at, (0, 0, props.DIE_MM / 2)))
    return (props.make_arm(name) if name in SEATS else MINIS[name]).turned(pose.turn).moved(pose.at)


@lru_cache(maxsize=12)
def draw_prop(name, pose):
    """The part of the ground that a prop or its shadow covers, and by what to multiply it and what to add."""
    mesh, is_arm = pose_prop(name, pose), name in SEATS
    seen = Canvas(1, SQUARE_MM, 0.5).project(mesh.points, LENS)
    extent = np.vstack([seen, LIGHT.lamps[0].cast(mesh.points), mesh.points[:, :2]]) / SQUARE_MM + BOARD_CORNER
    low, high = np.floor(extent.min(axis=0) - 0.6), np.ceil(extent.max(axis=0) + 0.6)
    squares = max(1, int((high.clip(0, GROUND_SQUARES) - low.clip(0, GROUND_SQUARES)).max()))
    low = low.clip(0, GROUND_SQUARES - squares).astype(int)
    origin = np.append(low - BOARD_CORNER, 0) * SQUARE_MM
    canvas = Canvas(squares, SQUARE_PX // (2 if is_arm else 1), 0)  # an arm is near the lens, and out of focus
    layer = draw_layer(np.random.default_rng(0), mesh.moved(-origin), canvas, LENS - origin, LIGHT, 1 + 3 * is_arm)
    shade = 1 - (1 - layer.ground_light) * (0.6 if is_arm else 1)
    size = (squares * SQUARE_PX,) * 2
    x, y = low * SQUARE_PX
    window = np.s_[y : y + size[0], x : x + size[0]]
    return window, cv2.resize(np.float32(shade * (1 - layer.cover)), size), cv2.resize(layer.colour, size)


def find_perspective():
    """From the ground's pixels to the frame's."""
    squares = np.array([(0, 0), (6, 0), (6, 6), (0, 6)])
    rays = np.column_stack([squares * SQUARE_MM, np.zeros(4)]) - LENS
    down, depth = rays @ (0, np.cos(TILT), -np.sin(TILT)), rays @ (AIM - LENS) / DISTANCE_MM
    focal_px = WIDTH_PX * DISTANCE_MM / VIEW_WIDTH_MM
    pixels = focal_px * np.column_stack([rays[:, 0], down]) / depth[:, None] + (WIDTH_PX / 2, HEIGHT_PX / 2)
    return cv2.getPerspectiveTransform(np.float32((squares + BOARD_CORNER) * SQUARE_PX), np.float32(pixels))


def photograph(ground, poses):
    picture = ground.copy()
    for name in sorted(poses, key=lambda name: (name in SEATS, poses[name].at[1] + 2 * poses[name].at[2])):
        window, kept, added = draw_prop(name, poses[name])
        picture[window] = picture[window] * kept + added
    seen = cv2.warpPerspective(picture, find_perspective(), (WIDTH_PX, HEIGHT_PX), borderMode=cv2.BORDER_REFLECT)
    return cv2.convertScaleAbs(cv2.pow(np.maximum(0.92 * seen, 0), 1 / GAMMA), alpha=255)


def main():
    ground = props.draw_ground(GROUND_SQUARES, BOARD_CORNER, SQUARE_PX)
    (RECORDING / "setup.json").write_bytes(written(PRESET.record()))
    with av.open(RECORDING / "video.mp4", "w") as video:
        stream = video.add_stream("libx264", FRAMES_A_SECOND, {"crf": "23"}, width=WIDTH_PX, height=HEIGHT_PX)
        for poses in tqdm(list_frames(), disable=None):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(photograph(ground, poses), format="bgr24")))
        video.mux(stream.encode())


if __name__ == "__main__":
    main()
