"""Someone at the panel, who finds their way through the menu by reading it."""

from companion.panel import VERDICT_SECONDS, Panel
from companion.store import Store
from companion.table import Table
from tests.hardware.wires import Clock


class Player:
    def __init__(self, **options):
        self.clock, self.cues, self.shown, self.switches = Clock(), [], None, 0
        self.table = Table(Store(), self.clock)
        self.panel = Panel(self.table, self, **options)

    def show(self, screen):
        self.shown = screen

    def sound(self, cue):
        self.cues.append(cue)

    def switch_chip(self):
        self.switches += 1

    def close(self):
        self.table.store.close()

    @property
    def screen(self):
        self.panel.refresh()
        return self.shown

    def watch(self):
        """The screen now, and then whatever follows it once a verdict and a remark have had their time."""
        now = self.clock.seconds
        for self.clock.seconds in (now, now + VERDICT_SECONDS, now + 10):
            yield self.screen
            if self.shown == self.table.snapshot.screen:
                return

    @property
    def match(self):
        return self.table.snapshot.live.match

    @property
    def selected(self):
        return next(line[2:] for line in self.screen.lines if line.startswith("→"))

    def press(self, *buttons):
        for button in buttons:
            self.clock.seconds += 0.5
            self.panel.press(button)
        return self

    def labels(self):
        """Goes once round the choices."""
        labels = [self.selected]
        while self.press("NEXT").selected != labels[0]:
            labels.append(self.selected)
        return labels

    def choose(self, *labels):
        """Opens the menu, and then each of these in turn."""
        self.press("MENU")
        for label in labels:
            self.press(*["NEXT"] * self.labels().index(label), "OK")
        return self
