"""Army lists and battlefields as files."""

import json
import re

import pytest
from msgspec.structs import replace

from companion.engine.errors import Malformed, TooLarge
from companion.games.narrative.lists import read_list
from companion.games.narrative.lists.catalogue import CATALOGUE, ready_trait
from companion.games.narrative.lists.formats import Army, Battlefield, Fighter, as_list, written
from companion.games.narrative.lists.ready import READY
from companion.games.narrative.lists.spreadsheet import AmbiguousRepeats, to_csv
from companion.games.narrative.rules.traits import Effect, Trait
from tests import SAMPLES

SHEET = """\
Unit,Trait,Kind,On,By,Only,Text
All,Drilled,Strength,attack,+1,melee,
Zoë,Café song,Heroic Boon,,,,"Loud, and flat"
Zoë,Limp,Weakness,moves,-1,,
Pip,,,,,,
"""
BAND = Army(
    "band",
    (
        Fighter(
            "Zoë", (Trait("Café song", "boon", text="Loud, and flat"), Trait("Limp", "weakness", Effect("moves", -1)))
        ),
        Fighter("Pip"),
    ),
    (Trait("Drilled", "strength", Effect("attack", 1, "melee")),),
)


def read(data, name="band.csv", repeats=None):
    return read_list(data.encode() if isinstance(data, str) else data, name, repeats).contents


def separated(by):
    return SHEET.replace(",", by).replace(f"Loud{by}", "Loud,")


@pytest.mark.parametrize(
    "saved",
    [
        SHEET,
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace("\n", "\r"),
        separated(";").encode("cp1252"),
        separated("\t").encode("utf-16"),
        "sep=;\n" + separated(";"),
        "My band,,,\nUnit\n\n" + SHEET + ",,,,,,\n\n",
        SHEET.replace(",", ", ").replace("Loud,  ", "Loud, "),
        SHEET.replace("Zoë,Limp", ",Limp").replace("All,", ","),
        SHEET.replace("+1", "1.0").replace("-1", "−1").replace("Weakness", "WEAKNESS"),
        SHEET.replace("Pip,,,,,,", "Unit,Trait,Kind,On,By,Only,Text\nPip,-,n/a"),
        SHEET.replace("Zoë,Limp", "Zoe\u0308,Limp") + "Total,,,,0\n",
        "".join(f",{line},\n" for line in SHEET.splitlines()),
    ],
    ids=[
        "plain", "windows", "old mac", "continental", "unicode text", "sep line", "title and blanks", "spaces",
        "merged cells", "spelling", "second header", "accent and total", "margins",
    ],
)  # fmt: skip
def test_a_spreadsheet_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == BAND


def test_ready_traits_need_only_their_names_and_a_count_makes_several_units():
    file = read_list(b"Army,Unit,Qty,Traits,Points\nOwls,Scout,2,short bow; Fleet,10\n", "x.csv")
    traits = (ready_trait("Short bow"), ready_trait("Fleet"))
    assert (file.contents, file.passed_over) == (
        Army("Owls", (Fighter("Scout 1", traits), Fighter("Scout 2", traits))),
        ["Points"],
    )


def test_rows_that_repeat_a_unit_and_its_trait_are_ambiguous_until_the_player_says_which():
    sheet, shields = "Unit,Traits\n" + "Spearman,Shields\n" * 3, ready_trait("Shields")
    with pytest.raises(AmbiguousRepeats, match=r"Row 3 gives Spearman .* 3 units, or one unit with Shields 3 times"):
        read(sheet)
    assert read(sheet, repeats="units").units == (Fighter("Spearman", (shields,)),) * 3
    assert read(sheet, repeats="traits").units == (Fighter("Spearman", (shields,) * 3),)


