"""Minis' faces: a saved mini's own, and those cut from the camera's picture of a match.

They are documents, so that a backup holds them, and so that those of a match are erased with it.
"""

from contextlib import suppress
from io import BytesIO
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from companion.engine.revisions import digest
from companion.engine.squares import FILES, PICTURE_MARGIN_SQUARES, RANKS
from companion.engine.values import SIDES
from companion.games.teeny.rules.setup import Setup
from companion.games.teeny.rules.state import State
from companion.store.documents import Documents

KIND, MATCH_KIND, RETIRED_KIND = "portrait", "match-portraits", "retired-portraits"
PORTRAIT_PIXELS, PORTRAIT_QUALITY = 160, 80
MAX_PORTRAIT_BYTES = 32 * 2**10
CUT_SQUARES = 1.1
"""A little more than the mini's square, since a figure leans away from the lens."""

Stored = TypeVar("Stored")


class _Portrait(Struct, frozen=True):
    jpeg: bytes
    format: Literal[1] = 1


class _Cut(Struct, frozen=True):
    square: str
    jpeg: bytes


class _Cuts(Struct, frozen=True):
    minis: dict[str, _Cut] = {}
    settled: bool = False
    """Whether the first turn is over. Until then, the players may yet say that two minis were the other way round."""
    format: Literal[1] = 1


class _Retired(Struct, frozen=True):
    """The portraits of a match's minis that have since left the shelf: by the mini's id there, and then by digest.

    The first is shown. A restore adds any other that the mini had on another table.
    """

    veterans: dict[str, dict[str, bytes]] = {}
    format: Literal[1] = 1


class Portraits:
    """The stored portraits, each a square JPEG of PORTRAIT_PIXELS. One that cannot be read counts as missing."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def get(self, veteran: str) -> bytes | None:
        portrait = self._read(KIND, veteran, _Portrait)
        return portrait.jpeg if portrait else None

    def pictured(self) -> set[str]:
        """The ids of the saved minis that have a portrait."""
        return set(self._documents.keys(KIND))

    def put(self, veteran: str, jpeg: bytes | None) -> None:
        """Stores a saved mini's portrait, or removes it if there is no JPEG."""
        if jpeg:
            self._documents.put(KIND, veteran, _Portrait(jpeg))
        else:
            self._documents.remove(KIND, veteran)

    def retire(self, veteran: str) -> None:
        """Removes the portrait of a mini that is leaving the shelf. Each match that it fought in keeps a copy."""
        if jpeg := self.get(veteran):
            for match_id in self._documents.matches_mentioning(veteran):
                retired = self._retired(match_id)
                retired.setdefault(veteran, {})[digest(jpeg)] = jpeg
                self._documents.attach(RETIRED_KIND, match_id, _Retired(retired))
            self.put(veteran, None)

    def of_match(self, match_id: str, setup: Setup, with_camera: bool) -> dict[str, bytes]:
        """A match's portraits, by mini id. A saved mini's own comes before the camera's."""
        cuts, retired = {mini: cut.jpeg for mini, cut in self._cuts(match_id).minis.items()}, self._retired(match_id)
        own = {mini: next(iter(retired.get(key, {}).values()), self.get(key)) for mini, key in veterans(setup).items()}
        faces = cuts | {mini: jpeg for mini, jpeg in own.items() if jpeg}
        return {mini: jpeg for mini, jpeg in faces.items() if with_camera or jpeg not in cuts.values()}

    def cut(self, match_id: str, state: State, picture: bytes) -> dict[str, bytes]:
        """Cuts the standing minis that need it from a straightened picture which agrees with the state.

        Returns all of the match's cuts, by mini id, at the one call that finds them settled; and otherwise none.
        """
        before = self._cuts(match_id)
        squares = {
            mini.id: mini.at
            for mini in state.minis.values()
            if mini.at and not mini.down
            if not (cut := before.minis.get(mini.id)) or (cut.square != mini.at and not before.settled)
        }
        fresh = {mini: _Cut(square, _cut_square(picture, square)) for mini, square in squares.items()}
        after = _Cuts(before.minis | fresh, before.settled or state.turn > 1 or bool(state.winner))
        if after != before:
            self._documents.attach(MATCH_KIND, match_id, after)
        return {mini: cut.jpeg for mini, cut in after.minis.items()} if after.settled and not before.settled else {}

    def _retired(self, match_id: str) -> dict[str, dict[str, bytes]]:
        return (self._read(RETIRED_KIND, match_id, _Retired) or _Retired()).veterans

    def _cuts(self, match_id: str) -> _Cuts:
        return self._read(MATCH_KIND, match_id, _Cuts) or _Cuts()

    def _read(self, kind: str, key: str, schema: type[Stored]) -> Stored | None:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(self._documents.get(kind, key), schema)
        return None


def veterans(setup: Setup) -> dict[str, str]:
    """The saved mini that each of a match's minis is, by mini id, for those that are one."""
    return {mini.id: mini.veteran for side in SIDES for mini in setup.warband(side).minis or () if mini.veteran}


def _cut_square(picture: bytes, square: str) -> bytes:
    from PIL import Image  # only a table with a camera needs it here

    with Image.open(BytesIO(picture)) as board:
        square_pixels = board.width / (len(FILES) + 2 * PICTURE_MARGIN_SQUARES)
        inset = PICTURE_MARGIN_SQUARES + (1 - CUT_SQUARES) / 2
        left = (FILES.index(square[0]) + inset) * square_pixels
        top = (RANKS[::-1].index(square[1]) + inset) * square_pixels
        box = (left, top, left + CUT_SQUARES * square_pixels, top + CUT_SQUARES * square_pixels)
        face = board.resize((PORTRAIT_PIXELS, PORTRAIT_PIXELS), Image.Resampling.LANCZOS, box)
    face.save(jpeg := BytesIO(), "JPEG", quality=PORTRAIT_QUALITY)
    return jpeg.getvalue()
