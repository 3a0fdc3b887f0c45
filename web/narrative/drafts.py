"""The words being typed in the guided set-up, shared between phones until their step ends.

They are kept out of the match so that a keystroke is no entry in its log, and makes no other tap stale.
"""

import threading
from dataclasses import dataclass
from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from companion.engine.values import Side, Text
from companion.games.narrative.rules.commands import Describe
from companion.games.narrative.rules.guide import TOPICS, words_for
from companion.games.narrative.rules.setup import Topic
from companion.games.narrative.rules.state import State
from companion.table import Table
from web.bodies import json_body, json_response
from web.narrative.battles import find_battle

MAX_BOXES = 6
"""The terrain, the atmosphere, and each side's objective and complication."""


class Draft(Struct, frozen=True, forbid_unknown_fields=True):
    topic: Topic
    text: Text
    side: Side | None = None

    def __post_init__(self) -> None:
        if bool(self.side) != (self.topic in ("objective", "complication")):
            raise ValueError("`side` goes with an objective or a complication, and with nothing else")


@dataclass
class _Box:
    draft: Draft
    due: bool = True
    """Whether the match is still to be given these words. It is given them once, so that Undo can take them back."""


def add_routes(narrative: Blueprint, table: Table) -> None:
    boxes_by_match: dict[str, dict[tuple[Topic, Side | None], _Box]] = {}
    lock = threading.Lock()

    @narrative.post("/api/narrative/battles/<match_id>/drafts")
    def exchange_drafts(match_id: str) -> Response:
        """Takes one phone's new words and returns everybody's. Those whose step has ended go into the match."""
        typed: list[Draft] = json_body(Annotated[list[Draft], Meta(max_length=MAX_BOXES)], "The drafts")
        with lock:
            state: State = find_battle(table, match_id).state
            boxes = boxes_by_match.setdefault(match_id, {})
            for draft in typed:
                boxes[draft.topic, draft.side] = _Box(draft)
            ended = [box for box in boxes.values() if box.due and _has_ended(state, box.draft.topic)]
            if late := [command for box in ended if (command := _describe(state, box.draft))]:
                table.submit(match_id, late)
            for box in boxes.values():
                box.due = not _has_ended(state, box.draft.topic)
            return json_response([box.draft for box in boxes.values()])


def _has_ended(state: State, topic: Topic) -> bool:
    to_come = state.guide[state.guide.index(state.stage) :] if state.stage else ()
    return topic not in map(TOPICS.get, to_come)


def _describe(state: State, draft: Draft) -> Describe | None:
    """Returns the command that gives the match a draft's words, unless it has them already or is over."""
    text = draft.text.strip()
    if state.winner or text == words_for(state, draft.topic, draft.side):
        return None
    return Describe(text, draft.side, draft.topic)
