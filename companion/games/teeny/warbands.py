"""Warbands that the players keep between matches, and the file in which one is shared."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from companion.engine.errors import Malformed
from companion.engine.parsing import check, check_format
from companion.engine.revisions import digest
from companion.engine.values import Name, Side
from companion.games.teeny.portraits import Portraits, veterans
from companion.games.teeny.rules.setup import MAX_MINIS, Attack, Key, Recruit, Speed, Warband
from companion.games.teeny.rules.state import State
from companion.store.documents import Documents
from companion.store.shelf import Shelf

KIND, FORMAT = "teeny-warband", 1
MAX_WARBAND_BYTES = 512 * 2**10

OptionalName = Annotated[str, Meta(max_length=100)]


class Veteran(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A mini of a saved warband."""

    id: Key | None = None
    """The table gives it one, which its portrait and its service record go by, whatever it is renamed."""
    name: OptionalName = ""
    attack: Attack
    speed: Speed
    portrait: Annotated[bytes, Meta(max_length=MAX_WARBAND_BYTES)] | UnsetType | None = UNSET
    """Only in a file or a request, since portraits are stored apart. Unset leaves the stored one as it is."""


class SavedWarband(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT
    kind: Literal["warband"] = "warband"
    name: Name
    player: OptionalName = ""
    """Who usually plays it."""
    minis: Annotated[tuple[Veteran, ...], Meta(min_length=1, max_length=MAX_MINIS)]

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ValueError("It needs a name")

    def fielded(self, side: Side) -> Warband:
        """As one side of a set-up. The side is called after the player, never after the warband."""
        recruits = (
            Recruit(f"{side}{number}", mini.attack, mini.speed, mini.name or None, mini.id)
            for number, mini in enumerate(self.minis, 1)
        )
        return Warband(self.player.strip() or None, minis=tuple(recruits))

    def with_each_mini(self, **changes: Any) -> "SavedWarband":
        return structs.replace(self, minis=tuple(structs.replace(mini, **changes) for mini in self.minis))


class _Heading(Struct):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    kind: str = "warband"
    game: Any = None


def parse_warband(plain: Any, what: str = "The warband") -> SavedWarband:
    heading: _Heading = check(plain, _Heading, what)
    if heading.game or heading.kind.lower() != "warband":
        found = "the record of a match" if heading.game else f"of the kind “{heading.kind[:40]}”"
        raise Malformed(f"That file is {found}, and not a warband.")
    check_format(heading.format, FORMAT, what)
    warband: SavedWarband = check(plain, SavedWarband, what)
    return warband


class Warbands:
    """The shelf of warbands, kept in step with their portraits. No two minis on it share an id."""

    def __init__(self, documents: Documents) -> None:
        self.shelf = Shelf(documents, KIND, "warband", parse_warband)
        self.portraits = Portraits(documents)
        self._documents = documents

    def by_name(self) -> dict[str, SavedWarband]:
        """Those that can be opened, by key, in the order of their names."""
        return dict(sorted(self._readable(), key=lambda found: found[1].name.casefold()))

    def with_portraits(self, warband: SavedWarband) -> SavedWarband:
        """A stored warband as it is shared."""
        minis = (structs.replace(mini, portrait=self.portraits.get(mini.id or "") or UNSET) for mini in warband.minis)
        return structs.replace(warband, minis=tuple(minis))

    def add(self, warband: SavedWarband) -> str:
        """Returns its key. A warband that is sent twice is stored once, and a copy's minis begin their own records."""
        with self._documents.transaction():
            if twin := next((key for key, stored in self._readable() if self._is_same(stored, warband)), None):
                return twin
            return self.shelf.add(self._file_portraits(self._with_own_ids(warband)))

    def replace(self, key: str, warband: SavedWarband, seen: str | None) -> None:
        """Raises Stale if `seen` is given, and is no longer the warband's revision."""
        with self._documents.transaction():
            dropped = _ids(self.shelf.get(key))
            warband = self._file_portraits(self._with_own_ids(warband, key))
            self.shelf.replace(key, warband, seen)
            for veteran in dropped - _ids(warband):
                self.portraits.put(veteran, None)

    def remove(self, key: str) -> None:
        with self._documents.transaction():
            for veteran in _ids(dict(self._readable()).get(key)):
                self.portraits.put(veteran, None)
            self.shelf.remove(key)

    def _readable(self) -> Iterator[tuple[str, SavedWarband]]:
        return ((key, found) for key, found in self.shelf.browse() if isinstance(found, SavedWarband))

    def _is_same(self, stored: SavedWarband, given: SavedWarband) -> bool:
        """Whether adding `given` would add nothing."""
        return stored.with_each_mini(id=None) == given.with_each_mini(id=None, portrait=UNSET) and all(
            not theirs.portrait or theirs.portrait == self.portraits.get(ours.id or "")
            for ours, theirs in zip(stored.minis, given.minis, strict=True)
        )

    def _with_own_ids(self, warband: SavedWarband, key: str | None = None) -> SavedWarband:
        """Gives an id to each mini that has none, or has another's. The same request always gets the same ids."""
        taken = {veteran for other, stored in self._readable() if other != key for veteran in _ids(stored)}
        minis = []
        for number, mini in enumerate(warband.minis):
            veteran = mini.id or digest((warband.name, number, mini.name))
            while veteran in taken:
                veteran = digest((veteran, warband.name))
            taken.add(veteran)
            minis.append(structs.replace(mini, id=veteran))
        return structs.replace(warband, minis=tuple(minis))

    def _file_portraits(self, warband: SavedWarband) -> SavedWarband:
        """Stores the portraits that came with a warband, and returns it without them."""
        for mini in warband.minis:
            if mini.id and mini.portrait is not UNSET:
                self.portraits.put(mini.id, mini.portrait)
        return warband.with_each_mini(portrait=UNSET)


def cut_portraits(documents: Documents, match_id: str, state: State, picture: bytes) -> None:
    """As `Portraits.cut`. A saved mini that has no portrait keeps the one that was cut."""
    portraits = Portraits(documents)
    if cuts := portraits.cut(match_id, state, picture):
        saved = {veteran for warband in Warbands(documents).by_name().values() for veteran in _ids(warband)}
        faceless = saved - portraits.pictured()
        for mini, veteran in veterans(state.setup).items():
            if mini in cuts and veteran in faceless:
                portraits.put(veteran, cuts[mini])


def _ids(warband: SavedWarband | None) -> set[str]:
    return {mini.id for mini in warband.minis if mini.id} if warband else set()
