"""Draws docs/wiring.svg from the default settings: `python -m tests.hardware.pi.wiring`."""

from companion.cli.settings import Settings
from companion.cli.settings.values import I2C_PINS
from hardware.doctor import header_names, header_position
from tests import PROJECT

PICTURE = PROJECT / "docs" / "wiring.svg"
WIDTH, HEIGHT, MIDDLE, TOP, PITCH = 860, 800, 430, 110, 32
OLED_POWER, OLED_GROUND, BUTTON_GROUNDS = 1, 9, (39, 34)
INK, FAINT, POWER, DATA, CLOCK, BUTTON, BUZZER = (
    "#222",
    "#767676",
    "#c62828",
    "#1565c0",
    "#9a6700",
    "#1b7a43",
    "#7b1fa2",
)


def place(position):
    """A pin's middle, and which way its wire leaves: odd pins go left and even ones right."""
    side = -1 if position % 2 else 1
    return MIDDLE + side * 17, TOP + (position - 1) // 2 * PITCH, side


def text(x, y, words, anchor="middle", colour=INK, size=14, weight="normal"):
    style = f'text-anchor="{anchor}" fill="{colour}" font-size="{size}" font-weight="{weight}"'
    return f'<text x="{x}" y="{y + size * 0.35:.0f}" {style}>{words}</text>'


def wire(path, colour=INK):
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2.5" stroke-linejoin="round"/>'


def dot(x, y, radius, fill):
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>'


def box(x, y, width, height, fill, stroke="none"):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="7" fill="{fill}" stroke="{stroke}"/>'


def header(colours):
    yield box(MIDDLE - 36, TOP - 19, 72, 19 * PITCH + 38, "#e8e8e8", "#bbb")
    for position, name in header_names().items():
        x, y, side = place(position)
        colour = colours.get(position)
        yield dot(x, y, 13, colour or "#fff")
        yield text(x, y, position, colour="#fff" if colour else FAINT, size=13, weight="bold" if colour else "normal")
        anchor, label = "end" if side < 0 else "start", name.replace("GPIO", "GPIO ")
        yield text(x + side * 28, y - 10 if colour else y, label, anchor, colour or FAINT, 12)


def oled(leads):
    yield box(40, TOP - 13, 215, 4 * PITCH + 26, "#1d3f73")
    yield box(54, TOP + 20, 140, 70, "#000")
    yield text(124, TOP + 55, "OLED", colour="#fff", size=22, weight="bold")
    yield text(124, TOP + 110, "128×64, I2C", colour="#fff", size=13)
    for position, (name, colour) in leads.items():
        x, y, _ = place(position)
        yield wire(f"M{x - 19} {y}H255", colour)
        yield text(247, y, name, "end", "#fff")


def part(position, name, colour):
    """A two-legged part, between its pin and the ground wire on its side."""
    x, y, side = place(position)
    yield wire(f"M{x + side * 19} {y}H{MIDDLE + side * 220}", colour)
    yield wire(f"M{MIDDLE + side * 220} {y}H{MIDDLE + side * 340}")
    yield dot(MIDDLE + side * 340, y, 4, INK)
    yield box(MIDDLE + side * 220 - 56, y - 13, 112, 26, colour)
    yield text(MIDDLE + side * 220, y, name, colour="#fff", weight="bold")


def ground(position, served):
    x, y, side = place(position)
    heights = [y, *(place(each)[1] for each in served if place(each)[2] == side)]
    yield wire(f"M{x + side * 19} {y}H{MIDDLE + side * 340}M{MIDDLE + side * 340} {min(heights)}V{max(heights)}")
    yield dot(MIDDLE + side * 340, y, 4, INK)


def drawing(settings):
    sda, scl = map(header_position, I2C_PINS)
    leads = {OLED_POWER: ("VCC", POWER), sda: ("SDA", DATA), scl: ("SCL", CLOCK), OLED_GROUND: ("GND", INK)}
    parts = {
        header_position(gpio): (f"Button {button}" if button.isdigit() else button, BUTTON)
        for button, gpio in settings.buttons.pins.items()
    }
    parts[header_position(settings.buzzer.pin)] = "+ Buzzer −", BUZZER
    colours = {position: colour for position, (_, colour) in (leads | parts).items()} | dict.fromkeys(
        BUTTON_GROUNDS, INK
    )
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="Arial, sans-serif">',
        "<title>Wiring, at the default settings</title>",
        box(0, 0, WIDTH, HEIGHT, "#fff"),
        text(MIDDLE, 30, "The Pi’s header, from above", size=20, weight="bold"),
        text(MIDDLE, 58, "SD card end at the top. Even pins are along the board’s edge."),
        *oled(leads),
        *(shape for position in BUTTON_GROUNDS for shape in ground(position, parts)),
        *(shape for position, (name, colour) in parts.items() for shape in part(position, name, colour)),
        *header(colours),
        text(MIDDLE, HEIGHT - 30, "Each button joins its pin to ground and needs no resistor. Nothing goes to 5V."),
        "</svg>",
    ]
    return "\n".join(shapes) + "\n"


if __name__ == "__main__":
    PICTURE.write_text(drawing(Settings()), "utf-8")
