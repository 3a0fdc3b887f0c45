"""Teeny's side of the tracker: what may happen next in a story, how usual it is, and how a story fits the board."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import combinations
from math import dist
from typing import NamedTuple

from msgspec.structs import replace

from companion.flow.dice import Input, roll_of
from companion.games.teeny.flow import activation, buttons, costs, deployment
from companion.games.teeny.flow.state import Intent
from companion.games.teeny.flow.story import MAX_LATE_DIE_COMMANDS, Story
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import Correct, End, OutOfTurn, UnknownRoll, UnknownRollOff
from companion.games.teeny.rules.state import Mini
from companion.games.values import SIDES, Roll, other
from companion.squares import distance
from companion.tracking.beam import Explains, Scored, Step
from companion.tracking.observation import EMPTY, Observation

MAX_ARRIVALS = 6
"""Of one side, the surest first. A bad view can show twenty."""
MAX_DOUBTED_ARRIVALS = 2
"""The nearest squares in doubt are tried for a mini that has left its own, and is seen nowhere."""

Steps = Iterator[Step[Story]]
Stories = Iterator[tuple[float, Story]]


class Changes(NamedTuple):
    """How the board differs from a story. Minis are given by id."""

    gone: list[str]
    """The living minis that are not where it has their bases."""
    arrivals: dict[str, list[str]]
    """By side, the squares that show a base, or may, where it has no living mini of that side."""
    felled: list[str]
    risen: list[str]
    untidy: dict[str, float]
    """What it costs to play on with each slain mini that has not been lifted, and each tripped one not laid down."""

    @property
    def call_for_a_step(self) -> bool:
        return bool(self.gone or self.felled or self.risen or any(self.arrivals.values()))


@dataclass(frozen=True)
class TeenyModel:
    seen: Observation
    earlier: Observation
    """What was seen at the last input."""
    unsaid: float
    """What it costs, with these players, to assume something that a button could have said."""
    # Most stories put the bases on the same squares, so each layout is held against the view only once.
    _changes_by_layout: dict[Hashable, Changes] = field(default_factory=dict)
    _misfit_by_layout: dict[Hashable, float] = field(default_factory=dict)

    def key(self, story: Story) -> Hashable:
        return story.position.prospects, story.intent, story.misplaced, story.implied > 0, story.stated

    def resources(self, story: Story) -> tuple[int, ...]:
        return tuple(story.state.specials.values())

    def layout(self, story: Story) -> Hashable:
        return story.layout()

    def compare(self, story: Story) -> Scored[Story]:
        story = story.tidy(self.seen)
        if (layout := story.layout()) not in self._misfit_by_layout:
            self._misfit_by_layout[layout] = self._measure_misfit(story)
        return Scored(self._misfit_by_layout[layout], story)

    def steps(self, story: Story, press: Input | None) -> Steps:
        if story.misplaced and any(story.state.minis[mini].at for mini, _ in story.misplaced):
            story = story.tidy(self.seen)  # a base that has followed its push or swap is no change to explain
        if not (changes := self._changes_by_layout.get(layout := story.layout())):
            changes = self._changes_by_layout[layout] = self._find_changes(story)
        if press and not story.implied:
            cost = costs.STRAY_DIE if press.digit and story.state.turn else costs.POINTLESS_BUTTON
            cost = 0 if story.state.winner and press.button == "OK" else cost  # from habit, after the last strike
            yield _step(Explains.PRESS, cost, partial(buttons.refuse, story, press))
            if not press.digit or not story.state.turn:
                yield _step(Explains.PRESS, 0, partial(buttons.press, story, press))
        if story.position.waiting == "place":
            yield from deployment.steps(story, _minis(story, changes.gone), changes.arrivals)
            return
        die = roll_of(press) if press and press.digit else None
        if die:
            yield from self._dice(story, die, changes)
        if changes.call_for_a_step:
            yield from self._moves(story, changes)
            yield from self._casualties(story, changes)
            yield from self._clearing(story, changes)
        if not story.implied and not press:
            yield from self._corrections(story, changes)
        if die or changes.call_for_a_step:
            yield from self._implied(story, changes)

    @cached_property
    def _hurried(self) -> set[str]:
        """The sides that have put down more than one base since the last input."""
        landed = [
            each.upper() for square, each in self.seen.bases.items() if self.earlier.rules_out(square, each.upper())
        ]
        return {side for side in SIDES if landed.count(side) > 1}

    def _measure_misfit(self, story: Story) -> float:
        seen, bases = self.seen, story.bases()
        misfit = sum(seen.cost(square, EMPTY) for square in seen.bases if square not in bases)
        for square, mini in bases.items():
            if cost := seen.cost(square, letter := story.letter(mini)):
                may_be_either_way_up = mini.slain or (mini.down and self.earlier.letters.get(square) != letter)
                turned_over = seen.cost(square, letter.swapcase()) if may_be_either_way_up else cost
                misfit += min(cost, turned_over, seen.cost(square, EMPTY) + costs.IN_HAND)
        return misfit

    def _find_changes(self, story: Story) -> Changes:
        changes, bases = Changes([], {side: [] for side in SIDES}, [], [], {}), story.bases()
        for square, mini in bases.items():
            letter, expected = self.seen.letters.get(square), story.letter(mini)
            if letter is None or (letter == expected and not mini.slain):
                continue
            if letter.upper() != mini.side:
                changes.gone.extend([mini.id] if story.square_of(mini) else [])
            elif mini.slain:
                changes.untidy[mini.id] = 0 if mini.id in story.aside else costs.NOT_LIFTED
            elif letter.islower():
                changes.felled.append(mini.id)
            elif self.earlier.letters.get(square) == expected:
                changes.risen.append(mini.id)
            else:
                changes.untidy[mini.id] = costs.NOT_LAID_DOWN
        for name, square in story.misplaced:
            if not square:
                changes.gone.append(name)
            elif story.state.minis[name].at and square in self.seen.bases:
                changes.untidy[name] = costs.NOT_LIFTED
        gone = _minis(story, changes.gone)
        for square, letter in self.seen.bases.items():
            there, side = bases.get(square), letter.upper()
            covers_slain = there and there.slain and any(mini.side == side for mini in gone)
            if (not there or there.side != side or covers_slain) and len(changes.arrivals[side]) < MAX_ARRIVALS:
                changes.arrivals[side].append(square)
        for side, arrivals in changes.arrivals.items():
            if len(left := [mini.square for mini in gone if mini.at and mini.side == side]) > len(arrivals):
                doubted = [each for each in self.seen.doubted(side) if each not in bases and each not in arrivals]
                doubted.sort(key=lambda each: min(distance(each, square) for square in left))
                arrivals += doubted[:MAX_DOUBTED_ARRIVALS]
        return changes

    # What a die may be.

    def _dice(self, story: Story, die: Roll, changes: Changes) -> Steps:
        state = story.state
        if not story.implied and any(isinstance(each, UnknownRoll) for each in story.commands[-MAX_LATE_DIE_COMMANDS:]):
            yield _step(Explains.PRESS, costs.LATE_DIE, partial(_fill_in_die, story, die))
        if story.position.waiting == "target":
            for cost, enemy in self._targets(story, activation.hit_targets(story)):
                yield _step(Explains.PRESS, cost, partial(_save, story, enemy, die))
        elif story.position.waiting != "activation":
            cost = _untidiness(story, changes) if story.position.waiting == "roll-off" else 0
            yield _step(Explains.PRESS, cost, partial(story.resolve, die))
        elif (plan := activation.find_plan(story)) and plan.strike and story.intent.mini in (None, plan.mini):
            cost = 0 if activation.followed_plan(story) else costs.OFF_PLAN
            yield _step(Explains.PRESS, cost, partial(_strike_as_planned, story, plan, die))
        elif not activation.has_struck(state):
            for cost, mini in self._actors(story):
                cost += _untidiness(story, changes, mini) + (costs.OFF_PLAN if plan else 0)
                if mini.id in changes.gone:
                    cost += costs.STRUCK_BEFORE_MOVING
                elif not story.intent.to and any(changes.arrivals.values()):
                    cost += costs.STRUCK_DURING_A_MOVE
                for kind_cost, kind in self._kinds(story, mini, die):
                    yield Step(Explains.PRESS, cost + kind_cost, partial(self._strike, story, mini, kind, die))

    def _actors(self, story: Story) -> list[tuple[float, Mini]]:
        """The minis that may be striking."""
        if story.intent.mini or story.intent.special or story.state.active:
            return [(0 if activation.has_begun(story) else costs.STRIKE_UNMOVED, activation.selected(story))]
        another = costs.OTHER_MINI + self.unsaid
        return [(costs.STRIKE_UNMOVED + another * (n > 0), mini) for n, mini in enumerate(story.position.may_act)]

    def _kinds(self, story: Story, mini: Mini, die: Roll) -> Iterator[tuple[float, StrikeKind]]:
        if story.intent.special:
            yield from [(0, story.intent.special)] * activation.needs_die(story.state, story.intent.special)
            return
        for kind in activations.strike_kinds(story.state):
            if kind == "attack":
                yield 0, kind
            elif not activation.needs_die(story.state, kind):
                continue
            elif kind != "focus":
                yield costs.SPECIAL + self.unsaid, kind
            elif dice.hits(die.value, mini.attack, True) != dice.hits(die.value, mini.attack, False):
                # With any other face, nothing could ever show it.
                yield costs.FOCUS + self.unsaid, kind

    def _targets(self, story: Story, targets: tuple[Mini, ...]) -> list[tuple[float, Mini]]:
        if story.intent.target:
            return [(0, activation.chosen_target(story, targets))]
        return [((costs.OTHER_TARGET + self.unsaid) * (n > 0), enemy) for n, enemy in enumerate(targets)]

    def _strike(self, story: Story, mini: Mini, kind: StrikeKind, die: Roll) -> Stories:
        if not (aim := activation.find_aim(story, mini, kind)):
            return
        targets = self._targets(story, aim.targets)
        for cost, enemy in targets[:1] if kind in ("attack", "focus") else targets:
            if struck := activation.strike(story, aim, enemy, die):
                yield (cost + _cost_of_striking(story, aim), struck)

    # What a change on the board may be.

    def _moves(self, story: Story, changes: Changes) -> Steps:
        state, intent = story.state, story.intent
        if story.position.waiting != "activation":
            return
        free = not activation.has_begun(story)
        may_move = story.position.may_act if free else [activation.selected(story)]
        for mini in may_move:
            cost = (costs.SECOND_THOUGHT if intent.to else costs.MOVE) + _untidiness(story, changes, mini)
            if mini.id in changes.risen:
                yield Step(Explains.BOARD, cost, partial(_move, story, mini, mini.square))
            if mini.id not in changes.gone and story.square_of(mini) in self.seen.costs:
                cost += costs.COVERED_TRACKS
            for square in changes.arrivals[mini.side]:
                reach = costs.INCH * _inches(story.square_of(mini) or mini.square, square)
                yield Step(
                    Explains.BOARD, cost + reach, partial(_move, story, mini, square, mini.side in self._hurried)
                )
            if mini.id in changes.gone and any(each.effect == "swap" for each in state.scenario.specials):
                for square in changes.arrivals[other(mini.side)]:  # it went there, and swapped with who is there now
                    yield Step(Explains.BOARD, cost, partial(_move, story, mini, square))
        for mini in _minis(story, changes.gone) if free else ():
            for square in changes.arrivals[mini.side]:
                if mini.id in story.unnamed:
                    for mate in (each for each in may_move if each.id in story.unnamed and each.side == mini.side):
                        cost = costs.OTHER_NAME if state.turn == 1 else costs.MISTAKEN_NAME
                        yield Step(Explains.BOARD, cost, partial(_move_renamed, story, mini, mate, square))
                if mini not in may_move and story.implied <= 1:
                    yield Step(Explains.BOARD, _cost_of_jumping(story, mini), partial(_move_early, story, mini, square))

    def _casualties(self, story: Story, changes: Changes) -> Steps:
        """A mini has been lifted, laid down or shifted: by a hit that awaits its target, or by a strike with no die."""
        state = story.state
        gone = _minis(story, changes.gone)
        lifted = [mini for mini in gone if mini.side != state.side and (mini.id, None) not in story.misplaced]
        if story.position.waiting == "target":
            for cost, enemy in self._targets(story, activation.hit_targets(story)):
                if enemy in lifted:
                    yield Step(Explains.BOARD, min(cost, costs.OTHER_TARGET), partial(_slay_by_hit, story, enemy))
        elif story.position.waiting == "save" and state.target in lifted:
            yield _step(Explains.BOARD, costs.UNPRESSED_SAVE, partial(story.resolve, UnknownRoll(False)))
        elif story.position.waiting == "activation" and not activation.has_struck(state):
            for kind in activations.strike_kinds(state):
                cost = 0 if kind == story.intent.special else self.unsaid
                cost += costs.UNPRESSED_STRIKE if activation.needs_die(state, kind) else costs.SPECIAL
                for target in _find_victims(story, changes, kind):
                    for actor_cost, mini in self._actors(story):
                        take = partial(_strike_unpressed, story, mini, kind, target)
                        yield Step(Explains.BOARD, cost + actor_cost, take)

    def _clearing(self, story: Story, changes: Changes) -> Steps:
        """A slain mini's base may be pushed to a spare square. Once play has gone on, a base that moves is alive."""
        for name, square in story.misplaced if activation.has_struck(story.state) else ():
            mini = story.state.minis[name]
            if mini.slain and square and name not in story.aside and self.seen.rules_out(square, mini.side):
                for spare in changes.arrivals[mini.side]:
                    yield _step(Explains.BOARD, costs.PUSHED_ASIDE, partial(_push_aside, story, name, spare))

    def _corrections(self, story: Story, changes: Changes) -> Steps:
        """The last resort, so that the record can always find its way back to the board."""

        def correct(mini: Mini, was: str | None, square: str | None, cost: float = costs.CORRECTION) -> Step[Story]:
            # A difference that has outlasted an input is tried early, or cheaper steps would use up the allowance.
            has_lasted = all(
                self.earlier.letters.get(each) == self.seen.letters.get(each) for each in (was, square) if each
            )
            deferred = cost - costs.IN_HAND if has_lasted else 0
            return Step(Explains.BOARD, cost - deferred, partial(_correct, story, mini, square, deferred))

        for mini in _minis(story, changes.gone):
            was = story.square_of(mini)
            yield from (correct(mini, was, square) for square in changes.arrivals[mini.side][:2])
            if was and self.earlier.rules_out(was, mini.side):
                yield correct(mini, was, None, costs.SLAIN_UNSEEN)
            elif not changes.arrivals[mini.side]:
                yield correct(mini, was, None)
        for one, another in combinations(_minis(story, changes.gone), 2):
            if (
                one.side != another.side
                and one.at in changes.arrivals[another.side]
                and another.at in changes.arrivals[one.side]
            ):
                yield _step(
                    Explains.BOARD, costs.CHANGED_PLACES, partial(story.play, Correct(mini=one.id, swap=another.id))
                )
        for name, square in story.misplaced:
            if name in changes.untidy and story.state.minis[name].slain:
                yield correct(story.state.minis[name], square, square)
        for side in SIDES:
            slain = [mini for mini in story.state.minis.values() if mini.slain and mini.side == side]
            yield from (correct(mini, None, square) for square in changes.arrivals[side][:1] for mini in slain)

    # What may have happened without a trace.

    def _implied(self, story: Story, changes: Changes) -> Steps:
        def imply(cost: float, take: Callable[[], Story | None]) -> Step[Story]:
            return _step(Explains.NOTHING, cost, lambda: _mark_implied(story, take()))

        match story.position.waiting:
            case "activation" if story.intent.special:
                yield imply(costs.UNUSED_SPECIAL, partial(activation.close, story))
            case "activation" if activation.has_begun(story):
                yield imply(
                    0 if activation.has_struck(story.state) else costs.NO_STRIKE, partial(activation.close, story)
                )
            case "activation" if (plan := activation.followed_plan(story)) and not plan.strike:
                yield imply(0, partial(activation.close, story))
            case "activation":
                cost = (costs.FURTHER_PASS if story.implied > 1 else costs.PASS) + self.unsaid
                cost += costs.OFF_PLAN if activation.find_plan(story) else 0
                chosen = activation.selected(story)
                for mini in story.position.may_act:
                    yield imply(cost + costs.OTHER_MINI * (mini is not chosen), partial(story.play, End(mini.id)))
            case "roll-off":
                for side in SIDES:
                    yield imply(costs.UNPRESSED_ROLL_OFF + self.unsaid, partial(story.play, UnknownRollOff(side)))
            case "target":
                for cost, enemy in self._targets(story, activation.hit_targets(story)):
                    if enemy.id not in changes.gone:
                        yield imply(cost, partial(activation.name_target, story, enemy))
            case "save" | "hit" | "knockdown" | "special":
                cost = costs.UNPRESSED_STRIKE + self.unsaid
                yield imply(cost, partial(story.resolve, UnknownRoll(story.position.waiting == "save")))
                if story.position.waiting != "save" and (changes.gone or changes.felled):
                    yield imply(cost, partial(story.resolve, UnknownRoll(True)))