def test_units_of_several_rows_each_are_told_apart_where_a_trait_comes_again():
    sheet = "Unit,Trait,Kind\n" + "Scout,Fleet,\nScout,Shy,flaw\n" * 2
    with pytest.raises(AmbiguousRepeats, match="2 units"):
        read(sheet)
    assert [len(unit.traits) for unit in read(sheet, repeats="units").units] == [2, 2]


@pytest.mark.parametrize(("name", "code_page"), [("Łucznik", "cp1250"), ("Стража", "cp1251")])
def test_a_list_in_a_code_page_offers_the_words_that_depend_on_it_for_checking(name, code_page):
    army = Army("Owls", (Fighter(name, CATALOGUE[34:38]), Fighter("Pip")))
    file = read_list(to_csv(army).decode("utf-8-sig").encode(code_page), "x.csv", encoding=code_page)
    assert (file.contents, file.code_page, file.non_ascii_words) == (army, code_page, [name])


def test_a_json_file_with_a_comment_on_top_is_not_taken_for_a_spreadsheet():
    with pytest.raises(Malformed, match=r"not JSON.* line 1"):
        read('// My owls\n{"name": "Owls", "units": []}', "owls.json")


def test_a_number_may_be_typed_in_full_width_characters():
    army = read("unit,trait,kind,on,by\nPip,Limp,weakness,moves,\uff0d\uff11\n")
    assert army.units[0].traits[0].effect.by == -1


def test_an_imported_weakness_that_helps_is_warned_of():
    file = read_list(b"unit,trait,kind,on,by\nPip,Rash,weakness,attack,2\nPip,Limp,weakness,moves,-1\n", "x.csv")
    assert file.warnings == ["Rash helps its holder, yet counts as a disadvantage."]


@pytest.mark.parametrize(
    "sheet",
    ["unit,about\n" + ",x\n" * 6000, "unit,count,trait,kind,text\nPip,50\n" + f",,Sad,flaw,{'x' * 2000}\n" * 40],
    ids=["rows", "a count of long traits"],
)
def test_a_small_file_that_would_make_a_huge_list_is_refused(sheet):
    with pytest.raises(TooLarge):
        read(sheet)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("Weakness", "Weekness", r"Row 4, column C \(Kind\): 'Weekness' is not known. Did you mean 'Weakness'"),
        ("moves", "speed", r"Row 4, column D \(On\)"),
        ("+1", "1.5", r"Row 2, column E \(By\): '1.5' is not a whole number"),
        ("+1", "", r"Row 2, column E \(By\): say by how much"),
        ("attack", "grit", r"Row 2, column F \(Only\)"),
        ("Limp", "", r"Row 4, column B \(Trait\): the trait needs a name"),
        ("Weakness", "", r"Row 4, column C \(Kind\): a trait of your own needs a kind"),
        ("Pip,", "Pip,Fleat", r"Row 5, column B \(Trait\).*Did you mean 'Fleet'"),
        (",On,", ",Of,", "Row 2, column “on”, which is missing"),
        (",Only,", ",Type,", "Row 1, column F: there is a “kind” column already"),
        ('"Loud, and flat"', "Loud, and flat", "Row 3, column H: it has no heading"),
        ('flat"', "flat", "Row 3.*quote"),
        ("Pip", "P" * 101, r"Row 5, column A \(Unit\): it is longer than 100"),
        ("Unit", "Who", "needs a column called unit or area"),
    ],
)
def test_a_mistake_is_named_by_row_and_column(right, wrong, message):
    with pytest.raises(Malformed, match=message):
        read(SHEET.replace(right, wrong))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"PK\x03\x04\x14\x00", "choose CSV"),
        (b"unit,trait\n", "no rows"),
        (b'{"name": "x", "units": [}', "line 1, column 25"),
        (b'{"format": 4, "name": "x"}', "newer release"),
        (b'{"format": 1, "game": "narrative"}', "record of a match"),
        (b'{"name": "x", "units": [{"name": "y", "traits": ["Wings"]}]}', "'Wings', which is not a ready trait"),
        (b'{"name": "x", "units": [{"name": "y", "traits": [{"name": "z", "kind": "perk"}]}]}', r"units\[0\].traits"),
        (b"area,squares\nyard,a1\ngate,a1\n", r"Row 3, column B \(squares\): The square a1 is painted twice"),
    ],
)
def test_a_file_that_is_no_list_says_why(data, message):
    with pytest.raises(Malformed, match=message):
        read(data)


