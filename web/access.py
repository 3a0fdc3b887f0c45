"""The join code, the watch-only keys, the cookies that browsers trade them for, and the limit on guessing at them."""

import hmac
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple
from urllib.parse import quote

from msgspec import Meta, Struct

from companion.engine.errors import CompanionError, Malformed, StorageError
from companion.engine.parsing import check_document
from companion.store.documents import Documents

FREE_GUESSES = 8
GUESS_SECONDS = 1.0
MAX_WAITING = 4
"""How many guesses may wait for their answers at once. Each holds one of the server's threads."""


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
        """Counts a guess, and waits until it may be answered. The right code from a known address never waits."""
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
        """Stops trusting every address, for when the code has changed."""
        with self._lock:
            self._trusted.clear()


Role = Literal["player", "watcher"]


class Pass(NamedTuple):
    """What a code, a key or a cookie admits its holder to."""

    role: Role
    match_id: str | None = None
    """The one match that a watcher may see, if they may not see them all."""


PLAYER, WATCHER = Pass("player"), Pass("watcher")

FORMAT = 1
CODE_LETTERS = "ACDEFGHJKMNPQRTUVWXY34679"
"""The letters of a random code. None of them can be taken for another on a small display."""
CODE_LENGTH = 6


class _Keys(Struct, frozen=True):
    format: int
    code: Annotated[str, Meta(min_length=1)]
    secret: str

    def derived(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), f"{purpose} {_plain(self.code)}".encode(), "sha256").hexdigest()


class Access:
    """Says who may play or watch. Every cookie and key derives from the code, so changing it revokes them all."""

    def __init__(self, documents: Documents, code: str | None = None) -> None:
        """Takes up the stored code, or makes one. A `code` that is given stands in for it during this run."""
        self._documents = documents
        self._changing = threading.Lock()
        self._guesses = GuessLimiter()
        keys = self._stored() or self._first_keys()
        self._keys = keys if code is None else _Keys(FORMAT, _usable(code), keys.secret)

    @property
    def code(self) -> str:
        return self._keys.code

    @property
    def watch_key(self) -> str:
        return self._keys.derived("watch")[:20]

    def match_key(self, match_id: str) -> str:
        """The key that watches one match, and nothing else."""
        return f"{match_id}.{self._keys.derived(f'watch {match_id}')[:20]}"

    def link(self, address: str, granted: Pass = PLAYER) -> str:
        """The link that joins at once, for a table at an address such as `http://10.42.0.1:8080`."""
        key = self.match_key(granted.match_id) if granted.match_id else self.watch_key
        return f"{address.rstrip('/')}/j/{quote(self.code if granted == PLAYER else key, safe='')}"

    def change(self, code: str | None = None) -> None:
        """Sets a new code, chosen or random. Raises Malformed or StorageError."""
        keys = _new_keys(code)
        with self._changing:
            self._documents.put("table", "access", keys)
            self._keys = keys
            self._guesses.forget()

    def admit(self, code: str, address: str) -> Pass | None:
        """Returns the pass that a typed code or key grants. Raises TooManyGuesses."""
        keys = {PLAYER: self.code, WATCHER: self.watch_key}
        granted = next((each for each, key in keys.items() if _same(_plain(code), _plain(key))), None)
        granted = granted or self._read_match_key(code.strip())
        self._guesses.count(address, right=granted is not None, trusted=granted == PLAYER)
        return granted

    def issue_cookie(self, granted: Pass) -> str:
        return self.match_key(granted.match_id) if granted.match_id else self._keys.derived(f"pass {granted.role}")

    def read_cookie(self, shown: str) -> Pass | None:
        """Returns a cookie's pass. A cookie is too long to guess, so this is not rate-limited."""
        passes = (each for each in (PLAYER, WATCHER) if _same(shown, self.issue_cookie(each)))
        return next(passes, None) or self._read_match_key(shown)

    def _read_match_key(self, key: str) -> Pass | None:
        match_id = key.rpartition(".")[0]
        return Pass("watcher", match_id) if match_id and _same(key, self.match_key(match_id)) else None

    def _stored(self) -> _Keys | None:
        if (stored := self._documents.get("table", "access")) is None:
            return None
        keys: _Keys = check_document(stored, _Keys, FORMAT, "The stored join code")
        return keys

    def _first_keys(self) -> _Keys:
        keys = _new_keys()
        with suppress(StorageError):  # on a full disk the table still opens, with a code that lasts for this run
            self._documents.put("table", "access", keys)
        return keys


def _new_keys(code: str | None = None) -> _Keys:
    if code is None:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    return _Keys(FORMAT, _usable(code), secrets.token_hex(32))


def _usable(code: str) -> str:
    if not (_plain(code) and code.isascii() and code.isprintable() and len(code) <= 100):
        raise Malformed("A join code is 1 to 100 plain letters, digits or signs.")
    return code.strip()


def _plain(code: str) -> str:
    """Strips the spaces and the letter case that phones add to a typed code."""
    return "".join(code.split()).upper()


def _same(one: str, another: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), another.encode())
