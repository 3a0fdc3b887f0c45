"""The Pi's configuration: one commented TOML file, of which `settings.toml` here shows the defaults."""

import os
import re
from argparse import ArgumentParser
from pathlib import Path

from msgspec.structs import replace

from companion.cli.settings.parsing import parse_settings
from companion.cli.settings.values import APPLICATION, PATH_PATTERN, Settings
from companion.engine.errors import Refused

__all__ = [
    "INSTALLED",
    "Settings",
    "add_settings_argument",
    "load_settings",
    "read_without_passwords",
    "resolve_source",
]

INSTALLED = Path("/etc", APPLICATION, "settings.toml")

_STRING = "|".join((r'""".*?"{3,5}', r"'''.*?'{3,5}", r'"(?:\\.|[^"\\\n])*"', r"'[^'\n]*'"))
_SETTING = re.compile(rf"""(?P<key>password|source)["']?\s*=\s*(?P<value>{_STRING})""", re.IGNORECASE | re.DOTALL)
_STREAM = re.compile(r"""["'\s]*(\w+://)(?:[^/?]*@)?([^/?#@"']*)[^@]*""")
_IN_A_COMMENT = re.compile(r"""://(?:\S*@)?([^\s/?#"']*)[^\s"']*""")


def add_settings_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--settings", metavar="FILE", type=Path, help=f"the settings ({INSTALLED}, if it is there)")


def load_settings(path: Path | None = None) -> Settings:
    """Reads a settings file. With no path it reads the installed Pi's, or gives the defaults if there is none."""
    if path is None and not INSTALLED.exists():
        return Settings()
    path = path or INSTALLED
    if path == INSTALLED and not os.access(path, os.R_OK) and path.exists():
        raise Refused(f"{path} holds passwords, so only the table and root may read it. Run this with sudo.")
    settings = parse_settings(path)
    data, camera = settings.data, settings.camera
    if data.folder:
        data = replace(data, folder=_resolve_path(data.folder, path.parent))
    return replace(settings, data=data, camera=replace(camera, source=resolve_source(camera.source, path.parent)))


def resolve_source(source: str, folder: Path) -> str:
    """Makes a camera's source absolute if it is a path, since lgpio may change the working directory."""
    return _resolve_path(source, folder) if re.fullmatch(PATH_PATTERN, source) else source


def _resolve_path(path: str, folder: Path) -> str:
    return str(folder.absolute() / os.path.expanduser(path))  # noqa: PTH111 (Path's raises on ~nobody)


def read_without_passwords(path: Path | None) -> str:
    """A settings file as a backup holds it, with its comments and its layout. It is empty if there is no file.

    Of a stream's address it keeps only the host, since any other part may hold a password. It reads the text and not
    the parsed settings, since an old password is often left in a comment.
    """
    settings = path.read_text("utf-8") if path and path.exists() else ""
    stripped = _SETTING.sub(lambda found: found[0].removesuffix(found["value"]) + _strip(*found.groups()), settings)
    return _IN_A_COMMENT.sub(r"://\1", stripped)


def _strip(key: str, value: str) -> str:
    if key.lower() == "password":
        return '""'
    if "://" not in value:
        return value
    stream = _STREAM.fullmatch(value)
    return f'"{stream[1]}{stream[2]}"' if stream else '"auto"'