def test_json_may_leave_out_its_kind_and_name_ready_traits():
    typed = json.dumps({"Name": "Owls", "Units": [{"name": "Hoot", "Traits": ["fleet"]}]}).encode("utf-16")
    assert read(typed) == Army("Owls", (Fighter("Hoot", (ready_trait("Fleet"),)),))


AWKWARD = Army(
    "=1+1",
    (Fighter("@home", CATALOGUE[:30] + CATALOGUE[:1]), Fighter("@home", CATALOGUE[30:]), Fighter("李"), Fighter("李")),
    (Trait("-x", "flaw", text='Two\nlines; "quoted"'),),
)


@pytest.mark.parametrize("saved", [*READY.values(), AWKWARD], ids=lambda saved: saved.name)
@pytest.mark.parametrize("write", [written, to_csv])
def test_a_shared_file_comes_back_the_same(saved, write):
    loses_its_map = write is to_csv and isinstance(saved, Battlefield)  # a spreadsheet has no place for one
    assert read(write(saved)) == (replace(saved, picture=b"") if loses_its_map else saved)


def test_a_players_words_are_never_a_formula():
    assert to_csv(AWKWARD).decode("utf-8-sig").splitlines()[1].startswith("'=1+1,All,'-x,")


def test_the_ready_factions_are_a_fair_match_for_each_other():
    armies = [each for each in READY.values() if isinstance(each, Army)]
    assert [(len(army.units), army.owes) for army in armies] == [(4, 3)] * 4


@pytest.mark.parametrize("ending", ["json", "csv"])
def test_the_samples_open_whole(ending):
    army, field = (read((SAMPLES / f"narrative-{kind}-1.{ending}").read_bytes()) for kind in ("army", "battlefield"))
    assert (army.name, army.owes, [unit.name for unit in army.units]) == (
        "Tin Company", 3, ["Mother Cog", "Tin Major", "Nutcracker", "Cuckoo"]
    )  # fmt: skip
    assert army.units[1].traits[0] == Trait("War cry", "ability", Effect("lend", 1, crunch="attack"))
    assert (field.name, field.is_large, field.areas[0].squares) == ("Foundry town", True, ("a1", "b1"))
    assert field.areas[2].traits == (Trait("Fumes", "special-weakness", Effect("injury"), resist=True),)


def test_the_references_examples_are_lists():
    reference = (SAMPLES.parents[1] / "docs" / "narrative-reference.md").read_text(encoding="utf-8")
    typed, sheet = map(read, re.findall(r"```(?:json|csv)\n(.*?)```", reference, re.DOTALL)[1:])
    assert [trait.name for trait in typed.units[0].traits] == ["Short bow", "Day-blind"]
    assert (sheet.name, sheet.traits, [len(unit.traits) for unit in sheet.units]) == ("Owls", typed.traits, [3, 0])


@pytest.mark.parametrize("word", ["Everyone", "All", "*", "Total", "None", "N/A", "-", "'Everyone", "'Twas"])
def test_words_that_mean_something_in_a_spreadsheet_come_back_as_they_were_written(word):
    trait = {"name": word, "kind": "flaw", "text": word}
    army = {"name": word, "text": word, "units": [{"name": word}, {"name": "Pip", "traits": [trait]}]}
    field = {"name": word, "areas": [{"id": "Weir"}, {"id": word, "region": word}]}
    for saved in map(as_list, (army, field)):
        assert read_list(to_csv(saved), "").contents == saved