def _step(explains: Explains, cost: float, take: Callable[[], Story | None]) -> Step[Story]:
    """A step that leads to one story at most."""
    return Step(explains, cost, lambda: [(0.0, story)] if (story := take()) else [])


def _mark_implied(story: Story, following: Story | None) -> Story | None:
    before = story.before if story.implied else story
    return following and replace(following, before=before, implied=story.implied + 1)


def _minis(story: Story, ids: list[str]) -> list[Mini]:
    return [story.state.minis[each] for each in ids]


def _find_victims(story: Story, changes: Changes, kind: StrikeKind) -> list[Mini]:
    """The minis whose change on the board that kind of strike could have caused. The rules say if it did."""
    special, side = activations.special_of(story.state.scenario, kind), story.state.side
    gone = [mini for mini in changes.gone if (mini, None) not in story.misplaced]
    if not special:
        return [mini for mini in _minis(story, gone) if mini.side != side and kind == "attack"]
    shown = {"down": changes.felled, "stand": changes.risen, "push": gone + changes.felled}.get(special.effect, gone)
    return [mini for mini in _minis(story, shown) if (mini.side == side) == (special.target == "friend")]


def _untidiness(story: Story, changes: Changes, actor: Mini | None = None) -> float:
    """Charged as each activation begins."""
    if not changes.untidy or story.intent.to:
        return 0
    return sum(cost for mini, cost in changes.untidy.items() if not actor or mini != actor.id)


