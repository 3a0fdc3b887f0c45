"""What stands round a Teeny page: its lit squares, the camera and the solo opponent."""

from companion.engine.signals import AiMove, View
from companion.engine.squares import SQUARES


def state(table):
    return table.snapshot.live.match.state


def lit(phone, kind):
    squares = phone.page.locator(f'[data-lit="{kind}"]').evaluate_all("all => all.map((each) => each.dataset.square)")
    return sorted(squares)


def camera_sees(table, **letters):
    text = "".join(letters.get(square, ".") for square in SQUARES)
    table.on_signal(View(table.clock(), tuple(text[start : start + 6] for start in range(0, 36, 6))))


def advise(table, *commands):
    table.on_signal(AiMove(table.clock(), table.snapshot.live.referee.ai_position().key, list(commands)))
