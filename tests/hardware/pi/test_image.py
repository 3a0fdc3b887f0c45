"""What can be said of `./run image` without root or an emulator. tests/hardware/pi/boot runs the whole of it."""

import hashlib
import json
import subprocess
import sys

import pytest

from companion.cli.settings import load_settings
from tests import PROJECT
from tests.hardware.pi.scratch import ScratchPi
from tests.hardware.pi.test_install import DATA, SETTINGS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer needs GNU tools")


@pytest.mark.slow
def test_an_image_holds_no_secret_and_a_card_makes_its_own_once(tmp_path):
    pi = ScratchPi(tmp_path)
    fresh = pi.disk()
    pi.install("--image")
    assert not (pi.root / SETTINGS).exists() and list((pi.root / DATA).iterdir()) == []
    assert pi.get("running") is None
    assert "systemctl enable --quiet skirmish-first-boot.service" in pi.get("calls")

    pi.install("--first-boot")
    password = load_settings(pi.root / SETTINGS).hotspot.password
    pi.install("--first-boot")
    assert len(password) == 10 and load_settings(pi.root / SETTINGS).hotspot.password == password

    pi.install("--uninstall", "--purge")
    assert pi.disk() == fresh


def test_the_manifest_lets_imager_find_check_and_customise_the_image(tmp_path):
    image = tmp_path / "my card.img"
    image.write_bytes(b"a card")
    command = [sys.executable, "-I", PROJECT / "hardware/pi/manifest.py", image.name, "cloudinit-rpi"]
    manifest = json.loads(subprocess.check_output(command, cwd=tmp_path))
    (system,) = manifest["os_list"]
    assert system["url"] == f"{tmp_path.as_uri()}/my%20card.img"
    assert (system["extract_size"], system["extract_sha256"]) == (6, hashlib.sha256(b"a card").hexdigest())
    assert system["init_format"] == "cloudinit-rpi"
    assert {tag for device in manifest["imager"]["devices"] for tag in device["tags"]} == set(system["devices"])


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "usage: ./run image"),
        (("missing.img",), "There is no file 'missing.img'."),
        (("stock.img", "card.xz"), "must end in .img"),
        (("stock.img", "./stock.img"), "would replace the stock one"),
    ],
)
def test_a_mistaken_request_is_refused_and_nothing_is_written(tmp_path, arguments, complaint):
    stock = tmp_path / "stock.img"
    stock.write_text("stock")
    done = subprocess.run([PROJECT / "run", "image", *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and complaint in done.stderr
    assert list(tmp_path.iterdir()) == [stock] and stock.read_text() == "stock"