def _cost_of_route(route: activation.Route | None) -> float:
    return 0 if not route else costs.DASH * route.dashes if route.legal else costs.ILLEGAL_MOVE


def _cost_of_striking(story: Story, aim: activation.Aim) -> float:
    """What the strike adds to a move that has been paid for: with an action kept back, more of it is Dashes."""
    paid = activation.find_route(story.position, aim.mini, story.square_of(aim.mini) or aim.mini.square, None)
    return max(0, _cost_of_route(aim.route) - _cost_of_route(paid))


def _cost_of_jumping(story: Story, mini: Mini) -> float:
    if mini.acted:
        return costs.SECOND_ACTIVATION
    overtaken = sum(bool(each.at and not each.acted and each.speed > mini.speed) for each in story.state.minis.values())
    return costs.OUT_OF_TURN + costs.MINI_OVERTAKEN * overtaken


@cache
def _inches(one: str, another: str) -> float:
    """As the hand travels, and not in king's moves."""
    return dist(list(map(ord, one)), list(map(ord, another)))


def _move(story: Story, mini: Mini, square: str, with_others: bool = False) -> Stories:
    intent = story.intent
    if intent.to and square == mini.at and not mini.down:
        restored = (story.before or story.intend(Intent())).forget_pass()
        yield (0.0, replace(restored, stated=story.stated))
    elif route := activation.find_route(story.position, mini, square, None):
        paid = activation.find_route(story.position, mini, intent.to, None) if intent.to else None
        plan = activation.find_plan(story)
        off_plan = costs.OFF_PLAN if plan and (plan.mini, plan.to) != (mini.id, square) else 0
        moved = replace(
            story.intend(Intent(mini.id, square)),
            misplaced=tuple(each for each in story.misplaced if each[0] != mini.id and each[1] != square),
            unnamed=tuple(sorted({*story.unnamed, mini.id})) if with_others else story.unnamed,
            before=story.before if story.implied or intent.to else story,
        )
        if intent.special and activation.find_aim(moved, mini, intent.special):
            moved = moved.intend(Intent(mini.id, square, intent.special))
        yield (max(0, _cost_of_route(route) - _cost_of_route(paid)) + off_plan, moved)


