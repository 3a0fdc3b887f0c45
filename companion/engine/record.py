"""A match as a file: export and import. docs/api.md gives the format."""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from companion.engine.errors import Malformed, Refused, TooLarge
from companion.engine.game import Game
from companion.engine.match import MAX_PACKED_MOMENTS, Entry, Match
from companion.engine.parsing import check, check_document, parse_json, read_bytes, unknown_keys
from companion.engine.registry import game_named, import_part
from companion.engine.values import Command, Text, Undo

log = logging.getLogger(__name__)

FORMAT = 1
MAX_COMMANDS = 100_000
MAX_SECONDS = 1e9
MAX_EVENTS = 1000
"""The most events in one command. The latest commands are told to every phone after every press."""
MAX_IGNORED_KEYS = 20
MIN_LOOSE_MOMENTS = 1000
STARTED_PATTERN = r"\A(\d{4}-\d\d-\d\dT[\d:.+Z-]{5,21})?\Z"

MatchId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{10,12}\Z")]


class PlayedOn(Struct, frozen=True):
    """What a match shares with the one that it was played on from."""

    family: MatchId
    """The id of the first match in that line."""
    inherited: Annotated[int, Meta(ge=0, le=MAX_COMMANDS)]
    """How many of its commands were copied."""


class Record(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A match as a file. Its setup and commands stay plain JSON, since only its game can validate them."""

    format: int
    game: str
    id: Any = None
    """The match's id from birth. A hand-written record may have anything here, and then has no `match_id`."""
    played_on: PlayedOn | None = None
    title: Annotated[str, Meta(max_length=200)] = ""
    note: Text = ""
    started: Annotated[str, Meta(pattern=STARTED_PATTERN)] = ""
    setup: dict[str, Any]
    commands: list[Any] = []

    @property
    def match_id(self) -> str | None:
        try:
            return str(msgspec.convert(self.id, MatchId))
        except msgspec.ValidationError:
            return None


class _Extras(Struct, frozen=True):
    """What an export adds to each command."""

    events: list[Any] | None = None
    joined: bool = False
    seconds: Annotated[float, Meta(ge=0, le=MAX_SECONDS)] | None = None


def read_record(path: Path) -> Record:
    """The record in a file, with a warning if keys of its set-up are ignored."""
    record = parse_record(parse_json(read_bytes(path), str(path)), str(path))
    if ignored := ignored_keys(record):
        log.warning("These keys of the set-up are ignored: %s.", ", ".join(map(repr, ignored)))
    return record


def parse_record(plain: Any, what: str = "The record") -> Record:
    """Checks plain JSON's format and shape. Raises Malformed or TooLarge."""
    record: Record = check_document(plain, Record, FORMAT, what)
    if len(record.commands) > MAX_COMMANDS:
        raise TooLarge(f"{what} has more than {MAX_COMMANDS:,} commands.")
    return record


def ignored_keys(record: Record) -> list[str]:
    """The first few keys of a record's set-up that its game does not know, which are most often misspelt ones."""
    paths = unknown_keys(record.setup, game_named(record.game).setup_type)
    return [path[:100] for path in islice(paths, MAX_IGNORED_KEYS)]


def parse_command(game: Game[Any], plain: Any, what: str = "The command") -> Command:
    """Parses a command of this game, or an undo, ignoring the keys that an export adds."""
    if isinstance(plain, dict):
        plain = {key: value for key, value in plain.items() if key.lower() not in _Extras.__struct_fields__}
    command: Command = check(plain, game.command_type | Undo, what)
    return command


def opening_record(game: str, setup: Struct) -> Record:
    """A record of that set-up, with no command yet."""
    return Record(format=FORMAT, game=game, setup=msgspec.json.decode(msgspec.json.encode(setup)))


class Preset(Struct, frozen=True):
    """A ready set-up, so that a match starts in a tap."""

    game: str
    name: str
    blurb: str
    setup: Any

    def record(self) -> Record:
        return opening_record(self.game, self.setup)


def rematch(match: Match) -> Record:
    """The record of a new match with the same players and set-up."""
    record: Record = import_part(match.game.name, "review").rematch(match)
    return record


def opening(record: Record) -> Match:
    """Builds the record's match before any command."""
    game = game_named(record.game)
    match = Match.begin(game, check(record.setup, game.setup_type, "The setup"))
    if fault := game.check_invariants(match.state):
        raise Malformed(f"The setup is impossible: {fault}")
    return match


def imported(record: Record) -> tuple[Match, list[Entry]]:
    """The record's match and its entries. Commands with events are taken as they stand; bare ones are judged."""
    match, entries = opening(record), []
    for number, plain in enumerate(record.commands, 1):
        try:
            match, entry = extended(match, plain, f"Command {number}")
        except Refused as refusal:
            raise Refused(f"Command {number}: {refusal}") from None
        entries.append(entry)
        match = bounded(match, len(record.commands))
    return match, entries


def bounded(match: Match, last_revision: int) -> Match:
    """Packs a match now and then as it is read in, so that its memory stays small. The latest moments stay loose."""
    is_due = match.revision % MAX_PACKED_MOMENTS == 0 and last_revision - match.revision > MIN_LOOSE_MOMENTS
    return match.packed() if is_due else match


def extended(match: Match, plain: Any, what: str = "The command") -> tuple[Match, Entry]:
    """The match after one more of a record's commands, and that command's entry."""
    command, extras = parse_command(match.game, plain, what), check(plain, _Extras, what)
    if extras.events is None or isinstance(command, Undo):
        events = match.judge(command)
    elif len(extras.events) > MAX_EVENTS:
        raise TooLarge(f"{what} has more than {MAX_EVENTS:,} events.")
    else:
        events = tuple(check(event, match.game.event_type, f"An event of {what.lower()}") for event in extras.events)
    entry = Entry(command, events, extras.joined, extras.seconds)
    return with_possible_entry(match, entry), entry


def with_possible_entry(match: Match, entry: Entry) -> Match:
    """Applies an entry that may have been edited or damaged, and checks the invariants. Raises Refused."""
    try:
        match = match.with_entry(entry)
        fault = match.game.check_invariants(match.state)
        match.told(match.now)
    except (LookupError, ValueError, TypeError, AttributeError, AssertionError, StopIteration):
        # `apply` trusts its events, so ones that were edited by hand can trip it in any of these ways.
        fault = "Its events do not fit the match."
    if fault:
        raise Refused(f"It leads to an impossible state. {fault}")
    return match


def exported(match: Match, entries: Sequence[Entry], title: str = "", note: str = "", started: str = "") -> Record:
    """A match as a record, with these entries as its commands."""
    commands = [
        export_entry(msgspec.to_builtins(entry.command), msgspec.to_builtins(entry.events), entry.joined, entry.seconds)
        for entry in entries
    ]
    setup = msgspec.to_builtins(match.setup)
    record = Record(
        format=FORMAT, game=match.game.name, title=title, note=note, started=started, setup=setup, commands=commands
    )
    return msgspec.json.decode(msgspec.json.encode(record), type=Record)  # tuples become lists, as in any other record


def export_entry(command: dict[str, Any], events: Any, joined: bool, seconds: float | None) -> dict[str, Any]:
    """A command as an export gives it."""
    timing = {} if seconds is None else {"seconds": seconds}
    return command | {"events": events} | ({"joined": True} if joined else {}) | timing


def written(record: Record) -> bytes:
    """Encodes a record as JSON with one command to a line, so that it can be read and compared."""
    head = msgspec.json.encode(msgspec.structs.replace(record, commands=[]))
    commands = b",\n".join(msgspec.json.encode(command) for command in record.commands)
    return head.removesuffix(b"}") + b',"commands":[\n' + commands + b"\n]}\n"
