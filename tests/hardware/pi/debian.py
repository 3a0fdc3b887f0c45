"""Unpacks Debian's arm64 packages into a folder, from this computer's own apt sources. It installs nothing here."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests import PROJECT

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def run(*command, cwd=PROJECT, stdout=subprocess.PIPE, **options):
    """Gives what the command printed, or stops with its complaint."""
    done = subprocess.run(list(map(str, command)), stdout=stdout, cwd=cwd, **options)
    if done.returncode:
        sys.exit(f"{Path(command[0]).name} ended with status {done.returncode}.")
    return done.stdout


def find_mirror():
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", text=True).split()
    return mirrors[0] if mirrors else sys.exit("apt knows no Debian mirror. Run apt-get update first.")


def unpack_packages(system, packages, folder):
    """Fetches the packages and all that they need, through an apt with a state of its own, and gives their root.

    None of their scripts is run, since that would have to be emulated.
    """
    root, apt = folder / "root", folder / "apt"
    if root.exists():
        return root
    for name in ("lists/partial", "archives/partial", "none"):
        (apt / name).mkdir(parents=True, exist_ok=True)
    (apt / "status").touch()
    (apt / "sources.list").write_text(f"deb [signed-by={KEYRING}] {find_mirror()} {system.name} main\n")
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Acquire::Languages": "none",
        "Dir::Cache": apt,
        "Dir::State": apt,
        "Dir::State::status": apt / "status",
        "Dir::Etc::SourceList": apt / "sources.list",
        "Dir::Etc::SourceParts": apt / "none",
    }
    apt_get = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt_get, "update", "--error-on=any")
    run(*apt_get, "install", "--download-only", "--no-install-recommends", *packages)
    for name in ("bin", "lib", "sbin"):
        (apt / "root/usr" / name).mkdir(parents=True, exist_ok=True)
        (apt / "root" / name).unlink(missing_ok=True)
        (apt / "root" / name).symlink_to(f"usr/{name}")
    for package in (apt / "archives").glob("*.deb"):
        run("tar", "-xC", apt / "root", "--keep-directory-symlink", input=run("dpkg-deb", "--fsys-tarfile", package))
    (apt / "root").rename(root)
    shutil.rmtree(apt)
    return root
