"""Which camera the table uses: the one in its settings, or another that the players chose on the page."""

import threading
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from companion.cli.settings import values
from companion.engine.errors import NotFound, Stale
from companion.store.documents import Documents
from hardware.cameras import BY_NAME, describe_source, find_webcams, open_camera
from hardware.cameras.camera import Camera
from hardware.cameras.feed import Feed
from hardware.cameras.phone import PhoneCamera
from hardware.cameras.ribbon import RibbonCamera, find_full_view_mode
from hardware.health import DeviceError, Health

DOCUMENT = ("camera", "choice")
CONFIGURED = "settings"
"""Stands for the source in the settings, which may hold a password and so never reaches the page or the store."""
PHONE = "phone:"
"""The prefix of a phone's id. The phone makes up the rest and remembers it, so it is known again after a restart."""


class _Choice(Struct, frozen=True):
    camera: Annotated[str, Meta(pattern=rf"\A({CONFIGURED}|pi|{BY_NAME}.+|{PHONE}.+)\Z")]
    """The chosen camera's id. It is never an address or a path, whatever a restored backup says."""
    instead_of: str
    """The source that the settings had. Changing that is a later choice, and outranks this one."""


class CameraSelector:
    """Keeps a feed running on the chosen camera. Any thread may call it."""

    def __init__(self, settings: values.Camera, documents: Documents, health: Health) -> None:
        self._settings, self._documents = settings, documents
        self._configured = describe_source(settings.source)
        self._lock = threading.Lock()
        self._phone = PhoneCamera()
        self.chosen = self._load_choice()
        self.feed = Feed(self._open, health)

    def find(self) -> dict[str, str]:
        """The name of each camera that may be chosen, by its id. The chosen one is there even while it is unplugged."""
        found = [*(["pi"] if self._has_pi_camera() else []), *(BY_NAME + name for name in find_webcams()), self.chosen]
        others = (source for source in found if source not in (CONFIGURED, self._settings.source))
        return {CONFIGURED: self._configured} | {
            source: "A phone" if source.startswith(PHONE) else describe_source(source) for source in others
        }

    def choose(self, camera: str) -> None:
        """Takes an id that `find` gave. Raises NotFound or StorageError."""
        with self._lock:
            if camera == self.chosen:
                return
            if camera not in self.find():
                raise NotFound("That camera is not connected.")
            self._switch_to(camera)

    def offer(self, phone: str, take_over: bool) -> None:
        """Makes a phone the camera. Raises Stale if another is sending, unless it is to take over; or StorageError."""
        with self._lock:
            if PHONE + phone == self.chosen:
                return
            if self._phone.is_sending and not take_over:
                raise Stale("Another phone is the camera.")
            self._switch_to(PHONE + phone)

    def withdraw(self, phone: str) -> None:
        """Goes back to the camera in the settings, if this phone is the one in use. Raises StorageError."""
        with self._lock:
            if PHONE + phone == self.chosen:
                self._switch_to(CONFIGURED)

    def check_chosen(self, phone: str) -> None:
        if PHONE + phone != self.chosen:
            raise Stale("The table is using another camera now.")

    def receive(self, phone: str, jpeg: bytes) -> int | None:
        """Takes what a phone has sent. Raises Stale unless it is the camera, or Malformed.

        Returns how often it has been asked to settle, or None if it must send a whole frame.
        """
        with self._lock:
            self.check_chosen(phone)
            was_sending = self._phone.is_sending
            self._phone.receive(jpeg)
            if jpeg and not was_sending:
                self.feed.reopen()
            return self._phone.settlings if self._phone.is_sending else None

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

    def _switch_to(self, camera: str) -> None:
        self._documents.put(*DOCUMENT, _Choice(camera, self._configured))
        self.chosen, self._phone = camera, PhoneCamera()
        self.feed.reopen()

    def _open(self) -> Camera:
        if self.chosen.startswith(PHONE):
            return self._phone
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
