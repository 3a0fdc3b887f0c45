"""A die that is a strike's own: who struck, and in which way."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import exp, log, log1p

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.squares import distance
from companion.engine.values import Roll, other
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.hypotheses.clues import (
    Clues,
    Hypotheses,
    Outcomes,
    choose_actor,
    choose_target,
    cost_of_untidiness,
    single,
)
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import Correct
from companion.games.teeny.rules.state import Mini


class Casting(Struct, frozen=True, gc=False):
    """A figure that may be striking, under a name that it may have."""

    figure: Mini
    name: Mini
    chance: float
    nearest: int
    """How far it is from the nearest enemy."""


class Striker(Struct, frozen=True, gc=False):
    """Whoever is striking. It has one casting if the table knows who is who."""

    cost: float
    castings: Sequence[Casting]
    is_located: bool
    """Whether the figure is known, so that what it does tells of its name. If not, only its Speed is."""

    def such_that(self, fits: Callable[[Casting], object]) -> "Striker | None":
        """The striker with only the castings that fit, and the cost of supposing so; None if there are none."""
        if not (kept := [each for each in self.castings if fits(each)]):
            return None
        if len(kept) == len(self.castings):
            return self
        share = sum(each.chance for each in kept) / sum(each.chance for each in self.castings)
        return Striker(self.cost - log(share), kept, self.is_located)


def strike(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """The die is that of an attack or a special, by whoever may strike now."""
    if activation.has_struck(story.state):
        return
    plan = activation.find_plan(story)
    if plan and plan.strike and story.intent.mini in (None, plan.mini):
        cost = 0 if activation.followed_plan(story) else costs.OFF_PLAN
        yield cost, single(_strike_as_planned, story, plan, die)
        return
    for striker in find_strikers(story, clues, bool(plan)):
        for kind_of_strike in (_attack, _focus, _special, _equal_roll_hits):
            yield from kind_of_strike(story, clues, striker, die)


def find_strikers(story: Story, clues: Clues, is_off_plan: bool = False) -> Iterator[Striker]:
    """Those who may be striking, each with what it costs that they are."""
    state, intent, changes = story.state, story.intent, clues.changes
    actors = choose_actor(story, clues)
    surcharge = cost_of_untidiness(story, clues) + costs.OFF_PLAN * is_off_plan
    for cost, mini in actors:
        cost += surcharge
        if not activation.has_begun(story):
            cost += costs.STRIKE_UNMOVED
        if mini.id in changes.gone:
            cost += costs.STRUCK_BEFORE_MOVING
        elif not intent.to and any(changes.arrivals.values()):
            cost += costs.STRUCK_DURING_A_MOVE
        is_located = bool(intent.to) or names.has_known_speed(story, mini)
        is_named = state.active or (intent.mini and not intent.to)
        castings = []
        for figure in [mini] if is_located else names.of_unknown_speed(story, mini.side):
            square = story.stands_on(figure)
            nearest = 0 if story.context.blind else story.position.range_to_enemy(figure.side, square)
            for name, chance in names.chances(story, figure):
                if name.id == mini.id if is_named else name.speed == mini.speed:
                    castings.append(Casting(figure, name, chance, nearest))
        yield Striker(cost, castings, is_located)


def cost_of_route(route: activation.Route | None) -> float:
    if route and not route.legal:
        return costs.ILLEGAL_MOVE
    return costs.DASH * route.dashes if route else 0


def take_aim(
    story: Story, striker: Striker, kind: StrikeKind, hits: bool
) -> tuple[float, Story, activation.Aim] | None:
    """The story with a guess of names that suits the striker, and its aim.

    For a hit the guess is the name that reaches furthest, so that whoever falls can be its target. Any further cost is
    for the steps that become Dashes, since an action must be kept back.
    """
    best = max(
        striker.castings, key=lambda each: (hits and each.name.attack, not each.name.acted, each.figure is each.name)
    )
    possible = [each.name for each in striker.castings] if striker.is_located else names.possible(story, best.figure)
    if not (named := names.call_up(story, best.figure, possible, called=best.name)):
        return None
    _, story, mini = named
    if not (aim := activation.find_aim(story, mini, kind)):
        return None
    paid = activation.route_taken(story, mini) if aim.route.commands else None
    return max(0, cost_of_route(aim.route) - cost_of_route(paid)), story, aim


def _attack(story: Story, clues: Clues, striker: Striker, die: Roll) -> Hypotheses:
    """A plain attack. It stands for Focus too wherever that makes no difference, since nothing could ever show it."""
    kind = story.intent.special or "attack"
    if kind not in ("attack", "focus"):
        return
    may_spend = kind == "attack" and story.state.specials[striker.castings[0].name.side]
    for hits in (False, True):
        if not (fitting := striker.such_that(partial(_has_outcome, die, kind == "focus", hits))):
            continue
        cost, first = fitting.cost, fitting.castings[0]
        if may_spend and first.nearest == 1:
            cost += _cost_of_no_knockdown(story, clues, first.figure)
        if may_spend and not story.intent.to and _needs_focus(die, first.name):
            cost += _cost_of_not(costs.FOCUS + clues.button_cost)
        yield cost, partial(_roll_to_hit, story, fitting, kind, die, hits)


def _focus(story: Story, clues: Clues, striker: Striker, die: Roll) -> Hypotheses:
    """The die is one short of a hit, and the player said Focus aloud."""
    helped = striker.such_that(lambda each: _needs_focus(die, each.name) and each.nearest <= each.name.attack)
    if helped and not story.intent.special and story.state.specials[helped.castings[0].name.side]:
        cost = helped.cost + costs.FOCUS + clues.button_cost
        cost += _cost_of_no_knockdown(story, clues, helped.castings[0].figure)
        yield cost, partial(_roll_to_hit, story, helped, "focus", die, True)


def _equal_roll_hits(story: Story, clues: Clues, striker: Striker, die: Roll) -> Hypotheses:
    """The die equals the mini's Attack, and the players take that for a hit."""
    equal = striker.such_that(lambda each: each.nearest <= each.name.attack == die.value)
    if equal and not story.intent.special:
        habit = costs.EQUAL_ROLL_HITS
        ruled = partial(_roll_to_hit, story.showing(habit), equal, "attack", Correct(allow=die), True)
        yield equal.cost + story.cost_of(habit) + clues.button_cost, ruled


