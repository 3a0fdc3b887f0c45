"""What the table says, and how it sounds, when the record has gone from one story to another."""

from typing import Literal, get_args

from companion.engine.screen import Cue
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.state import Notice, Refusal
from companion.games.teeny.flow.story import Story, diff
from companion.games.teeny.rules.commands import Attack, Correct, Knockdown, OutOfTurn, Place, UseSpecial
from companion.games.teeny.rules.state import State

Objection = Literal["too-far", "out-of-turn", "off-plan"]
REFUSALS = get_args(Refusal)
MAX_RECENT_COMMANDS = 6
"""A die that is further back than this is no longer on the players' minds, so its new meaning is not worth a word."""


def find_notice(earlier: Story, story: Story) -> Notice | None:
    """What the change amounts to, if it is worth a word."""
    undos, commands = diff(earlier.commands, story.commands)
    withdrawn, minis = earlier.commands[len(earlier.commands) - undos :], story.state.minis
    match undos, commands[-1:]:
        case 0, [Correct(mini=str(one), swap=str(another))] if minis[one].side != minis[another].side:
            return "changed-places"
        case 0, [Correct(allow=Place(mini, to))] if to not in story.state.scenario.zone(minis[mini].side):
            return "outside-zone"
    for habit, notice in _RULINGS.items():
        if habit in story.habits and habit not in earlier.habits:
            return notice
    if not (undos and commands):
        return None
    for command in (each for each in commands[-MAX_RECENT_COMMANDS:] if each not in withdrawn):
        if isinstance(command, Attack) and command.focus:
            return "was-focus"
        if isinstance(command, Knockdown) and minis[command.target].down:
            return "was-knockdown"
        if isinstance(command, UseSpecial):
            return "was-special"
    if story.state.turn > earlier.state.turn:
        return "was-roll-off"
    if _count_slain(story) > _count_slain(earlier):
        return "was-slain"
    # A die that only changes its meaning moves nobody, and a name that was never said needs no taking back.
    position, shown = story.context.root.after(story.commands[: -len(commands)]), _squares(earlier.state)
    for command in commands:
        if not position or _squares(position.state) == shown:
            return None
        position = position.after([command])
    return None if _squares(story.state) == shown else "changed-mind"


def find_objection(story: Story) -> Objection | None:
    """What is wrong with the provisional move. It stands all the same, unless it is put back."""
    if not story.intent.to or story.state.waiting != "activation":
        return None
    mini = activation.selected(story)
    route = activation.find_route(story.position, mini, story.intent.to, None)
    if route and not route.legal:
        return "too-far"
    if story.commands[-1:] == (OutOfTurn(mini.id),):
        return "out-of-turn"
    return "off-plan" if activation.find_plan(story) and not activation.followed_plan(story) else None


def choose_cue(earlier: Story, story: Story, notice: Notice | None) -> Cue | None:
    state = story.state
    if notice in (*REFUSALS, "outside-zone") or (story.intent.to != earlier.intent.to and find_objection(story)):
        return "refused"
    if (story.commands, story.intent) == (earlier.commands, earlier.intent):
        return None
    if state.winner:
        return None if earlier.state.winner else "won"
    if state.waiting == "target":
        enemy = activation.chosen_target(story, activation.hit_targets(story))
        has_no_save = names.has_known_speed(story, enemy) and activation.has_no_save(state, enemy)
        return "no-save" if has_no_save else "taken"
    if len(story.misplaced) > len(earlier.misplaced) and earlier.state.waiting == "activation":
        return "no-save"
    return "taken" if activation.shown(story).state.side == activation.shown(earlier).state.side else "turn"


_RULINGS: dict[str, Notice] = {costs.EQUAL_ROLL_HITS.name: "equal-hit", costs.EQUAL_ROLL_SAVES.name: "equal-save"}
"""The rule is said once, when the players are first found to have played it otherwise."""


def _count_slain(story: Story) -> int:
    return sum(mini.slain for mini in story.state.minis.values())


def _squares(state: State) -> set[tuple[str | None, bool]]:
    return {(mini.at, mini.down) for mini in state.minis.values()}
