"""What a room and a camera do to a rendered scene. It is done afresh each time that the network is shown one."""

import cv2
import numpy as np

from training.board.meshes import GAMMA, Array, Random

_NOISE = np.random.default_rng(0).standard_normal((1024, 1024, 3), np.float32)
_NOISE = cv2.GaussianBlur(0.6 * _NOISE + _NOISE[..., :1], (0, 0), 0.5)


def photograph(random: Random, picture: Array) -> Array:
    side = len(picture)
    corners = np.array([(0, 0), (side, 0), (side, side), (0, side)], np.float32)
    found = corners + random.normal(0, random.choice([0.4, 0.8, 1.2, 2.2]), (4, 2)).astype(np.float32)
    picture = cv2.warpPerspective(
        picture, cv2.getPerspectiveTransform(corners, found), (side, side), borderMode=cv2.BORDER_REPLICATE
    )
    if random.random() < 0.1:  # the frame ends just beyond the board
        picture, cut = picture.copy(), random.integers(6, 17)
        edge = np.rot90(picture, random.integers(4))
        edge[:cut] = edge[cut]
    image = cv2.multiply(picture, _choose_gains(random, side, float(picture[::8, ::8].mean())), dtype=cv2.CV_32F)
    blur = random.uniform(0.2, 0.7) if random.random() < 0.82 else random.uniform(0.7, 1.3)
    image = cv2.GaussianBlur(image, (5, 7), blur, sigmaY=blur * random.uniform(1, 1.4))
    if random.random() < 0.25:
        sharpening = random.uniform(0.2, 1.2)
        image = cv2.addWeighted(image, 1 + sharpening, cv2.blur(image, (3, 3)), -sharpening, 0)
    saturation = np.exp(random.normal(0, 0.18))
    image = cv2.transform(image, saturation * np.eye(3) + (1 - saturation) * np.array([[0.15, 0.55, 0.3]]))
    y, x = random.integers(len(_NOISE) - side, size=2)
    grain = float(np.exp(random.uniform(-0.7, 1.7)))
    picture = cv2.addWeighted(image, 1, _NOISE[y : y + side, x : x + side], grain, 0, dtype=cv2.CV_8U)
    if random.random() < 0.6:  # a webcam keeps colour at less than half the resolution
        luma = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)
        smeared = cv2.GaussianBlur(luma, (5, 5), random.uniform(0.5, 1.2))
        smeared[..., 0] = luma[..., 0]
        picture = cv2.cvtColor(smeared, cv2.COLOR_YCrCb2BGR)
    if random.random() < 0.15:
        picture = cv2.imdecode(
            cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 95))])[1], cv2.IMREAD_COLOR
        )
    return cv2.LUT(picture, _choose_curve(random))


def _choose_gains(random: Random, side: int, level: float) -> Array:
    """Exposure, white balance, uneven light and the shadow of something out of view, which has a hue of its own."""
    steps = np.linspace(-1, 1, side // 4)
    x, y = steps[None, :, None], steps[:, None, None]
    warmth = np.array([-1, 0, 1])
    exposure = (
        random.uniform(0, 0.8) * np.log(125 / max(level, 30)) + random.normal(0, 0.17) - 0.8 * (random.random() < 0.04)
    )
    tones = exposure + random.normal(0.01, 0.075) * warmth + random.normal(0, 0.025, 3)
    tones = tones + random.normal(0, 0.07) * x + random.normal(0, 0.07) * y - random.uniform(0, 0.1) * (x * x + y * y)
    if random.random() < 0.3:
        turn = random.uniform(0, 2 * np.pi)
        across = x * np.cos(turn) + y * np.sin(turn) + random.normal(0, 0.15) * x * y - random.uniform(-0.7, 0.7)
        depth = random.uniform(0.1, 0.5) - np.abs(across) if random.random() < 0.5 else across
        shade = (depth / np.exp(random.uniform(-4, -1))).clip(-1, 1) / 2 + 0.5
        tones = tones - shade * (random.uniform(0.4, 1.9) + random.normal(0.15, 0.3) * warmth) / GAMMA
    return cv2.resize(np.exp(tones).astype(np.float32), (side, side))


def _choose_curve(random: Random) -> Array:
    """Contrast, and blacks that are crushed or veiled."""
    levels = np.linspace(0, 1, 256) ** np.exp(random.normal(0, 0.13))
    levels += random.uniform(-0.1, 0.6) * random.random() * (levels * levels * (3 - 2 * levels) - levels)
    black = random.normal(0, 0.025)
    return np.asarray(np.rint(255 * (black + (1 - black) * levels)).clip(0, 255), np.uint8)
