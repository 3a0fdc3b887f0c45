"""The page that lists everything the players keep between matches, and downloading one such item as a file."""

from io import BytesIO

from flask import Blueprint, Response, render_template, send_file
from pathvalidate import sanitize_filename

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
    return send_file(BytesIO(data), mimetype, as_attachment=True, download_name=file_name(name, extension))


def file_name(name: str, extension: str) -> str:
    """The name in any script, less the characters that some file system forbids."""
    return f"{sanitize_filename('_'.join(name.split())).lstrip('.') or 'list'}.{extension}"
