"""Opens the data folder for one table at a time, and rescues a damaged database before anybody plays on it."""

import logging
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from companion.engine.errors import StorageError
from companion.jobs.scratch import sweep
from companion.store import DATABASE, Store, without_ballast
from companion.store.database import Damaged, check_not_emptied, damage_flag
from companion.store.matches import Unreadable
from companion.store.recovery.rescue import rebuild
from companion.store.staging import purge

log = logging.getLogger(__name__)

MAX_BYTES_CHECKED = 32 * 2**20
"""Checking a larger file would hold up every start, so it is checked only once damage has been met."""


def open_store(folder: Path) -> Store:
    """The folder's store, for this process alone until it is closed. A damaged one is set aside and rescued."""
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # The system lets go of this lock when the process dies, however it dies.
            held.enter_context(FileLock(folder / "lock", blocking=False, thread_local=False))
            sweep(folder)
            with without_ballast(folder):  # or a table whose disk is full could not start, to be given room
                store = _sound_store(folder / DATABASE)
        except Timeout:
            raise StorageError(f"Another table is already running on {folder}. Stop that one first.") from None
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be used: {error.strerror}.") from None
        store.on_close.push(held.pop_all())
    with suppress(OSError, StorageError), store.lock_staging(blocking=False):
        purge(store)
    return store


def _sound_store(path: Path) -> Store:
    rescuing = path.with_name("rescuing")
    if not rescuing.exists():
        try:
            return _checked(path)
        except Damaged:
            rescuing.mkdir(mode=0o700)
    # Each step can be taken again, so a power cut in the middle of a rescue only delays it.
    set_aside = rescuing / "rebuilt"
    if not set_aside.exists():
        for part in sorted(path.parent.glob(f"{path.name}*")):
            part.rename(rescuing / part.name)
        set_aside.touch()
    for part in path.parent.glob(f"{path.name}*"):
        part.unlink()
    whole, losses = rebuild(rescuing / path.name, path)
    aside = next(place for n in count(1) if not (place := path.with_name(f"damaged-{n}")).exists())
    rescuing.rename(aside)
    (aside / set_aside.name).unlink()
    store = Store(path)
    partial = sum(loss.sound is not None for loss in losses)
    store.notice = (
        f"The database was damaged. Matches rescued: {whole} whole, {partial} in part."
        + (f" Lost: {len(losses) - partial}." if len(losses) > partial else "")
        + f" The old file is kept in {aside.name}."
        + ("" if whole or partial else " Restore a backup if you have one.")
    )
    log.warning("%s", store.notice)
    return store


def _checked(path: Path) -> Store:
    check_not_emptied(path)
    if not path.exists():  # made under another name, or a power cut now would leave a file that seems emptied
        Store(new := path.with_name("new.db")).close()
        new.rename(path)
    with ExitStack() as on_failure:
        store = Store(path)
        on_failure.callback(store.database.close, untouched=True)
        if damage_flag(path).exists():
            raise Damaged
        if path.stat().st_size <= MAX_BYTES_CHECKED:
            store.database.check()
        if match_id := store.referees.current():
            with suppress(Unreadable):  # which is that match's trouble alone, and the table's to tell of
                store.referees.open(match_id)
        on_failure.pop_all()
        return store
