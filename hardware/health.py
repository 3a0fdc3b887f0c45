"""Each device's current fault. No device is needed for play, so a fault never stops it."""

import logging
import threading
from typing import Literal

from companion.engine.errors import CompanionError

log = logging.getLogger(__name__)

Device = Literal["buttons", "buzzer", "display", "camera"]

RETRY_SECONDS = 3.0
"""How long a device that has failed is left alone before it is tried again."""


class DeviceError(CompanionError):
    """A device is missing, unplugged or stalled."""


class Health:
    def __init__(self) -> None:
        self.troubles: dict[Device, str] = {}
        """Replaced whole at each change, so any thread may read it."""
        self._worked: set[Device] = set()
        self._lock = threading.Lock()

    @property
    def lost(self) -> list[Device]:
        """The devices that have worked and now do not, as against those that this table never had."""
        return [device for device in self.troubles if device in self._worked]

    def report(self, device: Device, trouble: str | None) -> None:
        """Sets a device's fault, or clears it with None. Only a change is logged."""
        with self._lock:
            if trouble is None:
                self._worked.add(device)
            if trouble == self.troubles.get(device):
                return
            others = {name: known for name, known in self.troubles.items() if name != device}
            self.troubles = others | {device: trouble} if trouble else others
        log.warning("%s: %s", device.capitalize(), trouble or "Working now.")
