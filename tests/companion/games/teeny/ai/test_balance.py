import subprocess
import sys

import pytest
from msgspec import structs

from companion.games.teeny.ai import estimate
from companion.games.teeny.presets import PRESETS, matchup
from companion.games.teeny.rules.setup import Sides, Switches, Warband

MIXED = [(1, 6), (2, 5), (3, 4), (2, 3), (4, 2)]


def test_the_same_stats_in_any_order_are_exactly_even():
    balance = estimate(matchup(MIXED, MIXED[::-1]))
    assert (balance.chance, balance.margin, balance.fair) == (0.5, 0, True)


def test_five_of_attack_2_speed_2_are_called_out_on_either_side():
    for_a, for_b = estimate(matchup([(2, 2)] * 5, MIXED)), estimate(matchup(MIXED, [(2, 2)] * 5))
    assert for_a.chance == pytest.approx(1 - for_b.chance, abs=1e-5)
    assert for_a.chance > 0.7
    assert not for_a.fair
    assert for_b.words.startswith("Blue is favoured, and should win about ")


def test_a_walkover_is_not_called_certain():
    assert estimate(matchup([(1, 2)] * 8, [(5, 6)])).words == "Red is favoured, and should win nearly every match."


def test_a_house_rule_counts():
    plain = matchup([(2, 6)] * 5, MIXED)
    assert estimate(structs.replace(plain, switches=Switches(six_saves=True))).chance > estimate(plain).chance + 0.05


def test_there_is_no_estimate_while_stats_are_unknown():
    setup = matchup(MIXED, MIXED)
    assert estimate(structs.replace(setup, sides=Sides(setup.sides.A, Warband()))) is None


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_every_preset_is_fair(preset):
    assert estimate(preset.setup).fair


def test_listing_the_presets_does_not_load_numpy():
    script = "import sys, companion.games.teeny.presets; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