def _move_early(story: Story, mini: Mini, square: str) -> Stories:
    if allowed := _mark_implied(story, story.play(OutOfTurn(mini.id))):
        yield from _move(allowed, mini, square)


def _move_renamed(story: Story, taken_for: Mini, mini: Mini, square: str) -> Stories:
    if swapped := _mark_implied(story, story.play(Correct(mini=mini.id, swap=taken_for.id))):
        yield from _move(swapped, swapped.state.minis[mini.id], square)


def _save(story: Story, enemy: Mini, die: Roll) -> Story | None:
    named = activation.name_target(story, enemy)
    return named.resolve(die) if named and named.position.waiting == "save" else None


def _slay_by_hit(story: Story, enemy: Mini) -> Stories:
    if not (named := activation.name_target(story, enemy)):
        return
    if named.position.waiting != "save":
        yield (0.0, named)
    elif slain := named.resolve(UnknownRoll(False)):
        yield (costs.UNPRESSED_SAVE, slain)


def _strike_as_planned(story: Story, plan: activation.AiPlan, die: Roll) -> Story | None:
    mini = story.state.minis[plan.mini]
    if not (declared := story.play(*plan.commands)):
        return None
    if not activation.followed_plan(story):  # the base has yet to be carried there
        declared = replace(declared, misplaced=(*story.misplaced, (mini.id, story.square_of(mini))))
    return declared.resolve(die)


