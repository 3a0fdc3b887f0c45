"""A table that plays as fast as it can and says what it has acknowledged, until it is killed. Run as a module."""

import os
import signal
import sys
import threading
import time
from itertools import count
from pathlib import Path
from random import Random

from companion.games.teeny.rules.commands import Correct
from companion.store.recovery import open_store
from companion.table import Table
from tests.companion.matches import duel

COMMANDS_IN_A_TAP = 3


def play(folder, acknowledge):
    """Two phones tap at once. A tap sets both pools to one number, by way of another."""
    table = Table(open_store(folder))
    assert table.store.notice is None

    def phone():
        for number in count():
            live = table.snapshot.live
            tap = [Correct(side="A", specials=99), *(Correct(side=side, specials=number % 7) for side in "AB")]
            acknowledge(live.id, table.submit(live.id, tap).match.revision)

    if not table.snapshot.live or table.snapshot.live.match.revision > 200:
        table.start(duel())
    threading.Thread(target=phone, daemon=True).start()
    phone()


def cut_the_power(folder, random):
    """The revisions that were acknowledged, by match, before a kill at a random moment."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            play(folder, lambda match_id, revision: os.write(writing, f"{match_id} {revision}\n".encode()))
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as said:
        first = said.readline() if random.random() < 0.8 else ""  # the rest are killed as they start or recover
        time.sleep(random.uniform(0, 0.015))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        return [line.split() for line in (first + said.read()).splitlines()]


if __name__ == "__main__":
    chance = Random(0)
    for _ in range(int(sys.argv[2])):
        for acknowledged in cut_the_power(Path(sys.argv[1]), chance):
            print(*acknowledged, flush=True)
