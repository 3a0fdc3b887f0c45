"""How the OLED and the phone name players, minis and the solo opponent's plan."""

from companion.engine.prompt import clipped
from companion.engine.squares import distance
from companion.engine.values import SIDES, Side, other
from companion.games.teeny.flow.activation import AiPlan
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.commands import Stand
from companion.games.teeny.rules.state import Mini, State

MAX_NAME_LETTERS = 6
"""Of a name that shares a row with other words."""
MAX_MINI_LETTERS = 10


def name_player(state: State, side: Side) -> str:
    """By name; or by colour, if the two names would be cut to the same letters."""
    names = {each: state.name(each)[:MAX_NAME_LETTERS].strip() for each in SIDES}
    return names[side] if names["A"] != names["B"] else state.setup.colour(side)[:MAX_NAME_LETTERS].capitalize()


def name_mini(mini: Mini) -> str:
    """`Grik` or `Red 2`. A long name keeps its last letter, which may be all that tells it from a namesake."""
    name = mini.name
    return name if len(name) <= MAX_MINI_LETTERS else f"{name[: MAX_MINI_LETTERS - 2]}…{name[-1]}"


def name_figure(story: Story, mini: Mini) -> str:
    """A figure on the board by its name, if the table is sure of that, and otherwise by its square."""
    if mini.id in story.context.nameless:
        return dict(story.misplaced).get(mini.id) or story.square_of(mini) or "a mini"
    return name_mini(mini)


def has_own_name(story: Story, mini: Mini) -> bool:
    """Whether the players named this figure, and so know it by that name."""
    setup = story.state.setup
    recruits = setup.warband(mini.side).minis
    given = recruits and recruits[setup.ids(mini.side).index(mini.id)].name
    return bool(given and given.strip()) and mini.id not in story.context.nameless


def describe_move(story: Story, plan: AiPlan, to: str) -> str:
    """`to d4`. With no camera it goes by its target, or else by the nearest enemy: `towards Ash`, `away from Ash`."""
    if not story.context.unseen:
        return f"to {to}"
    state, target = story.state, plan.strike and plan.strike.target
    mini = state.minis[plan.mini]
    enemies = [state.minis[target]] if target else state.on_board(other(mini.side))
    enemy = min(enemies, key=lambda enemy: distance(to, enemy.square))
    retreats = distance(to, enemy.square) > distance(mini.square, enemy.square)
    return f"{'away from' if retreats else 'towards'} {name_mini(enemy)}"


def describe_plan(story: Story, plan: AiPlan) -> str:
    """As in "Grik goes to d5 and attacks Ash."."""
    minis, unseen = story.state.minis, story.context.unseen

    def name(mini: str) -> str:
        is_sure = mini not in story.context.nameless
        return clipped(minis[mini].name) if is_sure else f"the mini on {minis[mini].at}"

    mini = minis[plan.mini]
    if story.state.waiting == "target":
        return f"the hit lands on {name(mini.id)}."
    if not mini.at:
        return f"{name(mini.id) if mini.attack else 'a mini'} goes {'anywhere' if unseen else f'on {plan.to}'}."
    deeds = ["stands up"] if isinstance(plan.commands[0], Stand) else []
    if plan.to:
        deeds.append(f"goes {describe_move(story, plan, plan.to)}")
    if strike := plan.strike:
        kind, whom = activations.kind_of(strike), f" {name(strike.target)}" if strike.target else ""
        verbs = {"attack": "attacks{}", "focus": "attacks{} with Focus", "knockdown": "tries to knock down{}"}
        home_made = f"uses {clipped(activations.strike_name(kind))} on{whom}"
        deeds.append(verbs[kind].format(whom) if kind in verbs else home_made)
    return f"{name(mini.id)} {' and '.join(deeds) or ('is done' if story.state.active else 'passes')}."
