"""Warbands that the players keep between matches, and the file in which one is shared."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from companion.engine.errors import Malformed, NotFound
from companion.engine.parsing import check, check_format
from companion.engine.revisions import Id, digest
from companion.engine.values import Name, Side
from companion.games.teeny.portraits import Portraits, veterans
from companion.games.teeny.rules.setup import MAX_MINIS, Attack, Key, Looks, Recruit, Speed, Warband
from companion.games.teeny.rules.state import State
from companion.library.shelf import Shelf
from companion.store.documents import Documents

KIND, FORMAT = "teeny-warband", 2
"""Format 2 adds the warband's own id, and its minis' looks."""
MAX_WARBAND_BYTES = 512 * 2**10

OptionalName = Annotated[str, Meta(max_length=100)]


class Veteran(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A mini of a saved warband."""

    id: Key | None = None
    """The table gives it one, which its portrait and its service record go by, whatever it is renamed."""
    name: OptionalName = ""
    attack: Attack
    speed: Speed
    looks: Looks = ()
    portrait: Annotated[bytes, Meta(max_length=MAX_WARBAND_BYTES)] | UnsetType | None = UNSET
    """Only in a file or a request, since portraits are stored apart. Unset leaves the stored one as it is."""


class SavedWarband(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT
    kind: Literal["warband"] = "warband"
    id: Id | None = None
    name: Name
    player: OptionalName = ""
    """Who usually plays it."""
    minis: Annotated[tuple[Veteran, ...], Meta(min_length=1, max_length=MAX_MINIS)]

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ValueError("It needs a name")

    @property
    def members(self) -> list[tuple[str, str | None]]:
        return [(mini.name, mini.id) for mini in self.minis]

    def with_ids(self, own: str | None, members: Sequence[str | None]) -> Self:
        minis = (structs.replace(mini, id=member) for mini, member in zip(self.minis, members, strict=True))
        return structs.replace(self, format=FORMAT, id=own, minis=tuple(minis))

    def fielded(self, side: Side) -> Warband:
        """The warband as one side of a set-up. The side is called after the player, never after the warband."""
        recruits = (
            Recruit(f"{side}{number}", mini.attack, mini.speed, mini.name or None, mini.id, mini.looks)
            for number, mini in enumerate(self.minis, 1)
        )
        return Warband(self.player.strip() or None, minis=tuple(recruits))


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


def is_made_of_name(veteran: str | None, warband_name: str, mini_name: str) -> bool:
    """Whether an id is one that format 1 made of a mini's name and place, and so one that any table may have made."""
    return any(veteran == digest((warband_name, place, mini_name)) for place in range(MAX_MINIS))


class Warbands(Shelf[SavedWarband]):
    """The shelf of warbands, kept in step with their portraits. No two minis on it share an id."""

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents, KIND, "warband", parse_warband)

    @property
    def portraits(self) -> Portraits:
        return Portraits(self.documents)

    def by_name(self) -> dict[str, SavedWarband]:
        """The warbands that can be opened, by key, in the order of their names."""
        readable = ((key, found) for key, found in self.browse() if isinstance(found, SavedWarband))
        return dict(sorted(readable, key=lambda found: found[1].name.casefold()))

    def by_title(self) -> dict[str, SavedWarband]:
        """As `by_name`, for a menu: namesakes are numbered."""
        warbands = self.by_name()
        titles = self.titles({key: warband.name for key, warband in warbands.items()})
        return {key: structs.replace(warband, name=titles[key]) for key, warband in warbands.items()}

    def shared(self, key: str) -> SavedWarband:
        return self.with_portraits(self.get(key))

    def with_portraits(self, warband: SavedWarband) -> SavedWarband:
        minis = (structs.replace(mini, portrait=self.portraits.get(mini.id or "") or UNSET) for mini in warband.minis)
        return structs.replace(warband, minis=tuple(minis))

    def add(self, item: SavedWarband) -> str:
        ids = [None if is_made_of_name(veteran, item.name, name) else veteran for name, veteran in item.members]
        return super().add(item.with_ids(item.id, ids))

    def replace(self, key: str, item: SavedWarband, seen: str | None) -> None:
        ids = [None if self._holders(veteran) - {key} else veteran for _, veteran in item.members]
        super().replace(key, item.with_ids(key, ids), seen)

    def remove(self, key: str) -> None:
        with self.documents.transaction():
            self._retire(key, staying=set())
            super().remove(key)

    def _holders(self, veteran: str | None) -> set[str]:
        return set(self.documents.keys(KIND, veteran)) if veteran else set()

    def _is_taken(self, item: SavedWarband) -> bool:
        return super()._is_taken(item) or any(self._holders(veteran) for _, veteran in item.members)

    def _absorb(self, stored: SavedWarband, item: SavedWarband, is_taken: bool) -> bool:
        """Whether a stored warband may stand for one that has arrived, whose portraits it then gains.

        Warbands that only look alike stay apart, since each has its own service records.
        """
        if (item.id or _ids(item)) and not is_taken and item.id != self._version_id(stored):
            return False
        faces = zip(self.with_portraits(stored).minis, item.minis, strict=True)
        lacking = [(ours, theirs) for ours, theirs in faces if theirs.portrait and theirs.portrait != ours.portrait]
        if any(ours.portrait or ours.id != theirs.id for ours, theirs in lacking):
            return False
        for ours, theirs in lacking:
            self.portraits.put(ours.id or "", theirs.portrait or None)
        return True

    def _document(self, item: SavedWarband) -> SavedWarband:
        return structs.replace(item, minis=tuple(structs.replace(mini, portrait=UNSET) for mini in item.minis))

    def _put(self, key: str, item: SavedWarband) -> None:
        self._retire(key, staying=_ids(item))
        for mini in item.minis:
            if mini.id and mini.portrait is not UNSET:
                self.portraits.put(mini.id, mini.portrait)
        super()._put(key, item)

    def _retire(self, key: str, staying: set[str]) -> None:
        with suppress(Malformed, NotFound):
            for veteran in _ids(self.get(key)) - staying:
                self.portraits.retire(veteran)


def cut_portraits(documents: Documents, match_id: str, state: State, picture: bytes) -> None:
    """Cuts a match's portraits from the camera's picture. A saved mini that has none keeps the one that was cut."""
    portraits = Portraits(documents)
    if cuts := portraits.cut(match_id, state, picture):
        saved = {veteran for warband in Warbands(documents).by_name().values() for veteran in _ids(warband)}
        faceless = saved - portraits.pictured()
        for mini, veteran in veterans(state.setup).items():
            if mini in cuts and veteran in faceless:
                portraits.put(veteran, cuts[mini])


def _ids(warband: SavedWarband) -> set[str]:
    return {mini.id for mini in warband.minis if mini.id}
