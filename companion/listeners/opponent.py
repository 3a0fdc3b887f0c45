"""Runs the solo opponent: when a match's flow wants its move, searches in the worker process and tells the table."""

import logging
import threading

import msgspec

from companion.engine.registry import import_part
from companion.engine.signals import AiMove
from companion.flow.flow import AiTask
from companion.jobs import Job, Worker
from companion.table import LiveMatch, Table

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0


class Opponent:
    def __init__(self, table: Table, worker: Worker) -> None:
        self._table = table
        self._worker = worker
        self._closing, self._changed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._play, name="opponent", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._changed.set()
        self._thread.join()

    def _play(self) -> None:
        with self._table.subscribed(self._changed.set):
            while not self._closing.is_set():
                for live in self._table.open_matches().values():
                    if position := live.referee.ai_position():
                        self._choose_move(live, position)
                self._changed.wait(RETRY_SECONDS)
                self._changed.clear()

    def _choose_move(self, live: LiveMatch, position: AiTask) -> None:
        game = live.match.game.name
        try:
            # Seeded by the position, it makes the same choice again after an UNDO or a restart.
            commands = Job(self._worker).run(import_part(game, "ai").choose_move, position.state, position.key)
            self._table.tell(live.id, AiMove(self._table.clock(), position.key, list(msgspec.to_builtins(commands))))
        except Exception:
            log.exception("The opponent could not choose. Its side can still be played by hand.")
            self._closing.wait(RETRY_SECONDS)
