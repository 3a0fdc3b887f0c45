"""An analysis as a report's sections: was it the dice or the play, where did it turn, and what was better?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from companion.games.values import SIDES, Side
from companion.review.blocks import Bar, Bars, Block, Faces, Grid, Highlight, Highlights, Row, Section, Words
from companion.review.findings import Analysis, Judgement, Mistake, Swing
from companion.review.wording import counted, percent, points, signed

Names = Mapping[Side, str]
WORST_CHOICES = 3
"""How many of each side's are named."""


def judgement_sections(judgement: Judgement[Any], names: Names) -> Iterator[Section]:
    if not judgement.swings:
        return
    explained = "In points of win chance: going from 50% to 60% is 10 points."
    yield Section("Dice or play?", (_causes(judgement, names), Words(explained, aside=True)))
    turns = Highlights(tuple(_turning_point(swing, names, judgement.mistakes) for swing in judgement.turning_points))
    other = Words("“Other” is the estimate itself moving, as it sees one activation further.", aside=True)
    yield Section("Where it turned", (turns, other) if turns.items else (Words("No one moment changed much."),))
    mistakes = Highlights(tuple(_mistake(mistake, names) for mistake in worst_mistakes(judgement)))
    faultless = Words("No choice was surely worse than the best one.")
    caveat = Words(judgement.caveat, aside=True)
    yield Section("What would have been better", (mistakes if mistakes.items else faultless, caveat))


def worst_mistakes(judgement: Judgement[Any]) -> list[Mistake[Any]]:
    """A few of each side's, so that the loser's never crowd out the winner's. The worst comes first."""
    each = ([mistake for mistake in judgement.mistakes if mistake.side == side][:WORST_CHOICES] for side in SIDES)
    return sorted((mistake for own in each for mistake in own), key=lambda mistake: -mistake.loss)


def describe_swing(swing: Swing, names: Names, mistakes: Sequence[Mistake[Any]]) -> str:
    """As in "Red 41% → 63%: dice +7, Blue's mistake +15", for whichever side gained.

    A mistake stands apart from the small losses around it, so that it has the figure that it has everywhere else.
    """
    side, before, after = _gain(swing)
    sign = 1 if side == "A" else -1
    name, gain = names[swing.side] if swing.side else "", -1 if swing.side == side else 1
    losses = [mistake.loss for mistake in mistakes if swing.start <= mistake.start < swing.end]
    blunders = [gain * points(loss) for loss in losses]
    dice, small = points(sign * swing.luck), points(sign * swing.choice - gain * sum(losses))
    rest = points(after) - points(before) - dice - small - sum(blunders)
    if abs(rest) == 1 and (small or dice):  # only rounding, but the parts should add up
        dice, small, rest = (dice, small + rest, 0) if small else (dice + rest, 0, 0)
    parts = [
        ("dice", dice),
        *((f"{name}'s mistake", blunder) for blunder in blunders),
        (f"{name}'s {'other choices' if losses else 'choice'}", small),
        ("other", rest if dice or small or blunders else 0),
    ]
    causes = ", ".join(f"{cause}\N{NO-BREAK SPACE}{signed(part)}" for cause, part in parts if part)
    return f"{names[side]} {percent(before)} → {percent(after)}" + (f": {causes}" if causes else "")


def dice_sections(analysis: Analysis[Any], names: Names) -> Iterator[Section]:
    if not analysis.rolls:
        return
    rolled = {side: own for side, own in analysis.dice.items() if any(own.faces)}
    blocks: list[Block] = [Faces(side, names[side], own.faces, own.words) for side, own in rolled.items()]
    tallies = [{tally.outcome: tally for tally in analysis.dice[side].tallies} for side in SIDES]
    rows = []
    for outcome in tallies[0] | tallies[1]:
        cells = (f"{own[outcome].seen} ({own[outcome].expected:.1f})" if outcome in own else "–" for own in tallies)
        rows.append(Row((outcome, *cells)))
    if rows:
        blocks.append(Grid("Outcomes (and how many were expected)", ("Outcome", *names.values()), tuple(rows), (1, 2)))
    yield Section("Dice against expectation", tuple(blocks))


def specials_grid(judgement: Judgement[Any], names: Names) -> Grid:
    counts = [judgement.accounts[side].specials for side in SIDES]
    rows = (Row((use.capitalize(), *(str(own[use]) for own in counts))) for use in counts[0])
    return Grid("", ("Specials", *names.values()), tuple(rows), figures=(1, 2))


def _causes(judgement: Judgement[Any], names: Names) -> Bars:
    accounts, lead = judgement.accounts, judgement.chances[0] - 0.5
    lucky = max(SIDES, key=lambda side: accounts[side].luck)
    favoured: Side = "A" if lead > 0 else "B"
    causes = [(f"The warbands gave {names[favoured]}", favoured, abs(lead))] if abs(lead) > judgement.noise else []
    causes.append((f"The dice gave {names[lucky]}", lucky, accounts[lucky].luck))
    causes += [(f"{names[side]}'s choices gave away", side, accounts[side].given_away) for side in SIDES]
    return Bars(tuple(Bar(label, side, size, counted(points(size), "point")) for label, side, size in causes))


def _gain(swing: Swing) -> tuple[Side, float, float]:
    """The side that gained, and its own win chance before and after."""
    if swing.after >= swing.before:
        return "A", swing.before, swing.after
    return "B", 1 - swing.before, 1 - swing.after


def _turning_point(swing: Swing, names: Names, mistakes: Sequence[Mistake[Any]]) -> Highlight:
    side, before, after = _gain(swing)
    figure = signed(points(after) - points(before))
    return Highlight(swing.end, side, _when(swing.turn), figure, swing.words, describe_swing(swing, names, mistakes))


def _mistake(mistake: Mistake[Any], names: Names) -> Highlight:
    where = f"{_when(mistake.turn)}, {names[mistake.side]}: a {mistake.sure} mistake"
    figure, better = signed(-points(mistake.loss)), f"Better: {mistake.better_words}"
    return Highlight(mistake.start, mistake.side, where, figure, mistake.played_words, better, better=True)


def _when(turn: int) -> str:
    return f"Turn {turn}" if turn else "Deployment"
