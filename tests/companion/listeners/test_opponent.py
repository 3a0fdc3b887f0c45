from contextlib import closing

from companion.engine.record import Record
from companion.jobs import Worker
from companion.listeners import opponent
from companion.store import Store
from companion.table import Table
from tests.hardware.wires import eventually


def test_a_fault_in_taking_its_move_is_logged_and_the_opponent_tries_again(monkeypatch, caplog):
    told = []

    def tell(match_id, move):
        told.append(move)
        raise RuntimeError("a bug")

    sides = {side: {"minis": [{"id": side, "attack": 2, "speed": 4}]} for side in "AB"}
    setup = {"sides": sides, "solo": {"side": "A", "strength": "easy"}}
    with closing(Store()) as store, closing(Worker()) as worker:
        table = Table(store)
        table.start(Record(format=1, game="teeny", setup=setup))
        monkeypatch.setattr(table, "tell", tell)
        monkeypatch.setattr(opponent, "RETRY_SECONDS", 0.01)
        with closing(opponent.Opponent(table, worker)):
            eventually(lambda: len(told) > 1, 20)
    assert "a bug" in caplog.text
