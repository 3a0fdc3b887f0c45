"""Three turns of a ready battle, four a side, counted in taps in Chromium."""

import re
from itertools import takewhile

import msgspec
import pytest
from playwright.sync_api import expect

from companion.games.narrative.menu import PRESETS
from tests.web.narrative.players import aim, unit
from web import narrative

pytestmark = pytest.mark.browser

STORY = """
gambit A
move A1 Ferry, move A2 Ferry, move A3 Ferry, move A4 Ferry, done
move B2 Shallows, move B1 Ferry, move B3 Ferry, move B4 Ferry, done
resist A4, roll 5, done, resist B2, roll 5, special B3 A2, roll 2, done
attack A2 B1, roll 3, done
attack B1 A2, roll 1, attack B3 A1, roll 2, attack B4 A3, roll 3, attack B4 A3, roll 1, done

roll 2, roll 5
move B2 Ferry, slow B2, done
engage A1 B4, engage A3 B1, engage A4 B3, done
resist B2, roll 6, special B1 A1, roll 5, done, resist A4, roll 6, special A3 A3, roll 4, done
attack B1 A3, roll 2, attack B3 A4, roll 4, attack B4 A1, roll 1, attack B4 A1, roll 6, flaw, done
attack A1 B4, roll 4, attack A2 B1, roll 1, attack A3 B1, roll 2, attack A4 B3, roll 2, done

gambit A
engage A2 B2, done, done
resist A4, roll 5, special A3 A3, roll 5, done, done
attack A1 B4, roll 3, attack A2 B2, roll 2, attack A3 B1, roll 1, attack A4 B3, roll 4, done
attack B1 A3, roll 1, attack B2 A2, roll 3, attack B3 A4, roll 2, done
"""
STEPS = [step.split() for line in STORY.splitlines() for step in line.split(",") if step]
MAX_TAPS = 65
"""With a sheet for each unit's order, and Done for each part of each phase, the story takes 135."""


def standing(table):
    return [msgspec.to_builtins(moment.entry.command) for moment in table.snapshot.live.match.moments()[1:]]


def step_of(command):
    fields = (command.get(name) for name in ("do", "side", "unit", "to", "target", "value"))
    words = [str(each) for each in fields if each]
    return words[:2] if command["do"] == "resist" else words


def tap_on(phone, prompt, steps):
    """Plays the first of the steps, and any that the same tap can take with it, the way that the page invites."""
    offered = [each for each in (*prompt.choices, *(prompt.die.faces if prompt.die else ())) if fits(each, steps)]
    best = max(offered, key=lambda each: len(each.commands))
    kind, page = getattr(best, "kind", "face"), phone.page
    if kind == "face":
        phone.roll(best.value)
    elif kind == "move":
        group = [
            step[1]
            for step in takewhile(lambda step: step[0::2] == ["move", best.target], steps[len(best.commands) - 1 :])
        ]
        here = page.locator(f'[data-move="{best.target}"]')
        if here.inner_text() != f"All {len(group)} here":
            for each in group:
                unit(phone, each).click()
        here.click()
    elif kind == "engage":
        if not any(each.kind == "pair-off" and each.commands[0].unit == best.piece for each in prompt.choices):
            unit(phone, best.piece).click()
        page.locator(f'[data-aim="{best.target}"]').click()
    elif kind == "attack" and prompt.suggested == (best.piece, best.target) and not prompt.die:
        expect(page.locator("#choices .primary")).to_have_text(re.compile("^Next attack"))
        phone.press("Next attack")
    elif kind in ("attack", "special") and prompt.suggested and prompt.suggested[0] == best.piece:
        page.locator(f'[data-aim="{best.target}"]').click()
    elif kind in ("attack", "special"):
        aim(phone, best.piece, kind, best.target)
    elif kind == "slow":
        phone.press("Slow…").press("Slow it")
    else:
        phone.press(best.label)


def fits(choice, steps):
    return [step_of(msgspec.to_builtins(each)) for each in choice.commands] == steps[: len(choice.commands)]


def test_three_turns_take_half_the_taps(serve, table, phones):
    table.start(PRESETS[0].record())
    phone = phones(serve(table, narrative.blueprint(table)))
    phone.page.evaluate("window.taps = 0; addEventListener('pointerdown', () => window.taps++, true)")
    while (played := len(standing(table))) < len(STEPS):
        snapshot = table.snapshot
        prompt = snapshot.live.prompt
        if STEPS[played:] == [["done"]] and not any(choice.kind == "done" for choice in prompt.choices):
            break  # the next gambit is on show already
        tap_on(phone, prompt, STEPS[played:])
        table.wait(snapshot.serial, timeout=30)
        expect(phone.page.locator("[data-tap][aria-disabled=true]")).to_have_count(0)
        if (trial := table.snapshot.live.match.state.trial) or table.snapshot.live.prompt.suggested:
            target = trial.target if trial else table.snapshot.live.prompt.suggested[1]
            box, dock = unit(phone, target).bounding_box(), phone.page.locator(".dock").bounding_box()
            assert 0 <= box["y"] <= dock["y"] - box["height"] + 2, f"{target} is out of sight"
    expect(phone.page.locator("#headline")).to_contain_text("Turn 4")
    assert list(map(step_of, standing(table))) in (STEPS, STEPS[:-1])
    taps = phone.page.evaluate("window.taps")
    print(f"{taps} taps")
    assert taps <= MAX_TAPS
