"""Prints the manifest for a card image: `python3 manifest.py CARD.img INIT_FORMAT`.

Raspberry Pi Imager 2 offers to set the Wi-Fi, the user and SSH only if a manifest says how the image takes them.
"""

import hashlib
import json
import sys
from datetime import date
from pathlib import Path

MODELS = {
    "Raspberry Pi 5": "pi5-64bit",
    "Raspberry Pi 4": "pi4-64bit",
    "Raspberry Pi 3": "pi3-64bit",
    "Raspberry Pi Zero 2 W": "pi3-64bit",
}
"""Each with Imager's tag for it. Imager cannot get past its first step unless the manifest lists some."""


def describe_image(image: Path, init_format: str) -> dict[str, object]:
    with image.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    size = image.stat().st_size
    system = {
        "name": "Skirmish companion",
        "description": "Raspberry Pi OS, with a table that starts when you switch it on",
        "icon": "",
        "url": image.resolve().as_uri(),
        "extract_size": size,
        "extract_sha256": digest,
        "image_download_size": size,
        "release_date": date.today().isoformat(),
        "init_format": init_format,
        "devices": sorted(set(MODELS.values())),
    }
    devices = [
        {"name": name, "description": "", "icon": "", "tags": [tag], "matching_type": "exclusive"}
        for name, tag in MODELS.items()
    ]
    return {"imager": {"devices": devices}, "os_list": [system]}


if __name__ == "__main__":
    print(json.dumps(describe_image(Path(sys.argv[1]), sys.argv[2]), indent=2))
