"""The activation in hand: whose it is, what it could strike from where it stands, and how it would close.

It asks the rules about everything, and so holds none of them. The solo opponent's plan stands in for a player's choice.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from companion.engine.squares import NEIGHBOURS, distance
from companion.games.teeny.flow.position import Position
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import (
    Act,
    Attack,
    Correct,
    Dash,
    End,
    Move,
    Place,
    Stand,
    StrikeCommand,
    Target,
    TeenyCommand,
)
from companion.games.teeny.rules.decide import legal_commands
from companion.games.teeny.rules.legality import enemies_in_range
from companion.games.teeny.rules.state import Mini, State

MAX_CACHED_ROUTES = 512


class Route(Struct, frozen=True, gc=False):
    """How a mini gets to a square."""

    commands: tuple[TeenyCommand, ...]
    legal: bool = True
    """If not, the players allowed it, and it is recorded as their correction."""

    @property
    def dashes(self) -> int:
        return sum(isinstance(command, Dash) for command in self.commands)


class Aim(Struct, frozen=True, gc=False):
    """A strike that one die would make."""

    mini: Mini
    kind: StrikeKind
    route: Route
    targets: tuple[Mini, ...]
    """The likeliest kill first."""


class AiPlan(NamedTuple):
    """What the solo opponent does, up to its next die or the end of its activation."""

    commands: tuple[TeenyCommand, ...]

    @property
    def mini(self) -> str:
        return str(getattr(self.commands[0], "mini", ""))

    @property
    def to(self) -> str | None:
        """Where its mini ends up, if it moves."""
        return next((step.to for step in reversed(self.commands) if isinstance(step, Place | Move | Dash)), None)

    @property
    def strike(self) -> StrikeCommand | None:
        last = self.commands[-1]
        return last if isinstance(last, StrikeCommand) else None


def is_opponents_go(state: State) -> bool:
    solo = state.setup.solo
    return bool(solo and state.side == solo.side and state.waiting in ("place", "activation", "target"))


def may_place_first(state: State) -> bool:
    """Whether there is a solo opponent, and nobody has placed."""
    return bool(state.setup.solo and state.waiting == "place" and not state.side)


def is_placing_first(story: Story) -> bool:
    """Whether NEXT has given the opponent the first placement."""
    solo, picked = story.state.setup.solo, story.intent.mini
    return bool(solo and picked and may_place_first(story.state) and story.state.minis[picked].side == solo.side)


def plan_key(state: State) -> int:
    return zlib.crc32(msgspec.json.encode(state))


def advised_plan(story: Story) -> AiPlan | None:
    """What the opponent has chosen for this position, if the rules allow it."""
    commands = story.context.plans.get(plan_key(story.state))
    return AiPlan(commands) if commands and story.position.after(commands) else None


def find_plan(story: Story) -> AiPlan | None:
    """The opponent's plan for its go. With none, its side is played like any other, so a slow search jams nothing."""
    return advised_plan(story) if is_opponents_go(story.state) or is_placing_first(story) else None


def followed_plan(story: Story) -> AiPlan | None:
    """The opponent's plan, if the board is as it would leave it."""
    plan = find_plan(story)
    if not plan or story.state.waiting != "activation":
        return plan
    mini = story.state.minis[plan.mini]
    carried_out = story.square_of(mini) == (plan.to or mini.at) and story.intent.mini in (None, mini.id)
    return plan if carried_out or story.context.blind else None


def selected(story: Story) -> Mini:
    """The mini that has moved or was chosen with NEXT, or else the first in warband order."""
    minis = story.position.may_act
    return next((mini for mini in minis if mini.id == story.intent.mini), minis[0])


def has_begun(story: Story) -> bool:
    return bool(story.intent.to or story.state.active)


def has_struck(state: State) -> bool:
    """Whether a strike is settled, and its mini has only Dashes and its `end` to come."""
    return state.waiting == "activation" and bool(state.active and state.active.struck)


def has_no_save(state: State, mini: Mini) -> bool:
    """Whether the hit that awaits its target would slay this mini outright."""
    position = Position.of(state)
    landed = position.after([allow(position, Target(mini.id))])
    return bool(landed and landed.state.minis[mini.id].slain)


def needs_die(state: State, kind: StrikeKind) -> bool:
    special = activations.special_of(state.scenario, kind)
    return not special or special.needs > 1


def allow(position: Position, command: Place | Act | Target) -> TeenyCommand:
    """The command itself if the rules allow it, and otherwise the players' correction that does."""
    return command if position.after([command]) else Correct(allow=command)


@lru_cache(MAX_CACHED_ROUTES)
def find_route(position: Position, mini: Mini, to: str, kind: StrikeKind | None) -> Route | None:
    """The shortest free path, keeping back the actions for a strike. None if not even the players could allow it."""
    way = () if to == mini.at else _find_paths(position, mini).get(to)
    if way is not None and position.after(steps := tuple(activations.walk(position.state, mini, way, kind))):
        return Route(steps)
    stand = (Stand(mini.id),) if mini.down and position.after([Stand(mini.id)]) else ()
    steps = (*stand, Correct(allow=Move(mini.id, to)))
    return Route(steps, legal=False) if position.after(steps) else None


