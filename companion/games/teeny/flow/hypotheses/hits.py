"""What became of a hit: whom it landed on, and whether they saved."""

from functools import partial
from math import exp, log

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
from companion.tracking.beam import Explains, Hypothesis


def save(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """The die is the save of one of the enemies that the hit may have landed on."""
    state = story.state
    saving: list[tuple[float, Mini, list[Mini]]] = []
    for cost, enemy in _find_targets(story, clues):
        for speed, (chance, alike) in names.by_speed(story, enemy).items():
            if not _has_save(state, enemy, speed):
                continue
            if not enemy.down and dice.saves(die.value, _in_cover(state, enemy, speed), state.switches.six_saves):
                saving.append((cost - log(chance), enemy, alike))
            else:
                yield Hypothesis(
                    Explains.PRESS, cost - log(chance), partial(_roll_save, story, enemy, alike, die, chance)
                )
    if saving:
        cost = -log(sum(exp(-cost) for cost, _, _ in saving))
        yield single(Explains.PRESS, cost, partial(_save_any, story, saving, die))


def equal_roll_saves(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """The die equals the target's Speed, and the players take that for a save."""
    state, habit = story.state, costs.EQUAL_ROLL_SAVES
    if story.position.waiting == "target":
        targets = [(cost, enemy) for cost, enemy in _find_targets(story, clues) if enemy.speed == die.value]
    else:
        targets = [(0, state.target)] if state.target.speed == die.value else []
    for cost, enemy in targets[:1]:
        ruled = story.showing(habit)
        cost += story.cost_of(habit) + clues.button_cost
        yield Hypothesis(Explains.PRESS, cost, partial(_rule_a_save, ruled, enemy, die))


def slain_by_the_hit(story: Story, clues: Clues) -> Hypotheses:
    """An enemy has been lifted or laid down while a hit is open, with no save or with one that nobody pressed."""
    state, habit = story.state, costs.UNPRESSED_SAVE
    fallen = [*_find_lifted(story, clues), *clues.changes.felled]
    for cost, enemy in _find_targets(story, clues, is_shown=True):
        for speed, (chance, alike) in names.by_speed(story, enemy).items() if enemy.id in fallen else ():
            if _has_save(state, enemy, speed):
                slay = partial(_slay, story.showing(habit), enemy, alike, chance)
                yield Hypothesis(Explains.BOARD, cost - log(chance) + story.cost_of(habit), slay)
            else:
                yield Hypothesis(Explains.BOARD, cost - log(chance), partial(_slay, story, enemy, alike, chance))


def slain_by_an_unpressed_save(story: Story, clues: Clues) -> Hypotheses:
    """The mini whose save is awaited has been lifted or laid down."""
    if story.state.target.id in [*_find_lifted(story, clues), *clues.changes.felled]:
        habit = costs.UNPRESSED_SAVE
        yield single(Explains.BOARD, story.cost_of(habit), partial(story.showing(habit).resolve, UnknownRoll(False)))


def hit_left_unsettled(story: Story, clues: Clues) -> Hypotheses:
    """Play goes on from an open hit. It slew an enemy who has no save and is still there, or a save went unpressed."""
    state, has_saved = story.state, False
    for cost, enemy in _find_targets(story, clues):
        for speed, (chance, alike) in (
            names.by_speed(story, enemy).items() if enemy.id not in clues.changes.gone else ()
        ):
            if not _has_save(state, enemy, speed):
                yield Hypothesis(Explains.NOTHING, cost - log(chance), partial(_slay, story, enemy, alike, chance))
            elif speed == enemy.speed and not has_saved:
                has_saved, habit = True, costs.UNPRESSED_SAVE
                saved = partial(_save_unpressed, story.showing(habit), enemy)
                yield single(Explains.NOTHING, story.cost_of(habit) + costs.SAVED + clues.button_cost, saved)


def unpressed_strike(story: Story, clues: Clues) -> Hypotheses:
    """A mini has been lifted, laid down or shifted by a strike for which no die was pressed, or none is needed."""
    state, habit = story.state, costs.UNPRESSED_STRIKE
    if activation.has_struck(state):
        return
    for kind in activations.strike_kinds(state):
        if not (victims := _find_victims(story, clues, kind)):
            continue
        cost = 0 if kind == story.intent.special else clues.button_cost
        cost += story.cost_of(habit) if activation.needs_die(state, kind) else costs.SPECIAL
        shown = story.showing(habit) if activation.needs_die(state, kind) else story
        for striker in (each for anyone in find_strikers(story, clues) for each in locate_each(anyone)):
            for victim in victims:
                outcomes = partial(_strike_unpressed, shown, striker, kind, victim)
                yield Hypothesis(Explains.BOARD, cost + striker.cost, outcomes)


def _find_targets(story: Story, clues: Clues, is_shown: bool = False) -> list[tuple[float, Mini]]:
    """Whom the open hit may have landed on. If the board shows it, no button was needed to say so."""
    targets = activation.hit_targets(story)
    chosen = choose_target(story, replace(clues, button_cost=0) if is_shown else clues, targets)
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


def _in_cover(state: State, figure: Mini, speed: int) -> int:
    """What the figure's saves would have to beat, if it had that Speed."""
    return state.save_speed(figure) + speed - figure.speed


def _has_save(state: State, figure: Mini, speed: int) -> bool:
    return dice.saves(max(FACES), _in_cover(state, figure, speed), state.switches.six_saves)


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


def _roll_save(story: Story, enemy: Mini, alike: list[Mini], die: Roll, chance: float) -> Outcomes:
    if (landed := _land(story, enemy, alike)) and (rolled := landed.story.resolve(die)):
        yield landed.cost + log(chance), rolled


def _save_any(story: Story, saving: list[tuple[float, Mini, list[Mini]]], die: Roll) -> Story | None:
    """A save leaves no trace on its target, so one story stands for them all. It says little of who is who."""
    enemies = list(dict.fromkeys(enemy for _, enemy, _ in saving))
    as_guessed = [enemy for _, enemy, alike in saving if enemy in alike and enemy in activation.hit_targets(story)]
    if len(enemies) > 1 and as_guessed:
        named = activation.name_target(story, as_guessed[0])
    else:
        landed = _land(story, enemies[0], [mini for _, enemy, alike in saving if enemy is enemies[0] for mini in alike])
        named = landed and landed.story
    return named and named.resolve(die)


def _rule_a_save(story: Story, enemy: Mini, die: Roll) -> Outcomes:
    alike = [mini for mini in names.possible(story, enemy) if mini.speed == enemy.speed]
    landed = _land(story, enemy, alike) if story.position.waiting == "target" else Named(0.0, story, enemy)
    if landed and landed.story.position.waiting == "save" and (saved := landed.story.resolve(Correct(allow=die))):
        yield landed.cost, saved


def _slay(story: Story, enemy: Mini, alike: list[Mini], chance: float) -> Outcomes:
    if not (landed := _land(story, enemy, alike)):
        return
    is_saving = landed.story.position.waiting == "save"
    if slain := landed.story.resolve(UnknownRoll(False)) if is_saving else landed.story:
        yield landed.cost + log(chance), slain


def _save_unpressed(story: Story, enemy: Mini) -> Story | None:
    saved = activation.name_target(story, enemy)
    while saved and saved.position.waiting == "save":
        saved = saved.resolve(UnknownRoll(True))
    return saved


def _find_lifted(story: Story, clues: Clues) -> list[str]:
    """The minis that have gone from the board, but for those that an UNDO has only just brought back."""
    return [mini for mini in clues.changes.gone if (mini, None) not in story.misplaced]


def _find_victims(story: Story, clues: Clues, kind: StrikeKind) -> list[Mini]:
    """The minis whose change on the board that kind of strike could have caused. The rules say if it did."""
    special, side, changes = activations.special_of(story.state.scenario, kind), story.state.side, clues.changes
    lifted = _find_lifted(story, clues)
    if not special:
        fallen = lifted + changes.felled if costs.SLAIN_LEFT_LYING.name in story.habits else lifted
        return [mini for mini in story.minis(fallen) if mini.side != side and kind == "attack"]
    by_effect = {"down": changes.felled, "stand": changes.risen, "push": lifted + changes.felled}
    shown = story.minis(by_effect.get(special.effect, lifted))
    return [mini for mini in shown if (mini.side == side) == (special.target == "friend")]


def _strike_unpressed(story: Story, striker: Striker, kind: StrikeKind, victim: Mini) -> Outcomes:
    if not (aimed := take_aim(story, striker, kind, hits=True)):
        return
    cost, story, aim = aimed
    is_slain = kind == "attack" or getattr(activations.special_of(story.state.scenario, kind), "effect", "") == "slay"
    speeds = (
        [alike for _, alike in names.by_speed(story, victim).values()] if is_slain else [names.possible(story, victim)]
    )
    for alike in speeds if any(each.at == victim.at for each in aim.targets) else ():
        named = names.narrow(story, victim, alike) if victim.side != aim.mini.side else Named(0.0, story, victim)
        struck = named and activation.declare(named.story, aim, named.mini)
        if struck and struck.state.strike:
            struck = struck.resolve(UnknownRoll(True))
        if struck and struck.position.waiting == "save":
            struck = struck.resolve(UnknownRoll(False))
        if named and struck:
            yield cost + named.cost, struck
