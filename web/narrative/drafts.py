"""The words being typed in the guided set-up, shared between phones until their step ends.

They are kept out of the match so that a keystroke is no entry in its log, and makes no other tap stale.
"""

import threading
import time
from contextlib import suppress
from typing import Annotated, Literal, get_args

import msgspec
from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from companion.engine.values import SIDES, Side, Text
from companion.games.narrative.rules.commands import Describe
from companion.games.narrative.rules.guide import TOPICS
from companion.games.narrative.rules.setup import Topic
from companion.games.narrative.rules.state import State
from companion.table import Table
from web.bodies import json_body, json_response
from web.narrative.battles import find_battle

KIND = "drafts"
HOLD_SECONDS = 4.0
"""How long after its last keystroke a phone still holds a box."""
BOXES: dict[str, tuple[Topic, Side | None]] = {
    f"{topic} {side or ''}".strip(): (topic, side)
    for topic in get_args(Topic)
    for side in (SIDES if topic in ("objective", "complication") else (None,))
}


class Draft(Struct, frozen=True, forbid_unknown_fields=True):
    topic: Topic
    text: Text
    side: Side | None = None
    base: Text | None = None
    """What the sender last saw in the box. Without it, the words replace whatever is there."""
    held: bool = False
    """In an answer, whether another phone is writing in the box."""

    def __post_init__(self) -> None:
        if self.box not in BOXES:
            raise ValueError("`side` goes with an objective or a complication, and with nothing else")

    @property
    def box(self) -> str:
        return f"{self.topic} {self.side or ''}".strip()


class _Stored(Struct):
    words: dict[str, str] = {}
    given: set[str] = set()
    """The boxes whose words the match has had. It gets them once, so that Undo can take them back."""
    format: Literal[1] = 1


def add_routes(narrative: Blueprint, table: Table) -> None:
    documents, lock = table.store.documents, threading.Lock()
    writers: dict[tuple[str, str], tuple[str, float]] = {}
    """By match and box, which phone wrote last, and until when it holds the box."""

    def load(match_id: str) -> _Stored:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(documents.get(KIND, match_id), _Stored)
        return _Stored()

    @narrative.post("/api/narrative/battles/<match_id>/drafts")
    def exchange_drafts(match_id: str) -> Response:
        """Takes one phone's new words and returns everybody's. Those whose step has ended go into the match.

        Words are passed over while another phone holds their box, or if they would replace words that their writer
        has not seen. The page then keeps them, and sends them again after the other's.
        """
        typed: list[Draft] = json_body(Annotated[list[Draft], Meta(max_length=len(BOXES))], "The drafts")
        phone = request.args.get("phone", "")[:40]

        def is_held(box: str) -> bool:
            writer, until = writers.get((match_id, box), (phone, 0))
            return writer != phone and time.monotonic() < until

        with lock:
            state: State = find_battle(table, match_id).state
            stored = load(match_id)
            words, given = dict(stored.words), set(stored.given)
            for draft in typed:
                is_own = writers.get((match_id, draft.box), (None, 0))[0] == phone
                has_seen = draft.base is None or draft.base == words.get(draft.box, draft.base)
                if is_own or (has_seen and not is_held(draft.box)):
                    words[draft.box] = draft.text
                    given.discard(draft.box)
                    writers[match_id, draft.box] = (phone, time.monotonic() + HOLD_SECONDS)
            drafts = [Draft(BOXES[box][0], text, BOXES[box][1], held=is_held(box)) for box, text in words.items()]
            ended = [draft for draft in drafts if _has_ended(state, draft.topic)]
            if late := [command for draft in ended if draft.box not in given and (command := _describe(state, draft))]:
                table.submit(match_id, late)
            if (now := _Stored(words, {draft.box for draft in ended})) != stored:
                documents.attach(KIND, match_id, now)
            return json_response(drafts)


def _has_ended(state: State, topic: Topic) -> bool:
    to_come = state.guide[state.guide.index(state.stage) :] if state.stage else ()
    return topic not in map(TOPICS.get, to_come)


def _describe(state: State, draft: Draft) -> Describe | None:
    """Returns the command that gives the match a draft's words, unless it has them already or is over."""
    text = draft.text.strip()
    written = getattr(state.factions[draft.side] if draft.side else state, draft.topic)
    if state.winner or text == written:
        return None
    return Describe(text, draft.side, draft.topic)
