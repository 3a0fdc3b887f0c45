"""Which camera the table uses: the one in its settings, or another that the players chose on the page."""

import threading
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from companion.cli.settings import values
from companion.engine.errors import NotFound
from companion.store.documents import Documents
from hardware.cameras import BY_NAME, describe_source, find_webcams, open_camera
from hardware.cameras.camera import Camera
from hardware.cameras.feed import Feed
from hardware.cameras.ribbon import RibbonCamera, find_full_view_mode
from hardware.health import DeviceError, Health

DOCUMENT = ("camera", "choice")
CONFIGURED = "settings"
"""Stands for the source in the settings, which may hold a password and so never reaches the page or the store."""


class _Choice(Struct, frozen=True):
    camera: Annotated[str, Meta(pattern=rf"\A({CONFIGURED}|pi|{BY_NAME}.+)\Z")]
    """The chosen camera's id. It is never an address or a path, whatever a restored backup says."""
    instead_of: str
    """The source that the settings had. Changing that is a later choice, and outranks this one."""


class CameraSelector:
    """Keeps a feed running on the chosen camera. Any thread may call it."""

    def __init__(self, settings: values.Camera, documents: Documents, health: Health) -> None:
        self._settings, self._documents = settings, documents
        self._configured = describe_source(settings.source)
        self._lock = threading.Lock()
        self.chosen = self._load_choice()
        self.feed = Feed(self._open, health)

    def find(self) -> dict[str, str]:
        """The name of each camera that may be chosen, by its id. The chosen one is there even while it is unplugged."""
        found = [*(["pi"] if self._has_pi_camera() else []), *(BY_NAME + name for name in find_webcams()), self.chosen]
        others = (source for source in found if source not in (CONFIGURED, self._settings.source))
        return {CONFIGURED: self._configured} | {source: describe_source(source) for source in others}

    def choose(self, camera: str) -> None:
        """Takes an id that `find` gave. Raises NotFound or StorageError."""
        with self._lock:
            if camera == self.chosen:
                return
            if camera not in self.find():
                raise NotFound("That camera is not connected.")
            self._documents.put(*DOCUMENT, _Choice(camera, self._configured))
            self.chosen = camera
            self.feed.reopen()

    def reload(self) -> None:
        """Takes up the stored choice, for when a backup has replaced it."""
        with self._lock:
            if (camera := self._load_choice()) != self.chosen:
                self.chosen = camera
                self.feed.reopen()

    def settle(self) -> None:
        self.feed.settle()

    def close(self) -> None:
        self.feed.close()

    def _open(self) -> Camera:
        return open_camera(self._settings.source if self.chosen == CONFIGURED else self.chosen, self._settings.mains_hz)

    def _load_choice(self) -> str:
        with suppress(msgspec.ValidationError):
            choice = msgspec.convert(self._documents.get(*DOCUMENT), _Choice)
            if choice.instead_of == self._configured:
                return choice.camera
        return CONFIGURED

    def _has_pi_camera(self) -> bool:
        if isinstance(self.feed.camera, RibbonCamera):  # it cannot be asked while it is in use
            return True
        try:
            find_full_view_mode()
        except DeviceError:
            return False
        return True
