"""The factions, battlefields and battles that come with the companion."""

from importlib.resources import files

from msgspec import Struct

from companion.games.narrative.lists.catalogue import ready_trait
from companion.games.narrative.lists.formats import Army, Battlefield, Fighter, List, ListedArea
from companion.games.narrative.rules.traits import Trait


def _traits(*traits: str | Trait) -> tuple[Trait, ...]:
    found = tuple(ready_trait(trait) if isinstance(trait, str) else trait for trait in traits)
    assert all(found), traits
    return tuple(filter(None, found))


def _unit(name: str, *traits: str | Trait) -> Fighter:
    return Fighter(name, _traits(*traits))


def _area(name: str, at: tuple[int, int], text: str, *traits: str | Trait, region: str | None = None) -> ListedArea:
    return ListedArea(name, _traits(*traits), text, region, at=at)


def _map(name: str) -> bytes:
    """Each is the SVG beside it, drawn 800 pixels wide and saved at quality 55 to keep a phone's first visit light."""
    return (files(__package__) / "maps" / f"{name}.jpg").read_bytes()


# Each faction owes 3, so any two of them start with the same tokens.
LAMPLIGHTERS = Army(
    "Lamp Guild",
    text="The night watch of a town that stopped paying them years ago.",
    traits=_traits("Shields"),
    units=(
        _unit("Captain Orla", "Swordmaster", Trait("Last lamp", "boon", text="No light has gone out on her watch.")),
        _unit("Wick", "Short bow", "Show-off"),
        _unit("Doc Tallow", "Field dressing", "Clumsy"),
        _unit("Old Snuff", "Heavy armour", "Old wound"),
    ),
)
DROWNED = Army(
    "Drowned Crew",
    text="A ship's crew, forty years late, still looking for the harbour.",
    traits=_traits("Numb"),
    units=(
        _unit("The Bosun", "Call back", Trait("The bell", "flaw", text="He still stops to count a ringing bell.")),
        _unit("Anchor", "Cleaver", "Hulking", "Slow-witted"),
        _unit("Little Eel", "Fleet", "Brittle"),
        _unit("Widow Brine", "Wither", Trait("Tide", "boon", text="The sea owes her a favour."), "Afraid of fire"),
    ),
)
MAGPIES = Army(
    "Magpie Gang",
    text="Rooftop thieves who would rather be elsewhere, with your things.",
    traits=_traits("Short bow", "Brittle"),
    units=(
        _unit("Sixpence", "Lucky coin", "Cutpurse", "Greedy"),
        _unit("Jackdaw", "Dead eye", "Unarmoured"),
        _unit("Tinsel", "Smoke", "Fleet"),
        _unit("Rook", "Flurry", "Show-off"),
    ),
)
CLOCKWORKS = Army(
    "Tin Company",
    text="A toymaker and what she built once the toys stopped selling.",
    traits=_traits("Parry"),
    units=(
        _unit("Mother Cog", "Splint", "Learned", Trait("Proud", "flaw", text="She cannot leave a scratch unmended.")),
        _unit("Tin Major", "War cry", Trait("Wound tight", "boon", text="One more turn of the key.")),
        _unit("Nutcracker", "Barge", "Restless"),
        _unit("Cuckoo", "Long gun", "Short-sighted", "Brittle", "Homesick"),
    ),
)

FERRY = Battlefield(
    "The ferry crossing",
    terrain="A slow brown river, a flat boat on a chain, and a shed on either bank.",
    atmosphere="Dusk, drizzle, and the water rising.",
    picture=_map("ferry"),
    areas=(
        _area("Toll house", (12, 68), "Barrels and a barred window.", "Cover"),
        _area("Ferry", (50, 27), "Room for few, and it tilts.", "Narrow way"),
        _area("Shallows", (50, 80), "Knee deep, and pulling.", "Strong current"),
        _area("Far bank", (88, 66), "A shrine among the willows.", "Holy ground"),
    ),
)
ABBEY = Battlefield(
    "The sunken abbey",
    terrain="Roofless stone, half swallowed by the marsh.",
    atmosphere="Fog to the waist, and a bell that nobody rings.",
    picture=_map("abbey"),
    areas=(
        _area("Gatehouse", (11, 50), "The stair still stands.", "High ground"),
        _area("Cloister", (49, 25), "Clear water in a cracked font.", "Healing spring"),
        _area("Crypt", (52, 80), "The lids are not all on.", "Call back", "Whispers"),
        _area("Orchard", (88, 54), "Dead trees in black mud.", "Cover", "Bad footing"),
    ),
)
FOUNDRY = Battlefield(
    "Foundry town",
    terrain="Steep streets above, and the works below.",
    atmosphere="Soot falls like snow. The furnaces have not been let out in a century.",
    picture=_map("foundry"),
    areas=(
        _area("Market", (14, 78), "Stalls left in a hurry.", "Scavenge", region="Upper town"),
        _area("Rooftops", (14, 17), "Slates and a long view.", "High ground", "Exposed", region="Upper town"),
        _area("Furnace", (63, 18), "Too hot to breathe.", "Fumes", region="The works"),
        _area("Slag heaps", (63, 87), "Warm, loose and sharp.", "Cover", "Bad footing", region="The works"),
        _area("Canal", (92, 52), "Barges under low arches.", "Gloom", region="The works"),
    ),
)

READY: dict[str, List] = {
    "lamplighters": LAMPLIGHTERS,
    "drowned": DROWNED,
    "magpies": MAGPIES,
    "clockworks": CLOCKWORKS,
    "ferry": FERRY,
    "abbey": ABBEY,
    "foundry": FOUNDRY,
}
"""By the key that stands for each in the page's addresses."""


class Cause(Struct, frozen=True):
    """An army, what it fights for, and the catch."""

    army: Army
    objective: str
    complication: str


class ReadyBattle(Struct, frozen=True):
    name: str
    field: Battlefield
    A: Cause
    B: Cause


BATTLES = (
    ReadyBattle(
        "Last ferry",
        FERRY,
        Cause(
            LAMPLIGHTERS,
            "Hold the Ferry: have more units standing on it than the Magpies when turn 4 ends.",
            "Captain Orla must be one of them. Nobody else can work the chain.",
        ),
        Cause(
            MAGPIES,
            "Lift the strongbox from the Toll house with an attempt, and have it on the Ferry when turn 4 ends.",
            "It takes both arms, so whoever carries it cannot attack.",
        ),
    ),
    ReadyBattle(
        "Abbey bell",
        ABBEY,
        Cause(
            LAMPLIGHTERS,
            "Silence the bell: cut its rope in the Cloister, with two successful attempts, by the end of turn 5.",
            "The rope burns the hand. No unit can make both cuts.",
        ),
        Cause(
            DROWNED,
            "Find your own graves: have two of the crew standing in the Crypt when turn 5 ends.",
            "They cannot rest by lamplight, so none of the Guild may be standing there.",
        ),
    ),
    ReadyBattle(
        "Soot and tin",
        FOUNDRY,
        Cause(
            MAGPIES,
            "Fish the master key out of the Furnace with an attempt, and get it to the Rooftops by the end of turn 6.",
            "It is red hot. Each unit that picks it up takes an Injury.",
        ),
        Cause(
            CLOCKWORKS,
            "Clear the town of thieves: have three Magpies maimed or dead by the end of turn 6.",
            "Mother Cog must still be standing, or nobody is left to wind the others.",
        ),
    ),
)
