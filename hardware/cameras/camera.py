"""What every source of frames offers."""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from hardware.health import DeviceError

Frame = NDArray[np.uint8]
"""Rows of pixels, in BGR."""

FRAMES_A_SECOND = 10
STALL_SECONDS = 5.0
"""How long a camera may send nothing before it is given up. Its first frame may take a few seconds."""
STOPPED = "The camera has stopped sending frames."
FROZEN = "The camera's picture has frozen."


class NoCamera(DeviceError):
    """There is no such camera at all, as against one that is there and does not work."""


class Camera(ABC):
    """A source of frames. Grab every frame, or old ones pile up; retrieve only those that will be looked at."""

    name: str
    can_focus = False
    """Whether `settle` moves a lens, and so could cure a blurred picture."""
    light_has_changed = False
    """Whether the exposure that it holds no longer suits the light."""

    max_repeat_seconds = math.inf
    """How long it may send the very same picture before it counts as frozen. A live sensor's noise never repeats."""

    @abstractmethod
    def grab(self) -> None:
        """Waits for the next frame. Raises DeviceError."""

    @abstractmethod
    def retrieve(self) -> Frame:
        """The frame last grabbed. Raises DeviceError."""

    def settle(self) -> None:  # noqa: B027 - a stream or a recording holds nothing
        """Measures exposure, white balance and focus again, and holds them. It may take seconds."""

    @abstractmethod
    def close(self) -> None: ...
