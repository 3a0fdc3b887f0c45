"""Teeny's side of the tracker: what may happen next in a story, and how usual it is."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import combinations
from math import dist

from companion.engine.values import SIDES, Roll, other
from companion.flow.dice import Input, roll_of
from companion.games.teeny.flow import activation, buttons, costs, deployment, steps
from companion.games.teeny.flow.changes import Changes, find_changes, find_victims, measure_misfit
from companion.games.teeny.flow.steps import Stories
from companion.games.teeny.flow.story import MAX_LATE_DIE_COMMANDS, Story
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import Correct, End, UnknownRoll, UnknownRollOff
from companion.games.teeny.rules.state import Mini
from companion.tracking.beam import Explains, Scored, Step
from companion.tracking.observation import Observation

Steps = Iterator[Step[Story]]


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
            self._misfit_by_layout[layout] = measure_misfit(story, self.seen, self.earlier)
        return Scored(self._misfit_by_layout[layout], story)

    def steps(self, story: Story, press: Input | None) -> Steps:
        if story.misplaced and any(story.state.minis[mini].at for mini, _ in story.misplaced):
            story = story.tidy(self.seen)  # a base that has followed its push or swap is no change to explain
        if not (changes := self._changes_by_layout.get(layout := story.layout())):
            changes = self._changes_by_layout[layout] = find_changes(story, self.seen, self.earlier)
        if press and not story.implied:
            cost = costs.STRAY_DIE if press.digit and story.state.turn else costs.POINTLESS_BUTTON
            cost = 0 if story.state.winner and press.button == "OK" else cost  # from habit, after the last strike
            yield _step(Explains.PRESS, cost, partial(buttons.refuse, story, press))
            if not press.digit or not story.state.turn:
                yield _step(Explains.PRESS, 0, partial(buttons.press, story, press))
        if story.position.waiting == "place":
            yield from deployment.steps(story, story.minis(changes.gone), changes.arrivals)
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

    # What a die may be.

    def _dice(self, story: Story, die: Roll, changes: Changes) -> Steps:
        state = story.state
        if not story.implied and any(isinstance(each, UnknownRoll) for each in story.commands[-MAX_LATE_DIE_COMMANDS:]):
            yield _step(Explains.PRESS, costs.LATE_DIE, partial(steps.fill_in_die, story, die))
        if story.position.waiting == "target":
            for cost, enemy in self._targets(story, activation.hit_targets(story)):
                yield _step(Explains.PRESS, cost, partial(steps.save, story, enemy, die))
        elif story.position.waiting != "activation":
            cost = _untidiness(story, changes) if story.position.waiting == "roll-off" else 0
            yield _step(Explains.PRESS, cost, partial(story.resolve, die))
        elif (plan := activation.find_plan(story)) and plan.strike and story.intent.mini in (None, plan.mini):
            cost = 0 if activation.followed_plan(story) else costs.OFF_PLAN
            yield _step(Explains.PRESS, cost, partial(steps.strike_as_planned, story, plan, die))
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
                yield (cost + steps.cost_of_striking(story, aim), struck)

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
                yield Step(Explains.BOARD, cost, partial(steps.move, story, mini, mini.square))
            if mini.id not in changes.gone and story.square_of(mini) in self.seen.costs:
                cost += costs.COVERED_TRACKS
            for square in changes.arrivals[mini.side]:
                reach = costs.INCH * _inches(story.square_of(mini) or mini.square, square)
                yield Step(
                    Explains.BOARD, cost + reach, partial(steps.move, story, mini, square, mini.side in self._hurried)
                )
            if mini.id in changes.gone and any(each.effect == "swap" for each in state.scenario.specials):
                for square in changes.arrivals[other(mini.side)]:  # it went there, and swapped with who is there now
                    yield Step(Explains.BOARD, cost, partial(steps.move, story, mini, square))
        for mini in story.minis(changes.gone) if free else ():
            for square in changes.arrivals[mini.side]:
                if mini.id in story.unnamed:
                    for mate in (each for each in may_move if each.id in story.unnamed and each.side == mini.side):
                        cost = costs.OTHER_NAME if state.turn == 1 else costs.MISTAKEN_NAME
                        yield Step(Explains.BOARD, cost, partial(steps.move_renamed, story, mini, mate, square))
                if mini not in may_move and story.implied <= 1:
                    yield Step(
                        Explains.BOARD, _cost_of_jumping(story, mini), partial(steps.move_early, story, mini, square)
                    )
        for mini in story.minis(changes.risen) if free and story.implied <= 1 else ():
            if mini not in may_move:
                take = partial(steps.move_early, story, mini, mini.square)
                yield Step(Explains.BOARD, _cost_of_jumping(story, mini), take)

    def _casualties(self, story: Story, changes: Changes) -> Steps:
        """A mini has been lifted, laid down or shifted: by a hit that awaits its target, or by a strike with no die."""
        state = story.state
        gone = story.minis(changes.gone)
        lifted = [mini for mini in gone if mini.side != state.side and (mini.id, None) not in story.misplaced]
        if story.position.waiting == "target":
            for cost, enemy in self._targets(story, activation.hit_targets(story)):
                if enemy in lifted:
                    yield Step(Explains.BOARD, min(cost, costs.OTHER_TARGET), partial(steps.slay_by_hit, story, enemy))
        elif story.position.waiting == "save" and state.target in lifted:
            yield _step(Explains.BOARD, costs.UNPRESSED_SAVE, partial(story.resolve, UnknownRoll(False)))
        elif story.position.waiting == "activation" and not activation.has_struck(state):
            for kind in activations.strike_kinds(state):
                cost = 0 if kind == story.intent.special else self.unsaid
                cost += costs.UNPRESSED_STRIKE if activation.needs_die(state, kind) else costs.SPECIAL
                for target in find_victims(story, changes, kind):
                    for actor_cost, mini in self._actors(story):
                        take = partial(steps.strike_unpressed, story, mini, kind, target)
                        yield Step(Explains.BOARD, cost + actor_cost, take)

    def _clearing(self, story: Story, changes: Changes) -> Steps:
        """A slain mini's base may be pushed to a spare square. Once play has gone on, a base that moves is alive."""
        for name, square in story.misplaced if activation.has_struck(story.state) else ():
            mini = story.state.minis[name]
            if mini.slain and square and name not in story.aside and self.seen.rules_out(square, mini.side):
                for spare in changes.arrivals[mini.side]:
                    cost = costs.PUSHED_ASIDE if self.seen.letters[spare].islower() else costs.LEFT_STANDING
                    yield _step(Explains.BOARD, cost, partial(steps.push_aside, story, name, spare))

    def _corrections(self, story: Story, changes: Changes) -> Steps:
        """The last resort, so that the record can always find its way back to the board."""

        def correct(mini: Mini, was: str | None, square: str | None, cost: float = costs.CORRECTION) -> Step[Story]:
            # A difference that has outlasted an input is tried early, or cheaper steps would use up the allowance.
            has_lasted = all(
                self.earlier.letters.get(each) == self.seen.letters.get(each) for each in (was, square) if each
            )
            deferred = cost - costs.IN_HAND if has_lasted else 0
            return Step(Explains.BOARD, cost - deferred, partial(steps.correct, story, mini, square, deferred))

        for mini in story.minis(changes.gone):
            was = story.square_of(mini)
            yield from (correct(mini, was, square) for square in changes.arrivals[mini.side][:2])
            if was and self.earlier.rules_out(was, mini.side):
                yield correct(mini, was, None, costs.SLAIN_UNSEEN)
            elif not changes.arrivals[mini.side]:
                yield correct(mini, was, None)
        for one, another in combinations(story.minis(changes.gone), 2):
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
            return _step(Explains.NOTHING, cost, lambda: steps.mark_implied(story, take()))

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


def _untidiness(story: Story, changes: Changes, actor: Mini | None = None) -> float:
    """Charged as each activation begins."""
    if not changes.untidy or story.intent.to:
        return 0
    return sum(cost for mini, cost in changes.untidy.items() if not actor or mini != actor.id)


def _cost_of_jumping(story: Story, mini: Mini) -> float:
    if mini.acted:
        return costs.SECOND_ACTIVATION
    overtaken = sum(bool(each.at and not each.acted and each.speed > mini.speed) for each in story.state.minis.values())
    return costs.OUT_OF_TURN + costs.MINI_OVERTAKEN * overtaken


@cache
def _inches(one: str, another: str) -> float:
    """As the hand travels, and not in king's moves."""
    return dist(list(map(ord, one)), list(map(ord, another)))
