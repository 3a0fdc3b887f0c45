"""Small records to start from."""

from companion.engine.record import Record, imported
from companion.store import Store


def duel(*commands):
    """Red's A1 on c3 is up, beside Blue's B1 on d4."""
    sides = {side: {"minis": [{"id": f"{side}1", "attack": 2, "speed": 3}]} for side in "AB"}
    opening = [
        {"do": "place", "mini": "A1", "to": "c3"},
        {"do": "place", "mini": "B1", "to": "d4"},
        {"do": "roll", "value": 2},
        {"do": "roll", "value": 5},
    ]
    return Record(format=1, game="teeny", setup={"sides": sides}, commands=[*opening, *commands])


def kept(record, store=None):
    store = store or Store()
    return store, store.matches.add(record, *imported(record))
