"""How the OLED and the phone name players, minis and the solo opponent's plan."""

from companion.games.teeny.flow.activation import AiPlan
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.commands import Stand
from companion.games.teeny.rules.state import Mini, State
from companion.games.values import SIDES, Side, other
from companion.squares import distance

MAX_NAME_LETTERS = 6
"""Of a name that shares a row with other words."""


def name_player(state: State, side: Side) -> str:
    """By name; or by colour, if the two names would be cut to the same letters."""
    names = {each: state.name(each)[:MAX_NAME_LETTERS].strip() for each in SIDES}
    return names[side] if names["A"] != names["B"] else state.setup.colour(side)[:MAX_NAME_LETTERS].capitalize()


def name_mini(story: Story, mini: Mini) -> str:
    """`e6`; with no camera the recorded square is only a stand-in, so its place in the warband is given: `#2`."""
    if story.context.unseen:
        return f"#{story.state.setup.ids(mini.side).index(mini.id) + 1}"
    return story.square_of(mini) or mini.stats


def label_mini(story: Story, mini: Mini) -> str:
    """`e6 A2 S4`, or `#2 A2 S4`."""
    return f"{name_mini(story, mini)} {mini.stats}"


def describe_move(story: Story, mini: Mini, to: str) -> str:
    """`to d4`; with no camera, by the enemy that it ends nearest to: `towards #2`, or `away from #2`."""
    if not story.context.unseen:
        return f"to {to}"
    enemy = min(story.state.on_board(other(mini.side)), key=lambda enemy: distance(to, enemy.square))
    retreats = distance(to, enemy.square) > distance(mini.square, enemy.square)
    return f"{'away from' if retreats else 'towards'} {name_mini(story, enemy)}"


def describe_plan(story: Story, plan: AiPlan) -> str:
    """As in "d4 goes to d5 and attacks c4."."""
    minis, unseen = story.state.minis, story.context.unseen

    def name(mini: str) -> str | None:
        return label_mini(story, minis[mini]) if unseen else minis[mini].at

    mini = minis[plan.mini]
    if story.state.waiting == "target":
        return f"the hit lands on {name(mini.id)}."
    if not mini.at:
        return f"{mini.stats if mini.attack else 'a mini'} goes {'anywhere' if unseen else f'on {plan.to}'}."
    deeds = ["stands up"] * isinstance(plan.commands[0], Stand)
    if plan.to:
        deeds.append(f"goes {describe_move(story, mini, plan.to)}")
    if strike := plan.strike:
        verb = {"attack": "attacks{}", "focus": "attacks{} with Focus", "knockdown": "tries to knock down{}"}
        deeds.append(verb[activations.kind_of(strike)].format(f" {name(strike.target)}" if strike.target else ""))
    return f"{name(mini.id)} {' and '.join(deeds) or 'passes'}."
