"""The script that chooses between the hotspot and a known network, against stand-ins for nmcli and iw."""

import subprocess
import sys

import pytest

from tests import PROJECT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script needs bash 4")

HOTSPOT, HOME = "skirmish-hotspot", "Home: 5 GHz"
NMCLI = r"""#!/bin/bash
active=$(cat active)
call="$*"
case ${call#--escape no --get-values } in
"UUID,TYPE,AUTOCONNECT,NAME connection show") cat profiles ;;
"802-11-wireless.ssid connection show uuid 1") echo "Home: 5 GHz" ;;
"GENERAL.CONNECTION device show wlan0") echo "$active" ;;
"GENERAL.STATE device show wlan0") [[ $active ]] && echo "100 (connected)" || echo "30 (disconnected)" ;;
"SSID device wifi list ifname wlan0 --rescan yes") [[ $active != skirmish-hotspot ]] && cat in_reach ;;
"connection down id skirmish-hotspot") echo | tee active >>history ;;
"connection up id skirmish-hotspot") echo skirmish-hotspot | tee active >>history ;;
"--wait 30 connection up uuid 1") [[ $(cat password) == right ]] && echo "Home: 5 GHz" | tee active >>history ;;
*) echo "No stand-in for: $call" >&2 && exit 99 ;;
esac
"""
IW = '#!/bin/bash\n[[ $* == "dev wlan0 station dump" ]] && cat phones\n'
OTHER_PROFILES = f"2:802-11-wireless:yes:{HOTSPOT}\n3:802-3-ethernet:yes:Wired\n4:802-11-wireless:no:By hand\n"
USUAL = {
    "profiles": f"1:802-11-wireless:yes:{HOME}\n{OTHER_PROFILES}",
    "active": HOTSPOT,
    "in_reach": f"Next door\n{HOME}\n",
    "phones": "",
    "password": "right",
    "history": "",
}


@pytest.fixture
def choose(tmp_path):
    """Runs the script, and gives each network that the Pi went to, "" being none."""

    def run(**facts):
        for name, text in (USUAL | facts | {"nmcli": NMCLI, "iw": IW}).items():
            (tmp_path / name).write_text(text)
            (tmp_path / name).chmod(0o755)
        script, environment = PROJECT / "hardware/pi/choose-wifi.sh", {"PATH": f"{tmp_path}:/usr/bin:/bin"}
        done = subprocess.run([script], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return (tmp_path / "history").read_text().splitlines()

    return run


def test_an_unused_hotspot_gives_way_when_the_router_is_back(choose):
    assert choose() == ["", HOME]


def test_the_hotspot_is_never_taken_from_a_phone(choose):
    assert choose(phones="Station 02:00:00:00:00:01 (on wlan0)\n") == []


@pytest.mark.parametrize("facts", [{"in_reach": "Home\nHome: 5 GHz guests\n"}, {"password": "changed"}])
def test_the_hotspot_returns_when_no_known_network_can_be_joined(choose, facts):
    assert choose(**facts) == ["", HOTSPOT]


def test_a_pi_that_knows_no_network_keeps_its_hotspot_up(choose):
    assert choose(profiles=OTHER_PROFILES) == []


def test_a_working_network_is_left_alone(choose):
    assert choose(active=HOME) == []


def test_the_hotspot_starts_again_when_the_router_goes_a_second_time(choose):
    assert choose(active="", in_reach="") == [HOTSPOT]
