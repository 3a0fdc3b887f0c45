"""Debounces the buttons' edges into presses and holds. It has no clock: each call gives the time."""

import math
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass

from companion.engine.signals import Button, Press

SETTLE_SECONDS = 0.01
"""A level counts once it has held this long, which outlasts any one bounce, and a spike on a long wire."""
REBOUND_SECONDS = 0.06
"""No finger is back on a button this soon after leaving it: a worn contact has chattered."""
BRUSH_SECONDS = 0.08
"""A second button that goes down this soon after the first was caught by the same finger."""
HOLD_SECONDS = 0.7
STUCK_SECONDS = 10.0

TEN_BUTTON_HOLDS: Mapping[Button, Button] = {"OK": "MENU"}
SIX_BUTTON_HOLDS: Mapping[Button, Button] = {"1": "UNDO", "2": "NEXT", "3": "SPECIAL", "4": "MENU", "6": "OK"}


@dataclass(frozen=True)
class DoublePress:
    """Two buttons at once. Of those that landed together neither counts; otherwise the first has."""

    counted: Button | None


@dataclass
class _Contact:
    closed: bool = False
    """The level at its latest edge, bounces included."""
    edge_at: float = -math.inf
    down: bool = False
    """Its level after debouncing."""
    since: float = -math.inf
    undecided: bool = False
    """Whether it means one thing if tapped and another if held, and it is too soon to say which."""
    stuck: bool = False
    presses: int = 0


class Keypad:
    def __init__(self, buttons: Collection[Button], closed: Collection[Button] = (), seconds: float = 0) -> None:
        """Buttons that are already `closed` at the start do not count as pressed."""
        self._holds = TEN_BUTTON_HOLDS if "OK" in buttons else SIX_BUTTON_HOLDS
        self._contacts = {
            button: _Contact(True, seconds, True, seconds) if button in closed else _Contact() for button in buttons
        }

    @property
    def down(self) -> frozenset[Button]:
        return frozenset(button for button, contact in self._contacts.items() if contact.down)

    @property
    def stuck(self) -> frozenset[Button]:
        return frozenset(button for button, contact in self._contacts.items() if contact.stuck)

    @property
    def counts(self) -> dict[Button, int]:
        """How many times each button has gone down."""
        return {button: contact.presses for button, contact in self._contacts.items()}

    @property
    def due(self) -> float:
        """When `advance` next has something to do, if no edge comes first."""
        return min(_due(contact) for contact in self._contacts.values())

    def edge(self, button: Button, closed: bool, seconds: float) -> list[Press | DoublePress]:
        presses = self.advance(seconds)
        contact = self._contacts[button]
        contact.closed, contact.edge_at = closed, seconds
        return presses

    def advance(self, seconds: float) -> list[Press | DoublePress]:
        """Returns the presses and double presses that have become certain by this time, in order."""
        presses = []
        while (due := self.due) <= seconds:
            button = next(button for button, contact in self._contacts.items() if _due(contact) == due)
            if outcome := self._debounce(button, due):
                presses.append(outcome)
        return presses

    def foresee(self, seconds: float) -> list[Press]:
        """The presses that the edges up to this time will make once they have settled, unless another edge comes."""
        return [each for each in deepcopy(self).advance(seconds + SETTLE_SECONDS) if isinstance(each, Press)]

    def _debounce(self, button: Button, seconds: float) -> Press | DoublePress | None:
        contact = self._contacts[button]
        if contact.closed != contact.down:
            return self._on_down(button, seconds) if contact.closed else self._on_up(button, seconds)
        if contact.undecided:
            contact.undecided = False
            return Press(seconds, self._holds[button])
        contact.stuck = True
        return None

    def _on_down(self, button: Button, seconds: float) -> Press | DoublePress | None:
        contact = self._contacts[button]
        rebound = seconds - contact.since < REBOUND_SECONDS
        contact.down, contact.since = True, seconds
        if rebound:
            return None
        contact.presses += 1
        others = {name: other for name, other in self._contacts.items() if other is not contact and other.closed}
        if together := [other for other in others.values() if not other.down]:
            for other in together:
                other.down, other.since, other.presses = True, seconds, other.presses + 1
            return DoublePress(None)
        for name, other in others.items():
            if seconds - other.since < BRUSH_SECONDS:
                was_undecided, other.undecided = other.undecided, False
                return DoublePress(None if was_undecided else name)
        contact.undecided = button in self._holds
        return None if contact.undecided else Press(seconds, button)

    def _on_up(self, button: Button, seconds: float) -> Press | None:
        contact = self._contacts[button]
        undecided = contact.undecided
        contact.down, contact.since, contact.undecided, contact.stuck = False, seconds, False, False
        return Press(seconds, button) if undecided else None


def _due(contact: _Contact) -> float:
    if contact.closed != contact.down:
        return contact.edge_at + SETTLE_SECONDS
    if contact.undecided:
        return contact.since + HOLD_SECONDS
    return contact.since + STUCK_SECONDS if contact.down and not contact.stuck else math.inf
