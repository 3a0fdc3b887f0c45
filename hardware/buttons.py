"""The buttons, each wired from its pin to ground."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import gpiozero

from companion.engine.signals import Button, Press
from hardware.health import DeviceError
from hardware.keypad import STUCK_SECONDS, DoublePress, Keypad

log = logging.getLogger(__name__)


class Buttons:
    """Reports presses from a thread of its own. With only 1 to 6 in `pins`, holding them gives the other buttons."""

    def __init__(
        self,
        pins: Mapping[Button, int],
        factory: gpiozero.Factory,
        on_press: Callable[[Press], None],
        on_double_press: Callable[[DoublePress], None] = lambda presses: None,
        clock: Callable[[], float] = time.monotonic,
        on_touch: Callable[[Button], None] = lambda button: None,
    ) -> None:
        """`on_touch` is told of a press that is still being debounced, and so may yet come to nothing."""
        self._on_press, self._on_double_press, self._on_touch, self._clock = on_press, on_double_press, on_touch, clock
        self._edges: queue.SimpleQueue[tuple[Button, bool, float] | None] = queue.SimpleQueue()
        self._inputs: dict[Button, gpiozero.DigitalInputDevice] = {}
        for button, pin in pins.items():
            try:
                self._inputs[button] = self._watch(button, pin, factory)
            except Exception as error:  # lgpio's own error derives from nothing narrower
                self._release()
                raise DeviceError(f"GPIO {pin}, for button {button}, cannot be used: {error}.") from None
        self.keypad = Keypad(pins, [button for button, wire in self._inputs.items() if wire.is_active], clock())
        """Any thread may read which buttons are down, but only the buttons' own may give it edges."""
        self._thread = threading.Thread(target=self._run, name="buttons", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._release()
        self._edges.put(None)
        self._thread.join()

    def _watch(self, button: Button, pin: int, factory: gpiozero.Factory) -> gpiozero.DigitalInputDevice:
        # gpiozero's `Button` would add a thread for each, to time holds that the keypad times already.
        wire = gpiozero.DigitalInputDevice(pin, pull_up=True, pin_factory=factory)
        wire.when_activated = partial(self._queue_edge, button, True)
        wire.when_deactivated = partial(self._queue_edge, button, False)
        return wire

    def _queue_edge(self, button: Button, closed: bool, wire: gpiozero.DigitalInputDevice) -> None:
        """Queues an edge. It runs on lgpio's one thread, where an exception would silence every button."""
        # By the kernel's stamp: after a hold-up both edges of a press come at once, and would pass for a spike.
        age = wire.active_time if closed else wire.inactive_time
        self._edges.put((button, closed, self._clock() - (age or 0)))

    def _release(self) -> None:
        for wire in self._inputs.values():
            wire.close()

    def _run(self) -> None:
        while True:
            now = self._clock()
            try:
                edge = self._edges.get(timeout=min(max(self.keypad.due - now, 0), STUCK_SECONDS))
            except queue.Empty:
                self._dispatch(self.keypad.advance(now))  # any edge from before `now` would have been in the queue
                continue
            if edge is None:
                return
            self._dispatch(self.keypad.edge(*edge))
            if self._edges.empty():
                self._dispatch(press.button for press in self.keypad.foresee(edge[2]))

    def _dispatch(self, news: Iterable[Press | DoublePress | Button]) -> None:
        for each in news:
            try:
                if isinstance(each, Press):
                    self._on_press(each)
                elif isinstance(each, DoublePress):
                    self._on_double_press(each)
                else:
                    self._on_touch(each)
            except Exception:
                log.exception("A press could not be handled.")
