"""Pairs players all against all, and again when somebody comes late or leaves."""

from collections.abc import Iterator, Sequence

from msgspec import Struct


class Pairing(Struct, frozen=True, omit_defaults=True):
    players: tuple[str, str]
    """The ids of side A's player and side B's."""
    match: str | None = None
    forces: tuple[str | None, str | None] = (None, None)
    """What each of them brought to that match."""
    paper: str | None = None
    """The result of a game that was played on paper: the winner's id, or "draw"."""

    @property
    def key(self) -> str:
        """It stays the same if the two are moved to another round, or swap sides."""
        return "-".join(sorted(self.players))

    @property
    def is_begun(self) -> bool:
        return bool(self.match or self.paper)


Rounds = tuple[tuple[Pairing, ...], ...]


def reschedule(rounds: Rounds, playing: Sequence[str]) -> Rounds:
    """Rounds in which every two of those who are `playing` meet once, and nobody plays twice in one.

    Whatever has been begun stays where it is. A drop-out only leaves byes. A latecomer takes whichever byes there are,
    and the rounds that nobody has begun are drawn again.
    """
    kept = [[each for each in pairings if each.is_begun or set(each.players) <= set(playing)] for pairings in rounds]
    wanted, paired = list(_circle(playing)), {each.key for pairings in kept for each in pairings}
    if not {each.key for each in wanted} <= paired or not any(map(_is_begun, kept)):
        kept = [pairings if _is_begun(pairings) else [] for pairings in kept]
        paired = {each.key for pairings in kept for each in pairings}
        for pairing in (each for each in wanted if each.key not in paired):
            if (free := next((pairings for pairings in kept if _has_room(pairings, pairing)), None)) is None:
                kept.append(free := [])
            free.append(pairing)
    return tuple(tuple(pairings) for pairings in kept if pairings)


def _circle(players: Sequence[str]) -> Iterator[Pairing]:
    """Berger's tables: the last seat stays put while the others turn, and each player has each side about as often."""
    seats = [*players, None] if len(players) % 2 else list(players)
    turning = len(seats) - 1
    for turn in range(turning):
        for step in range(len(seats) // 2):
            a, b = seats[(turn + step) % turning], seats[(turn - step) % turning if step else -1]
            if a and b:
                yield Pairing((b, a) if (step or turn) % 2 else (a, b))


def _is_begun(pairings: list[Pairing]) -> bool:
    return any(each.is_begun for each in pairings)


def _has_room(pairings: list[Pairing], pairing: Pairing) -> bool:
    return all(set(each.players).isdisjoint(pairing.players) for each in pairings)
