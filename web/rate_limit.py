"""Slows down whoever guesses at the join code, without ever locking a player out."""

import threading
import time
from collections.abc import Callable

from companion.engine.errors import CompanionError

FREE_GUESSES = 8
GUESS_SECONDS = 1.0
MAX_WAITING = 4
"""Each holds one of the server's threads."""


class TooManyGuesses(CompanionError):
    """An address is trying codes faster than a person could."""


class GuessLimiter:
    """After a few wrong codes, an address gets one answer a second. The right code waits too, or waiting would tell."""

    def __init__(
        self, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._lock = threading.Lock()
        self._forgiven_at: dict[str, float] = {}
        self._waiting: set[str] = set()
        self._trusted: set[str] = set()

    def count(self, address: str, *, right: bool, trusted: bool) -> None:
        """Returns when the answer may be given. An address once `trusted` has nothing left to learn by guessing."""
        with self._lock:
            if right and address in self._trusted:
                return
            now = self._clock()
            self._forgiven_at = {each: at for each, at in self._forgiven_at.items() if at > now}
            penalty = self._forgiven_at.get(address, now) - now
            wait = penalty - (FREE_GUESSES - 1) * GUESS_SECONDS
            if wait > 0:
                if address in self._waiting or len(self._waiting) >= MAX_WAITING:
                    raise TooManyGuesses("Too many wrong codes. Wait a moment, then try again.")
                self._waiting.add(address)
            if not right:
                self._forgiven_at[address] = now + penalty + GUESS_SECONDS
        if wait > 0:
            self._sleep(wait)
        with self._lock:
            if wait > 0:
                self._waiting.discard(address)
            if trusted:
                self._trusted.add(address)

    def forget(self) -> None:
        """The code has changed, so nobody is known to have it."""
        with self._lock:
            self._trusted.clear()
