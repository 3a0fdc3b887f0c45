"""A scenario read back in sentences, for the editor and the table."""

from companion.games.teeny.rules.scenario import Effect, Scenario, Special

_DEEDS: dict[Effect, str] = {
    "push": "push {} one square away",
    "down": "knock down {}",
    "stand": "stand up {}",
    "swap": "change squares with {}",
    "slay": "slay {}",
}


EFFECT_LABELS: dict[Effect, str] = {
    "push": "Push it away",
    "down": "Knock it down",
    "stand": "Stand it up",
    "swap": "Swap squares with it",
    "slay": "Slay it",
}


def special_sentence(special: Special) -> str:
    """As in "Shove: on a 3+, push an adjacent enemy one square away, or knock it down if it has nowhere to go." """
    if special.range == 1:
        whom = f"an adjacent {special.target}"
    else:
        whom = f"{'an' if special.target == 'enemy' else 'a'} {special.target} within {special.range} squares"
    die = "with no die" if special.needs == 1 else "on a 6" if special.needs == 6 else f"on a {special.needs}+"
    rider = {"push": ", or knock it down if it has nowhere to go", "slay": ", with no save"}.get(special.effect, "")
    deed = _DEEDS[special.effect].format(whom + "," * (special.effect == "push" and special.range > 1))
    return f"{special.name}: {die}, {deed}{rider}."


def scenario_sentences(scenario: Scenario) -> list[str]:
    """Every way in which it differs from the plain game, a sentence to each."""
    sentences = []
    if scenario.zones and (scenario.zones.A or scenario.zones.B):
        sentences.append("A side with a zone deploys inside it.")
    if scenario.blocked:
        sentences.append(f"Nobody may enter {_listed(scenario.blocked, 'or')}, but attacks pass over.")
    if scenario.cover:
        sentences.append(f"Cover adds 1 to each save on {_listed(scenario.cover, 'and')}.")
    if scenario.objectives:
        sentences.append(f"As each turn ends, a mini standing on {_listed(scenario.objectives, 'or')} scores a point.")
    if scenario.turns:
        decider = "more points wins, and then more minis" if scenario.objectives else "more minis wins"
        sentences.append(f"After turn {scenario.turns}, {decider}.")
    elif scenario.objectives:
        sentences.append("With no turn limit, points decide nothing.")
    return [*sentences, *map(special_sentence, scenario.specials)]


def points(count: int) -> str:
    return f"{count} point{'s' * (count != 1)}"


def _listed(squares: tuple[str, ...], conjunction: str) -> str:
    *others, last = sorted(squares)
    return f"{', '.join(others)} {conjunction} {last}" if others else last