def _special(story: Story, clues: Clues, striker: Striker, die: Roll) -> Hypotheses:
    """A Knockdown, or one of the scenario's own specials."""
    state, chosen = story.state, story.intent.special
    if not state.specials[striker.castings[0].name.side]:
        return
    for kind in [chosen] if chosen else activations.strike_kinds(state):
        if not (special := activations.special_of(state.scenario, kind)) or special.needs == 1:
            continue
        if not (near := striker.such_that(partial(_is_within, special.range if special.target == "enemy" else None))):
            continue
        works, cost = special.works(die.value), 0 if chosen else costs.SPECIAL + clues.button_cost
        for each in locate_each(near) if works else [near]:
            yield each.cost + cost, partial(_roll_special, story, clues, each, kind, die, works)


def locate_each(striker: Striker) -> Iterator[Striker]:
    """The striker once for each figure that it may be, for a strike whose effect shows which figure it was."""
    for figure in dict.fromkeys(each.figure for each in striker.castings):
        if located := striker.such_that(partial(_is_figure, figure)):
            yield replace(located, is_located=True)


def _roll_to_hit(story: Story, striker: Striker, kind: StrikeKind, die: Roll | Correct, hits: bool) -> Outcomes:
    """Plays an attack. A hit's target is left open if nobody has chosen among several, or names are in doubt."""
    if not (aimed := take_aim(story, striker, kind, hits)):
        return
    cost, story, aim = aimed
    target = activation.chosen_target(story, aim.targets)
    is_plain = len(aim.targets) == 1 and names.has_known_speed(story, target) and striker.is_located
    if hits and story.intent.target:
        story = names.bind(story, [target])
    declared = activation.declare(story, aim, target if is_plain or story.intent.target or not hits else None)
    if declared and (struck := declared.resolve(die)):
        yield cost, struck


def _roll_special(story: Story, clues: Clues, striker: Striker, kind: StrikeKind, die: Roll, works: bool) -> Outcomes:
    """Plays a special at each target. One that fails leaves no trace, so one story stands for them all."""
    if not (aimed := take_aim(story, striker, kind, hits=False)):
        return
    cost, story, aim = aimed
    targets = choose_target(story, clues, aim.targets)
    for target_cost, target in targets if works else [(0, targets[0][1])]:
        if (declared := activation.declare(story, aim, target)) and (struck := declared.resolve(die)):
            yield cost + target_cost, names.bind(struck, [target] if struck.state.minis[target.id].slain else [])


def _strike_as_planned(story: Story, plan: activation.AiPlan, die: Roll) -> Story | None:
    mini = story.state.minis[plan.mini]
    if not (declared := story.play(*plan.commands)):
        return None
    if not activation.followed_plan(story):  # the base has yet to be carried there
        declared = replace(declared, misplaced=(*story.misplaced, (mini.id, story.square_of(mini))))
    # The opponent has aimed at a name, and the player takes it for the figure that the screen marks.
    target = plan.strike and plan.strike.target
    return names.bind(declared, story.minis([target] if target else [])).resolve(die)


def _has_outcome(die: Roll, focus: bool, hits: bool, casting: Casting) -> bool:
    attack = casting.name.attack
    return casting.nearest <= attack and dice.hits(die.value, attack, focus) == hits


def _is_within(reach: int | None, casting: Casting) -> bool:
    return reach is None or casting.nearest <= reach


def _is_figure(figure: Mini, casting: Casting) -> bool:
    return casting.figure is figure


def _needs_focus(die: Roll, mini: Mini) -> bool:
    return die.value == mini.attack and dice.hits(die.value, mini.attack, focus=True)


def _cost_of_no_knockdown(story: Story, clues: Clues, figure: Mini) -> float:
    """What it costs that a figure attacks, if it could have tried to knock an enemy down."""
    square, enemies = story.stands_on(figure), story.state.on_board(other(figure.side))
    could = any(distance(square, enemy.square) == 1 and not enemy.down for enemy in enemies)
    return _cost_of_not(costs.SPECIAL + clues.button_cost) if could else 0


def _cost_of_not(cost: float) -> float:
    return -log1p(-exp(-cost))
