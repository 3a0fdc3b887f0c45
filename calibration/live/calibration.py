"""The camera's calibration, stored across restarts."""

from collections.abc import Mapping
from typing import Annotated, Any, Protocol, Self

import cv2
import msgspec
import numpy as np
from msgspec import Meta, Struct, structs

from calibration.board import Board, Frame
from calibration.colours import Colour, Colours, parse_colour
from companion.engine.errors import Malformed
from companion.engine.parsing import check_format
from companion.engine.values import USUAL_COLOURS

FORMAT = 1
DOCUMENT = ("camera", "calibration")
WORTH_SAVING_SQUARES = 0.2
"""A board that has moved less is found again at once, so the memory card is spared."""
LANDMARK_SIDE = 48
MIN_RESEMBLANCE = 0.25

Names = tuple[str, str]
"""Side A's colour, then side B's, in the players' words."""
Pixels = Annotated[int, Meta(gt=0)]


class Documents(Protocol):
    """Where the calibration is stored."""

    def get(self, kind: str, key: str) -> Any: ...
    def put(self, kind: str, key: str, document: object) -> None: ...


class Calibration(Struct, frozen=True):
    format: int = FORMAT
    size: tuple[Pixels, Pixels] | None = None
    """The width and height of the frames that `board` is measured in."""
    board: Board | None = None
    landmark: Annotated[bytes, Meta(min_length=LANDMARK_SIDE**2, max_length=LANDMARK_SIDE**2)] | None = None
    """How the board looked when the players placed its corners; None if it was found."""
    names: Names = USUAL_COLOURS
    shown: Mapping[str, Colour] = {}
    """By name, the paint of a base that the players pointed to. It outranks what the name says."""
    mirrored: bool = False
    """Whether frames come mirrored. They are flipped before anything else looks at them."""

    @property
    def colours(self) -> Colours:
        a, b = (self.paint(name) or parse_colour(usual) for name, usual in zip(self.names, USUAL_COLOURS, strict=True))
        return a, b

    def paint(self, name: str) -> Colour | None:
        """None for a name such as "sea green", until the players show what they mean by it."""
        try:
            return self.shown.get(name) or parse_colour(name)
        except Malformed:
            return None

    def named(self, names: Names) -> Self:
        """For a match in these colours. One that was in the last match too is still known, whichever side has it."""
        return structs.replace(
            self, names=names, shown={name: self.shown[name] for name in names if name in self.shown}
        )

    def resized(self, width: int, height: int) -> Self:
        """For frames of this size. A frame of another shape shows another view, in which the board is unknown."""
        if self.board and self.size and abs(width / self.size[0] * self.size[1] - height) < 2:
            return structs.replace(self, size=(width, height), board=self.board.scaled(width / self.size[0]))
        return structs.replace(self, size=(width, height), board=None, landmark=None)

    def following(self, board: Board | None) -> Self:
        """Returns a copy with this board, or itself if the board has hardly moved."""
        moved = board and (not self.board or board.squares_from(self.board) > WORTH_SAVING_SQUARES)
        return structs.replace(self, board=board) if moved else self

    def is_in_place(self, frame: Frame) -> bool:
        """Whether corners that were placed by hand still fit: the picture is as it was, and more so than if shifted."""
        if not (self.board and self.landmark):
            return False
        now, then = (_detail(landmark) for landmark in (take_landmark(frame, self.board), self.landmark))
        reach = LANDMARK_SIDE // (self.board.grid + 2) + 1
        likeness = cv2.matchTemplate(now, then[reach:-reach, reach:-reach], cv2.TM_CCORR_NORMED)
        return bool(likeness[reach, reach] >= max(MIN_RESEMBLANCE, 0.8 * likeness.max()))


def take_landmark(frame: Frame, board: Board) -> bytes:
    """A tiny grey picture of the board and the table round it."""
    grey = cv2.cvtColor(board.straighten(frame, LANDMARK_SIDE // 2, margin_squares=1), cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (LANDMARK_SIDE, LANDMARK_SIDE), interpolation=cv2.INTER_AREA).tobytes()


def _detail(landmark: bytes) -> Frame:
    """High-pass filters a landmark and flattens its contrast, so that a bold mini counts no more than a seam."""
    shade = np.log1p(np.frombuffer(landmark, np.uint8).astype(np.float32)).reshape(LANDMARK_SIDE, -1)
    return np.asarray(np.tanh((shade - cv2.GaussianBlur(shade, (0, 0), 1.5)) / 0.03), np.float32)


def load_calibration(documents: Documents) -> Calibration:
    """Loads the stored calibration. Raises Malformed if it cannot be used."""
    stored = documents.get(*DOCUMENT)
    if isinstance(stored, dict) and isinstance(stored.get("format"), int):
        check_format(stored["format"], FORMAT, "The saved calibration")
    try:
        calibration = msgspec.convert(stored or {}, Calibration)
        # Earlier releases also stored the paints that they had picked out by themselves.
        learned = msgspec.convert((stored or {}).get("learned", {}), dict[str, Colour])
        return structs.replace(calibration, shown={**learned, **calibration.shown})
    except (msgspec.ValidationError, Malformed):
        raise Malformed("The saved calibration is damaged, so it is not in use. Start afresh.") from None
