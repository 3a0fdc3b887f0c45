"""The page that lists everything the players keep between matches, and downloading one such item as a file."""

import re
from urllib.parse import quote

from flask import Blueprint, Response, render_template
from werkzeug.utils import secure_filename

from web.shell import Link, add_link, get_shell


def blueprint() -> Blueprint:
    shelf = Blueprint("shelf", __name__)
    label, blurb = "Army lists, warbands and scenarios", "All that you make and keep between matches."
    add_link(shelf, Link(label, "shelf.index", "more", blurb, order=30, players_only=True))

    @shelf.get("/lists")
    def index() -> str:
        return render_template("shelf.html")

    return shelf


def add_shelf(blueprint: Blueprint, template: str) -> None:
    """Includes a template as a section of the page. It gets its items from a template global of its own."""
    blueprint.record_once(lambda setup: get_shell(setup.app).shelves.append(template))


def attachment(data: bytes, name: str, extension: str, mimetype: str) -> Response:
    """A file to download, called after a name that a player gave."""
    response, stem = Response(data, mimetype=mimetype), file_stem(name)
    names = {"filename": f"{secure_filename(stem) or 'list'}.{extension}"}
    if not stem.isascii():  # RFC 6266: browsers take this name, and older clients the plain one
        names["filename*"] = f"UTF-8''{quote(stem, safe='')}.{extension}"
    response.headers.set("Content-Disposition", "attachment", **names)
    return response


def file_stem(name: str) -> str:
    """The name in any script, less the characters that some file system forbids."""
    return "_".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "", name).strip(" .").split()) or "list"
