"""Writes an STL file of each printed part, the right way up for printing, and the drilling template."""

import argparse
from pathlib import Path

from manifold3d import Manifold
from trimesh import Trimesh

from hardware.case import bought, console, stand
from hardware.case.template import write_template

UPSIDE_DOWN = (180, 0, 0)


def build_parts() -> dict[str, Manifold]:
    """Each part by its file's name, lying on the printer's bed."""
    parts = {
        "console-base": console.base(bought.MODEL_B),
        "console-base-zero": console.base(bought.ZERO),
        "console-lid": console.lid().rotate(UPSIDE_DOWN),
        "foot": stand.foot(),
        "post": stand.post(),
        "camera-arm": stand.camera_arm().rotate(UPSIDE_DOWN),
        "phone-arm": stand.phone_arm().rotate(UPSIDE_DOWN),
        "tray": stand.tray(),
    }
    return {name: part.translate([-low for low in part.bounding_box()[:3]]) for name, part in parts.items()}


def write_files(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in build_parts().items():
        mesh = part.simplify(0.001).to_mesh()  # an STL's rounding would fold a sliver up, and leave a hole
        Trimesh(mesh.vert_properties, mesh.tri_verts).export(folder / f"{name}.stl")
    write_template(folder / "drilling-template.pdf")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run case", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("dist/case"), help="dist/case, unless you say")
    folder = parser.parse_args().folder
    try:
        write_files(folder)
    except OSError as error:
        parser.exit(1, f"The files cannot be written to {folder}: {error.strerror}.\n")
    print(f"The parts and the drilling template are in {folder.absolute()}.")