def route_taken(story: Story, mini: Mini) -> Route | None:
    """The route of the mini's provisional move, if it makes no strike. It is empty if the mini has not moved."""
    return find_route(story.position, mini, story.stands_on(mini), None)


def find_aim(story: Story, mini: Mini, kind: StrikeKind) -> Aim | None:
    """The mini's strike of that kind from where it stands; None if it can make none."""
    return _find_aim(story.position, mini, story.stands_on(mini), kind, story.context.blind)


def chosen_aim(story: Story) -> Aim | None:
    return find_aim(story, selected(story), story.intent.special or "attack")


def chosen_target(story: Story, targets: Sequence[Mini]) -> Mini:
    return next((enemy for enemy in targets if enemy.id == story.intent.target), targets[0])


def hit_targets(story: Story) -> tuple[Mini, ...]:
    """The enemies that a hit with no target may have landed on, the likeliest kill first."""
    if plan := find_plan(story):
        return (story.state.minis[plan.mini],)
    return _rank_hit_targets(story.position, story.context.blind)


def declare(story: Story, aim: Aim, target: Mini | None) -> Story | None:
    """The story with the strike awaiting its die, or done if it needs none. An attack may leave its target open."""
    if not (there := story.play(*aim.route.commands)):
        return None
    open_attack = Attack(aim.mini.id, None, aim.kind == "focus")
    command = activations.strike_command(aim.mini, aim.kind, target) if target else open_attack
    return there.resolve(allow(there.position, command))


def name_target(story: Story, enemy: Mini) -> Story | None:
    return story.resolve(allow(story.position, Target(enemy.id)))


def close(story: Story) -> Story | None:
    """The selected mini makes its provisional move, if it has one, and its activation is over."""
    if (plan := followed_plan(story)) and not plan.strike:
        return story.play(*plan.commands)
    mini = selected(story)
    route = route_taken(story, mini)
    return story.play(*(route.commands if route else ()), End(mini.id))


def take_on_word(story: Story, plan: AiPlan) -> Story | None:
    """The opponent's plan is played because a player has pressed OK. Any base that it moves has yet to follow."""
    done = story.play(*plan.commands)
    return done.with_bases(story.board()) if done and not story.context.blind else done


def shown(story: Story) -> Story:
    """What the players are shown: the next activation, as soon as this one has struck or can do no more.

    The opponent's stays on show while it has yet to Dash.
    """
    if not (has_struck(story.state) or _is_spent(story)):
        return story
    plan = find_plan(story)
    if plan and (not followed_plan(story) or (plan.to and story.context.blind)):
        return story
    return close(story) or story


def _is_spent(story: Story) -> bool:
    """Whether the record's open activation has only its `end` to come."""
    active = story.state.active
    is_acting = active and not story.intent.to and story.position.waiting == "activation"
    return bool(active and is_acting and legal_commands(story.state) == [End(active.mini)])


@lru_cache(MAX_CACHED_ROUTES // 8)
def _find_paths(position: Position, mini: Mini) -> dict[str, tuple[str, ...]]:
    return activations.shortest_paths(position.state, mini)


@lru_cache(MAX_CACHED_ROUTES)
def _find_aim(position: Position, mini: Mini, to: str, kind: StrikeKind, on_trust: bool) -> Aim | None:
    route = find_route(position, mini, to, kind)
    if not route or not (there := position.after(route.commands)):
        return None
    state = there.state
    striker, special = state.minis[mini.id], activations.special_of(state.scenario, kind)
    ranked, reach = activations.rank_targets(state, striker, kind), special.range if special else striker.attack

    def may_strike(position: Position, target: Mini) -> bool:
        return bool(position.after([activations.strike_command(mini, kind, target)]))

    targets = [each for each in ranked if distance(to, each.square) <= reach]
    if special:
        targets = [each for each in targets if may_strike(there, each)]
    elif targets and not may_strike(there, targets[0]):  # an attack is legal at all who are in range, or at none
        return None
    if on_trust:  # with no camera the players judge range, so the rest are tried as if they stood beside the mini
        further, beside = [each for each in ranked if each not in targets], NEIGHBOURS[to][0]
        targets += [each for each in further if may_strike(Position.of(state.with_mini(each.id, at=beside)), each)]
    return Aim(mini, kind, route, tuple(targets)) if targets else None


@lru_cache(MAX_CACHED_ROUTES)
def _rank_hit_targets(position: Position, on_trust: bool) -> tuple[Mini, ...]:
    state = position.state
    everyone = activations.rank_enemies(state, state.actor)
    in_range = enemies_in_range(state, state.actor) or everyone  # with none, the players allowed the attack itself
    reached = [enemy for enemy in everyone if enemy in in_range]
    return (*reached, *(enemy for enemy in everyone if enemy not in reached and on_trust))