def _strike_unpressed(story: Story, mini: Mini, kind: StrikeKind, enemy: Mini) -> Stories:
    aim = activation.find_aim(story, mini, kind)
    if not aim or enemy not in aim.targets:
        return
    struck = activation.declare(story, aim, enemy)
    if struck and struck.state.strike:
        struck = struck.resolve(UnknownRoll(True))
    if struck and struck.position.waiting == "save":
        struck = struck.resolve(UnknownRoll(False))
    if struck:
        yield (_cost_of_striking(story, aim), struck)


def _push_aside(story: Story, mini: str, square: str) -> Story:
    misplaced = tuple((name, square if name == mini else at) for name, at in story.misplaced)
    return replace(story, misplaced=misplaced, aside=tuple(sorted({*story.aside, mini})))


def _fill_in_die(story: Story, die: Roll) -> Story | None:
    """The story with a recent unknown die given this value, if that changes nothing else."""
    commands = story.commands
    for n in range(max(0, len(commands) - MAX_LATE_DIE_COMMANDS), len(commands)):
        if isinstance(commands[n], UnknownRoll):
            filled = (*commands[:n], die, *commands[n + 1 :])
            if (position := story.context.root.after(filled)) and position.state == story.state:
                return replace(story, commands=filled, before=None)
    return None


def _correct(story: Story, mini: Mini, square: str | None, cost: float) -> Stories:
    if story.intent.to and not (story := activation.close(story) or story).state.minis[mini.id].at:
        return
    if corrected := story.play(Correct(mini=mini.id, at=square) if square else Correct(mini=mini.id, slain=True)):
        yield (cost, replace(corrected, misplaced=tuple(each for each in story.misplaced if each[0] != mini.id)))
