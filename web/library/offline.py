"""A review or a battle report as one HTML file that needs no server, made of the live page's own parts."""

import hashlib
import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from importlib.resources import files

from jinja2 import Environment, PackageLoader

from companion.engine.revisions import digest
from companion.report.battle_report import BattleReport
from companion.report.document import Report
from web.library.viewer import STYLESHEETS, data_url, viewer_data

TEMPLATES = Environment(loader=PackageLoader("web"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
"""The page's templates, for rendering where there is no Flask app."""
TEMPLATES.globals |= {"data_url": data_url, "digest": digest}
_IMPORTED_PATH = re.compile(r'(?<= from ")\.\.?/[^"]+(?=";)')


def offline_page(
    report: Report, jpegs: Mapping[int, bytes], throw: Callable[[float], bytes | None] = lambda read_at: None
) -> str:
    """The review as one page. `jpegs` are the pictures by revision, and `throw` gives a die's by when it was read."""
    viewer, diagram = "library/viewer.js", f"library/diagrams/{diagram_for(report.match.game.name)}.js"
    script = f'import {{ Viewer }} from "{viewer}"; import {{ Diagram }} from "{diagram}"; new Viewer(Diagram);'
    import_map = json.dumps({"imports": _modules(viewer, diagram)})
    style = "\n".join(map(_static, ("app.css", *STYLESHEETS)))
    policy = (
        f"default-src 'none'; script-src data: {_hash(import_map)} {_hash(script)}; style-src {_hash(style)};"
        " img-src data:; base-uri 'none'; form-action 'none'"
    )
    sources = {revision: data_url("image/jpeg", jpeg) for revision, jpeg in jpegs.items()}
    return TEMPLATES.get_template("library/offline.html").render(
        report=report,
        data=viewer_data(
            report, sources, lambda read_at: data_url("image/jpeg", jpeg) if (jpeg := throw(read_at)) else None
        ),
        policy=policy,
        style=style,
        import_map=import_map,
        script=script,
        icon=data_url("image/svg+xml", _static("icons/icon.svg").encode()),
    )


def battle_report_page(told: BattleReport) -> str:
    """The battle report as one page, with no script and no style outside its article, so a blog can take it whole."""
    return TEMPLATES.get_template("library/report_file.html").render(told=told, style=_static("library/report.css"))


def diagram_for(game: str) -> str:
    """Names the script in `library/diagrams` that draws a game's states."""
    return game if (files("web") / "static" / "library" / "diagrams" / f"{game}.js").is_file() else "blank"


def _modules(*entries: str) -> dict[str, str]:
    """These modules and all that they import, by name. A data URL has no folder, so each import is given its name."""
    found: dict[str, str] = {}
    wanted = list(entries)

    def named(path: re.Match[str]) -> str:
        wanted.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), path[0])))
        return wanted[-1]

    while wanted:
        if (name := wanted.pop()) not in found:
            found[name] = data_url("text/javascript", _IMPORTED_PATH.sub(named, _static(name)).encode())
    return found


def _static(name: str) -> str:
    return files("web").joinpath(f"static/{name}").read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
