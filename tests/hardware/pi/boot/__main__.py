"""Boots a card under qemu and tries it: `sudo .venv/bin/python -m tests.hardware.pi.boot`.

It builds a stand-in for Raspberry Pi OS, puts it through `./run image`, and runs the checks of checks.py on the result.
It needs Debian, Python 3.11, and the packages that docs/image.md lists. It is no test, as it takes many minutes.
If it is stopped, it carries on from where it was. To try a changed project, give --again.
"""

import argparse
import json
import sys
from pathlib import Path

from platformdirs import user_cache_path

from tests import PROJECT
from tests.hardware.pi.boot import checks
from tests.hardware.pi.boot.guest import write_device_tree
from tests.hardware.pi.boot.stock import ROOT_START_MB, build_stock, compile_options
from tests.hardware.pi.debian import run

POWER_CUTS = 20
IN_TURN = (checks.first_boot, checks.whole_match, checks.watchdog, checks.devices, checks.failed_upgrade)
CHECKS = {check.__name__: check for check in (*IN_TURN, checks.reinstall, checks.shut_down)}
CHECKS |= {f"power_cut_{number}": checks.power_cut for number in range(1, POWER_CUTS + 1)}
CHECKS["sound_database"] = checks.sound_database


def write_card(folder):
    """Copies the image as Imager would, makes sure that it holds no secret, and writes its bytecode."""
    draft, root = folder / "used.part", folder / "mounted"
    run("cp", "--sparse=always", folder / "card.img", draft)
    root.mkdir(exist_ok=True)
    mounted = f'mount -o loop,offset={ROOT_START_MB}M "$1" "$2" && cd "$2" && shift 2 && "$@"'
    inside = ["unshare", "--mount", "sh", "-c", mounted, "sh", draft, root]
    files = run(*inside, "find", "etc", "var/lib", "-type", "f", "-size", "+0", text=True).split()
    secrets = [path for path in files if f"/{checks.SERVICE}/" in path or path.endswith("machine-id")]
    assert secrets == [], f"The image holds {secrets}."
    run(*inside, sys.executable, *compile_options(root, "opt"))
    draft.rename(folder / "used.img")


def run_checks(folder, chosen):
    """Runs the chosen checks, or else those that have yet to pass."""
    notes = folder / "progress.json"
    progress = json.loads(notes.read_text()) if notes.exists() else {"passed": {}}
    card = checks.Card(folder, progress)
    try:
        for name in chosen or CHECKS:
            if chosen or name not in progress["passed"]:
                progress["passed"].pop(name, None)
                card.boot()
                progress["passed"][name] = CHECKS[name](card)
                notes.write_text(json.dumps(progress))
            print(f"{name}: {progress['passed'][name]}", flush=True)
    finally:
        card.switch_off()
        notes.write_text(json.dumps(progress))
    print(f"{len(progress['passed'])} of {len(CHECKS)} checks have passed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--only", action="append", choices=CHECKS, metavar="CHECK", help="run this one, as watchdog")
    parser.add_argument("--folder", type=Path, default=user_cache_path("skirmish-boot"), help="keeps every stage")
    parser.add_argument("--again", action="store_true", help="make the images afresh, and repeat every check")
    arguments = parser.parse_args()
    if sys.version_info[:2] != (3, 11):
        sys.exit("This needs Python 3.11, since it writes the bytecode for Bookworm's.")
    folder = arguments.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    if arguments.again:
        for name in ("stock.img", "card.img", "used.img", "progress.json"):
            (folder / name).unlink(missing_ok=True)
    if not (folder / "stock.img").exists():
        build_stock(folder)
    if not (folder / "card.img").exists():
        run(PROJECT / "run", "image", folder / "stock.img", folder / "card.img", stdout=None)
    if not (folder / "used.img").exists():
        write_card(folder)
    write_device_tree(folder / "board.dtb")
    run_checks(folder, arguments.only)


if __name__ == "__main__":
    main()
