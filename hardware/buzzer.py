"""The buzzer: a sound for each cue, so that nobody need look up from the board."""

import queue
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

import gpiozero

from companion.engine.screen import Cue
from hardware.health import Health

REST = 0

TUNES: Mapping[Cue, tuple[tuple[int, float], ...]] = {
    "taken": ((2000, 0.02),),
    "turn": ((1568, 0.05), (REST, 0.04), (2093, 0.05)),
    "no-save": ((2093, 0.06), (REST, 0.04), (1568, 0.06), (REST, 0.04), (1047, 0.2)),
    "refused": ((220, 0.35),),
    "won": ((1047, 0.1), (REST, 0.04), (1319, 0.1), (REST, 0.04), (1568, 0.1), (REST, 0.04), (2093, 0.4)),
}
"""Notes as hertz and seconds. Each has its own rhythm too, since an active buzzer has only one pitch."""


class Buzzer:
    """Plays cues on a thread of its own. After a failure, the pin is opened again for the next sound."""

    def __init__(self, pin: int, factory: gpiozero.Factory, health: Health, passive: bool = True) -> None:
        self._pin, self._factory, self._health, self._passive = pin, factory, health, passive
        self._output: gpiozero.OutputDevice | None = None
        self._cues: queue.SimpleQueue[Cue | None] = queue.SimpleQueue()
        self._play(())
        self._thread = threading.Thread(target=self._run, name="buzzer", daemon=True)
        self._thread.start()

    def sound(self, cue: Cue) -> None:
        self._cues.put(cue)

    def close(self) -> None:
        """Waits for the last sound to finish, and releases the pin."""
        self._cues.put(None)
        self._thread.join()
        self._release()

    def _run(self) -> None:
        while True:
            waiting = [self._cues.get()]
            while not self._cues.empty():
                waiting.append(self._cues.get())
            if cues := [cue for cue in waiting if cue]:
                self._play(TUNES[cues[-1]])  # a sound that came late would seem to answer a later press
            if None in waiting:
                return

    def _play(self, tune: tuple[tuple[int, float], ...]) -> None:
        try:
            kind = gpiozero.PWMOutputDevice if self._passive else gpiozero.OutputDevice
            output = self._output = self._output or kind(self._pin, pin_factory=self._factory)
            for hertz, seconds in tune:
                if hertz and self._passive:
                    output.frequency, output.value = hertz, 0.5
                else:
                    output.value = bool(hertz)
                time.sleep(seconds)
            if self._passive:
                output.frequency = None  # lgpio would go on timing pulses of no length, 2,000 times a second
            output.off()
        except Exception as error:  # lgpio's own error derives from nothing narrower
            self._health.report("buzzer", f"GPIO {self._pin} cannot be driven: {error}.")
            self._release()
        else:
            self._health.report("buzzer", None)

    def _release(self) -> None:
        output, self._output = self._output, None
        if output:
            with suppress(Exception):
                output.close()
