"""An analysis as a report's sections: was it the dice or the play, where did it turn, and what was better?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from companion.analysis import MIN_DICE_FOR_LUCK
from companion.analysis.model import Analysis, Judgement, Mistake, Swing, for_side
from companion.engine.match import Match
from companion.engine.prompt import counted
from companion.engine.values import SIDES, Side, other
from companion.report import prose, stepping
from companion.report.blocks import Bar, Bars, Block, Faces, Grid, Highlight, Highlights, Passage, Row, Section, Words
from companion.report.reporter import CONDITIONS, Scene, reporter_for
from companion.report.wording import percent, points, signed

Names = Mapping[Side, str]
MAX_MISTAKES_A_SIDE = 3
"""How many of each side's mistakes are named."""
MAX_TURNING_POINTS = 4
LEVEL = (0.45, 0.55)
"""Between these chances of winning, neither side is said to be ahead."""
DECISIVE_DICE_KEY = "These are the dice that did the most."


def judgement_sections(judgement: Judgement[Any], names: Names) -> Iterator[Section]:
    """The sections that come from the evaluator."""
    if not judgement.swings:
        return
    turns = tuple(turning_point(swing, names, judgement.mistakes) for swing in judgement.turning_points)
    lead = Highlights(turns, "Each is a side's chance of winning. From 50% to 60% is +10.")
    yield Section("Where it turned", (lead if turns else Words("No one moment changed much."),), "lead")
    explained = "A point is one in a hundred of the chance of winning, added up here over the whole match."
    yield Section("Dice or play?", (_causes(judgement, names), Words(explained, aside=True)))
    mistakes = Highlights(tuple(_mistake(mistake, names) for mistake in worst_mistakes(judgement)))
    faultless = Words("No choice was surely worse than the best one.")
    caveat = Words(judgement.caveat, aside=True)
    yield Section("What would have been better", (mistakes if mistakes.items else faultless, caveat))


def decisive_dice(
    match: Match, analysis: Analysis[Any], passages: Sequence[Passage], most: int = MAX_TURNING_POINTS
) -> list[Highlight]:
    """Turning points with no evaluator: the least likely dice that put a piece out, or down, or back on its feet.

    If none did, it gives the highest die that changed a piece at all.
    """
    scene, moments, names = reporter_for(match.game).scene, match.moments(), match.outline.names
    rolls, great, small = {roll.depth: roll for roll in analysis.rolls}, [], []
    for passage in passages:
        if roll := next((rolls[depth] for depth in range(passage.end, passage.start, -1) if depth in rolls), None):
            before, after = scene(moments[passage.start].state), scene(moments[passage.end].state)
            words = prose.recount(prose.worth_telling(stepping.deeds(match.game, moments, passage))) or passage.text
            lead = _lead_by_strength(before, after, side := passage.side or roll.side, names)
            blow = Highlight(passage.end, side, passage.chapter, "", words, passage.text, lead=lead)
            if lead:
                great.append(((not after.became("out", before), roll.odds[roll.outcome], -blow.depth), blow))
            elif after.pieces != before.pieces:
                small.append(((roll.value, blow.depth), blow))
    chosen = [blow for _, blow in sorted(great)[:most]] or [blow for _, blow in sorted(small)[-1:]]
    return sorted(chosen, key=lambda blow: blow.depth)


def _lead_by_strength(before: Scene, after: Scene, actor: Side, names: Names) -> str:
    """What a die meant, going by who has more pieces on their feet; empty if it changed nobody's condition."""

    def strength(scene: Scene, side: Side) -> int:
        return sum(CONDITIONS[::-1].index(piece.condition) for piece in scene.of(side))

    enemy = other(actor)
    was, now = (strength(scene, actor) - strength(scene, enemy) for scene in (before, after))
    if now <= was:
        return f"It went badly for {names[actor]}." if now < was else ""
    if strength(after, actor) > strength(before, actor):
        deed = "rallied"
    elif not strength(after, enemy):
        deed = "finished it"
    elif after.losses(enemy) and not any(map(before.losses, SIDES)):
        deed = "made the first kill"
    elif now > 0:
        pressed = prose.in_turn(now, "pressed the advantage", "kept up the pressure", "gave no respite")
        deed = pressed if was > 0 else "gained the upper hand"
    else:
        deed = "hit back" if now else "evened the odds"
    return f"{names[actor]} {deed}."


def worst_mistakes(judgement: Judgement[Any]) -> list[Mistake[Any]]:
    """Each side's few worst mistakes, worst first, so that the loser's never crowd out the winner's."""
    each = ([mistake for mistake in judgement.mistakes if mistake.side == side][:MAX_MISTAKES_A_SIDE] for side in SIDES)
    return sorted((mistake for own in each for mistake in own), key=lambda mistake: -mistake.loss)


def describe_swing(swing: Swing, names: Names, mistakes: Sequence[Mistake[Any]]) -> str:
    """As in "Red 41% → 63%: dice +7, Blue's mistake +15", for whichever side gained.

    A mistake stands apart from the small losses around it, so that it has the figure that it has everywhere else.
    """
    side = _gaining_side(swing)
    before, after = for_side(side, swing.before), for_side(side, swing.after)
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
        ("the position", rest if dice or small or blunders else 0),
    ]
    causes = ", ".join(f"{cause}\N{NO-BREAK SPACE}{signed(part)}" for cause, part in parts if part)
    return f"{names[side]} {percent(before)} → {percent(after)}" + (f": {causes}" if causes else "")


def dice_sections(analysis: Analysis[Any], names: Names) -> Iterator[Section]:
    if all(sum(own.faces) < MIN_DICE_FOR_LUCK for own in analysis.dice.values()):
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


def specials_grid(counts: Sequence[Mapping[str, int]], names: Names) -> Grid:
    """A table of each side's `counts` of specials, by use."""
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


def _gaining_side(swing: Swing) -> Side:
    return "A" if swing.after >= swing.before else "B"


def turning_point(
    swing: Swing, names: Names, mistakes: Sequence[Mistake[Any]], within: tuple[float, float] | None = None
) -> Highlight:
    """A swing as a highlight. If it stands for a longer stretch, `within` is side A's chance before and after that."""
    side = _gaining_side(swing)
    before, after = (for_side(side, chance) for chance in within or (swing.before, swing.after))
    slipped = any(swing.start <= mistake.start < swing.end and mistake.side != side for mistake in mistakes)
    cause = f" when {names[other(side)]} slipped up" if slipped and abs(swing.choice) > abs(swing.luck) else ""
    lead, sums = f"{names[side]} {_gain_in_words(before, after)}{cause}.", describe_swing(swing, names, mistakes)
    return Highlight(swing.end, side, _when(swing.turn), "", swing.words, sums, lead=lead)


def _gain_in_words(before: float, after: float) -> str:
    behind, ahead = LEVEL
    if after == 1:
        return "settled it"
    if after <= ahead:
        return "fought back" if after < behind else "drew level"
    if before <= ahead:
        return "turned the tables" if before < 1 / 3 else "took the lead"
    return "all but settled it" if after >= 0.9 else "pulled further ahead"


def _mistake(mistake: Mistake[Any], names: Names) -> Highlight:
    where = f"{_when(mistake.turn)}, {names[mistake.side]}: a {mistake.sure} mistake"
    figure, better = signed(-points(mistake.loss)), f"Better: {mistake.better_words}"
    return Highlight(mistake.start, mistake.side, where, figure, mistake.played_words, better, better=True)


def _when(turn: int) -> str:
    return f"Turn {turn}" if turn else "Deployment"
