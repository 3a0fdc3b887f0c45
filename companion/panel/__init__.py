"""The OLED and the buttons: sends each press to the menu or to the table, and says what to show and to sound."""

import threading
from collections.abc import Callable
from typing import Protocol

from msgspec.structs import replace

from companion.engine.errors import CompanionError
from companion.engine.screen import Cue, Screen, Verdict
from companion.engine.signals import Button
from companion.panel.main_menu import GOODBYE, main_menu
from companion.panel.menu import Action, Call, Card, Menu, Start
from companion.panel.notices import Invitation
from companion.table import LiveMatch, Table

MENU_SECONDS = 90.0
"""A menu that is left open gives the match its screen back."""
VERDICT_SECONDS = 1.5
TOAST_SECONDS = 3.0
LETTERS_A_SECOND = 8
"""A longer toast stays for as long as its pages take to turn."""
SPECIALS_TO_SWITCH = 5
"""So many presses of SPECIAL at the welcome or in the menu switch the OLED's chip, for one that cannot be read."""


class Outputs(Protocol):
    """The OLED and the buzzer. Neither `show` nor `sound` may block."""

    def show(self, screen: Screen) -> None: ...
    def sound(self, cue: Cue) -> None: ...
    def switch_chip(self) -> None: ...


class Panel:
    """Runs the OLED and the buzzer for any thread. Call `refresh` when the table changes, and a few times a second."""

    def __init__(
        self, table: Table, outputs: Outputs, power_off: Callable[[], None] | None = None, six_buttons: bool = False
    ) -> None:
        self.invitation: Invitation | None = None
        """None until the page is up and the Pi has an address."""
        self._table, self._outputs, self._power_off, self._six_buttons = table, outputs, power_off, six_buttons
        self._lock = threading.RLock()
        self._menu: Menu | None = None
        self._menu_until = 0.0
        self._menu_match: str | None = None
        self._notices: list[Screen] = []
        self._toast = ""
        self._toast_until = 0.0
        self._verdict: Verdict | None = None
        self._verdict_until = 0.0
        self._live: LiveMatch | None = None
        self._wifi_joined = False
        self._idle_specials = 0
        self._cue_serial = table.snapshot.cue_serial
        self._show_verdict_and_remark(table.snapshot.live, None)
        self.screen = self._choose_screen()
        outputs.show(self.screen)

    def press(self, button: Button) -> None:
        with self._lock:
            self._close_stale_menu()
            self._toast_until = self._verdict_until = 0.0
            is_idle = button == "SPECIAL" and (self._menu or not self._table.snapshot.live)
            self._idle_specials = self._idle_specials + 1 if is_idle else 0
            if self._idle_specials == SPECIALS_TO_SWITCH:
                self._idle_specials = 0
                self._outputs.sound("turn")
                self._carry_out(Call(self._outputs.switch_chip))
            elif self._notices:
                self._notices.pop(0)
                self._outputs.sound("taken")
            elif self._menu:
                outcome = self._menu.pressed(button)
                self._open(outcome.menu)
                self._outputs.sound(outcome.cue)
                self._carry_out(outcome.action)
            elif self._table.snapshot.live and button != "MENU":
                self._table.press(button)
            else:
                self._outputs.sound(self._press_outside_play(button))
            if button == "UNDO":  # it may take back a held die, which has no undo point to tell by
                self._live = None
            self.refresh()

    def announce(self, screen: Screen) -> None:
        """Shows a screen until a press dismisses it. That press does nothing else."""
        with self._lock:
            self._notices.append(screen)
            self.refresh()

    def toast(self, words: str, cue: Cue | None = None) -> None:
        """Shows a few words under the headline until the next input, or for long enough to read them."""
        with self._lock:
            self.refresh()  # so that a cue which is already waiting does not end the toast
            self._start_toast(words)
            if cue:
                self._outputs.sound(cue)
            self.refresh()

    def refresh(self) -> None:
        with self._lock:
            self._close_stale_menu()
            snapshot, cue = self._table.snapshot, None
            if snapshot.cue and snapshot.cue_serial != self._cue_serial:
                self._cue_serial, self._toast_until, cue = snapshot.cue_serial, 0.0, snapshot.cue
                self._outputs.sound(cue)
            self._show_verdict_and_remark(snapshot.live, cue)
            self.screen = self._choose_screen()
            self._outputs.show(self.screen)

    def _show_verdict_and_remark(self, live: LiveMatch | None, cue: Cue | None) -> None:
        """Puts up the match's verdict and remark if they are new. Those that an undo uncovers are old."""
        before, self._live = self._live, live
        if not (live and before and live.id == before.id) or live.referee.height < before.referee.height:
            self._verdict, self._verdict_until = live.screen.verdict if live else None, 0.0
            return
        verdict, remark = live.screen.verdict, live.screen.remark
        # A figure that gets its name changes a verdict's detail, and that is no news.
        if verdict and (not self._verdict or replace(verdict, detail=self._verdict.detail) != self._verdict):
            self._verdict, self._verdict_until = verdict, self._table.clock() + VERDICT_SECONDS
        if remark and not self._menu and (cue == "refused" or remark != before.screen.remark):
            self._start_toast(remark)

    def _start_toast(self, words: str) -> None:
        start = max(self._table.clock(), self._verdict_until)
        self._toast, self._toast_until = words, start + max(TOAST_SECONDS, len(words) / LETTERS_A_SECOND)

    def _choose_screen(self) -> Screen:
        snapshot = self._table.snapshot
        if self._notices:
            screen = self._notices[0]
        elif self._menu:
            screen = self._menu.screen()
        elif self._verdict and self._table.clock() < self._verdict_until and not snapshot.trouble:
            return Screen(self._verdict.word, (self._verdict.detail,), layout="verdict", die=self._verdict.die)
        else:
            screen = snapshot.screen or self._welcome()
            if not snapshot.trouble and snapshot.live and snapshot.live.match.outline.winner:
                screen = replace(screen, lines=(f"Hold {'4' if self._six_buttons else 'OK'} for the menu",))
        if self._table.clock() < self._toast_until:
            return Screen(screen.headline, (self._toast,), layout="play", pips=screen.pips)
        return screen

    def _welcome(self) -> Screen:
        invitation, hold = self.invitation, "Hold 4" if self._six_buttons else "OK"
        if not invitation:
            return Screen("Welcome", (f"{hold} starts a match.",))
        if invitation.hotspot and not self._wifi_joined:
            return invitation.hotspot.screen("Then hold 2" if self._six_buttons else "Then NEXT", f"{hold}: menu")
        return invitation.screen("Welcome", f"{hold}: menu")

    def _press_outside_play(self, button: Button) -> Cue:
        if button in ("MENU", "OK"):
            self._open(Menu(main_menu(self._table, self.invitation, self._shut_down if self._power_off else None)))
        elif button == "NEXT" and self.invitation and self.invitation.hotspot:
            self._wifi_joined = not self._wifi_joined
        else:
            return "refused"
        return "taken"

    def _open(self, menu: Menu | None) -> None:
        self._menu, self._menu_until, self._menu_match = menu, self._table.clock() + MENU_SECONDS, self._match_id()

    def _close_stale_menu(self) -> None:
        """Closes a menu that has been left open for long, or whose choices are about another match."""
        if self._table.clock() >= self._menu_until or self._menu_match != self._match_id():
            self._menu = None

    def _match_id(self) -> str | None:
        live = self._table.snapshot.live
        return live.id if live else None

    def _carry_out(self, action: Action) -> None:
        try:
            match action:
                case Start(record):
                    self._table.start(record)
                case Call(function):
                    function()
        except CompanionError as error:
            self._open(Menu(Card(Screen("Not done", (str(error),)))))
            self._outputs.sound("refused")

    def _shut_down(self) -> None:
        assert self._power_off
        self._open(Menu(Card(GOODBYE)))
        self.refresh()
        self._power_off()
