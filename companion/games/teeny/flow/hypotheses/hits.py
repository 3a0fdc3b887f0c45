"""What became of a hit: whom it landed on, and whether they saved."""

from collections.abc import Iterator
from functools import partial
from math import exp, log

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.squares import distance
from companion.engine.values import FACES, Roll
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.hypotheses.clues import Clues, Hypotheses, Outcomes, choose_target, single
from companion.games.teeny.flow.hypotheses.strikes import Striker, find_strikers, locate_each, take_aim
from companion.games.teeny.flow.names import Named
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import Correct, UnknownRoll
from companion.games.teeny.rules.state import Mini, State


class Landing(Struct, frozen=True, gc=False):
    """The open hit has landed on a figure, which has one of the Speeds that it may have."""

    cost: float
    figure: Mini
    speed: int
    chance: float
    """That the figure has this Speed. It is part of the cost, until narrowing its names tells the exact price."""
    alike: list[Mini]
    """The minis that it may then be."""

    def saves(self, state: State, die: int = max(FACES)) -> bool:
        """Whether this die would save it; by default, whether any would."""
        in_cover = state.save_speed(self.figure) + self.speed - self.figure.speed
        return dice.saves(die, in_cover, state.switches.six_saves)


def save(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """The die is the save of one of the enemies that the hit may have landed on."""
    saved = []
    for landing in _find_landings(story, clues):
        if not landing.figure.down and landing.saves(story.state, die.value):
            saved.append(landing)
        elif landing.saves(story.state):
            yield landing.cost, partial(_roll_save, story, landing, die)
    if saved:
        yield -log(sum(exp(-each.cost) for each in saved)), single(_save_any, story, saved, die)


def equal_roll_saves(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """The die equals the target's Speed, and the players take that for a save."""
    habit = costs.EQUAL_ROLL_SAVES
    targets = _find_targets(story, clues) if story.position.waiting == "target" else [(0, story.state.target)]
    for cost, enemy in targets:
        if enemy.speed == die.value:
            cost += story.cost_of(habit) + clues.button_cost
            yield cost, partial(_rule_a_save, story.showing(habit), enemy, die)
            return


def slain_by_the_hit(story: Story, clues: Clues) -> Hypotheses:
    """An enemy has been lifted or laid down while a hit is open, with no save or with one that nobody pressed."""
    fallen, habit = _find_lifted(story, clues) + clues.changes.felled, costs.UNPRESSED_SAVE
    # The board shows the target, so no button was needed to name it.
    for landing in _find_landings(story, replace(clues, button_cost=0)):
        if landing.figure.id not in fallen:
            continue
        if landing.saves(story.state):
            yield landing.cost + story.cost_of(habit), partial(_slay, story.showing(habit), landing)
        else:
            yield landing.cost, partial(_slay, story, landing)


def slain_by_an_unpressed_save(story: Story, clues: Clues) -> Hypotheses:
    """The mini whose save is awaited has been lifted or laid down."""
    if story.state.target.id in _find_lifted(story, clues) + clues.changes.felled:
        habit = costs.UNPRESSED_SAVE
        yield story.cost_of(habit), single(story.showing(habit).resolve, UnknownRoll(False))


def hit_left_unsettled(story: Story, clues: Clues) -> Hypotheses:
    """Play goes on from an open hit. It slew an enemy who has no save and is still there, or a save went unpressed."""
    has_saved, habit = False, costs.UNPRESSED_SAVE
    for landing in _find_landings(story, clues):
        if landing.figure.id in clues.changes.gone:
            continue
        if not landing.saves(story.state):
            yield landing.cost, partial(_slay, story, landing)
        elif landing.speed == landing.figure.speed and not has_saved:
            has_saved = True
            cost = story.cost_of(habit) + costs.SAVED + clues.button_cost
            yield cost, single(_save_unpressed, story.showing(habit), landing.figure)


def unpressed_strike(story: Story, clues: Clues) -> Hypotheses:
    """A mini has been lifted, laid down or shifted by a strike for which no die was pressed, or none is needed."""
    state, habit, lifted = story.state, costs.UNPRESSED_STRIKE, _find_lifted(story, clues)
    if activation.has_struck(state) or not (lifted or clues.changes.felled or clues.changes.risen):
        return
    strikers: list[Striker] = []
    for kind in activations.strike_kinds(state):
        if kind == "focus" or not (victims := _find_victims(story, clues, kind, lifted)):  # Focus leaves no trace
            continue
        cost = 0 if kind == story.intent.special else clues.button_cost
        cost += story.cost_of(habit) if activation.needs_die(state, kind) else costs.SPECIAL
        shown = story.showing(habit) if activation.needs_die(state, kind) else story
        strikers = strikers or [each for anyone in find_strikers(story, clues) for each in locate_each(anyone)]
        for striker in strikers:
            for victim in victims:
                yield cost + striker.cost, partial(_strike_unpressed, shown, striker, kind, victim)


def _find_landings(story: Story, clues: Clues) -> Iterator[Landing]:
    for cost, enemy in _find_targets(story, clues):
        for speed, (chance, alike) in names.by_speed(story, enemy).items():
            yield Landing(cost - log(chance), enemy, speed, chance, alike)


def _find_targets(story: Story, clues: Clues) -> list[tuple[float, Mini]]:
    """Whom the open hit may have landed on."""
    targets = activation.hit_targets(story)
    chosen = choose_target(story, clues, targets)
    actor = story.state.actor
    if story.intent.target or names.has_known_speed(story, actor):
        return chosen
    further = (enemy for enemy in story.state.on_board(targets[0].side) if enemy not in targets)
    return chosen + [(chosen[-1][0] + costs.FURTHER_TARGET, enemy) for enemy in further if _find_reaching(story, enemy)]


def _find_reaching(story: Story, enemy: Mini) -> list[Mini]:
    """The figures that the striker may really be, and that have this enemy in range."""
    actor = story.state.actor
    figures = (each for each in names.of_unknown_speed(story, actor.side) if actor in names.possible(story, each))
    return [each for each in figures if distance(each.square, enemy.square) <= actor.attack]


def _reach(story: Story, enemy: Mini) -> Named | None:
    """The story in which the striker has this enemy in range."""
    actor = story.state.actor
    if names.has_known_speed(story, actor):
        away = distance(actor.square, enemy.square)
        return names.narrow(story, actor, [each for each in names.possible(story, actor) if each.attack >= away])
    if not (figures := _find_reaching(story, enemy)):
        return None
    figure = actor if actor in figures else figures[0]
    return names.narrow(story, figure, names.possible(story, figure), called=actor)


def _land(story: Story, enemy: Mini, alike: list[Mini]) -> Named | None:
    """The story in which the hit lands on a figure, which is one of those minis."""
    cost, actor = 0.0, story.state.actor
    if not story.context.blind and names.is_in_doubt(story, actor.side):
        if not (reaching := _reach(story, enemy)):
            return None
        cost, story, _ = reaching
    if not (named := names.narrow(story, enemy, alike)):
        return None
    landed = activation.name_target(named.story, named.mini)
    return Named(cost + named.cost, landed, named.mini) if landed else None


def _roll_save(story: Story, landing: Landing, die: Roll) -> Outcomes:
    if (landed := _land(story, landing.figure, landing.alike)) and (rolled := landed.story.resolve(die)):
        yield landed.cost + log(landing.chance), rolled


def _save_any(story: Story, saved: list[Landing], die: Roll) -> Story | None:
    """One story for all the enemies that the die would save, since a save leaves no trace on its target."""
    first, in_range = saved[0].figure, activation.hit_targets(story)
    as_guessed = [each.figure for each in saved if each.figure in each.alike and each.figure in in_range]
    if as_guessed and any(each.figure != first for each in saved):
        named = activation.name_target(story, as_guessed[0])
    else:
        landed = _land(story, first, [mini for each in saved if each.figure == first for mini in each.alike])
        named = landed and landed.story
    return named and named.resolve(die)


def _rule_a_save(story: Story, enemy: Mini, die: Roll) -> Outcomes:
    alike = [mini for mini in names.possible(story, enemy) if mini.speed == enemy.speed]
    landed = _land(story, enemy, alike) if story.position.waiting == "target" else Named(0.0, story, enemy)
    if landed and landed.story.position.waiting == "save" and (saved := landed.story.resolve(Correct(allow=die))):
        yield landed.cost, saved


def _slay(story: Story, landing: Landing) -> Outcomes:
    if not (landed := _land(story, landing.figure, landing.alike)):
        return
    is_saving = landed.story.position.waiting == "save"
    if slain := landed.story.resolve(UnknownRoll(False)) if is_saving else landed.story:
        yield landed.cost + log(landing.chance), slain


def _save_unpressed(story: Story, enemy: Mini) -> Story | None:
    saved = activation.name_target(story, enemy)
    while saved and saved.position.waiting == "save":
        saved = saved.resolve(UnknownRoll(True))
    return saved


def _find_lifted(story: Story, clues: Clues) -> list[str]:
    """The minis that have gone from the board, but for those that an UNDO has only just brought back."""
    return [mini for mini in clues.changes.gone if (mini, None) not in story.misplaced]


def _find_victims(story: Story, clues: Clues, kind: StrikeKind, lifted: list[str]) -> list[Mini]:
    """The minis whose change on the board that kind of strike could have caused. The rules say if it did."""
    special, side, changes = activations.special_of(story.state.scenario, kind), story.state.side, clues.changes
    if not special:
        fallen = lifted + changes.felled if costs.SLAIN_LEFT_LYING.name in story.habits else lifted
        return [mini for mini in story.minis(fallen) if mini.side != side]
    by_effect = {"down": changes.felled, "stand": changes.risen, "push": lifted + changes.felled}
    shown = story.minis(by_effect.get(special.effect, lifted))
    return [mini for mini in shown if (mini.side == side) == (special.target == "friend")]


def _strike_unpressed(story: Story, striker: Striker, kind: StrikeKind, victim: Mini) -> Outcomes:
    if not (aimed := take_aim(story, striker, kind, hits=True)):
        return
    cost, story, aim = aimed
    if all(each.at != victim.at for each in aim.targets):
        return
    special, groups = activations.special_of(story.state.scenario, kind), [names.possible(story, victim)]
    if not special or special.effect == "slay":  # who is left to act depends on the Speed of the slain
        groups = [alike for _, alike in names.by_speed(story, victim).values()]
    for alike in groups:
        named = names.narrow(story, victim, alike) if victim.side != aim.mini.side else Named(0.0, story, victim)
        struck = named and activation.declare(named.story, aim, named.mini)
        if struck and struck.state.strike:
            struck = struck.resolve(UnknownRoll(True))
        if struck and struck.position.waiting == "save":
            struck = struck.resolve(UnknownRoll(False))
        if named and struck:
            yield cost + named.cost, struck
