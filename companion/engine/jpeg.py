"""Takes out of a JPEG where, when and with what it was taken, without decoding it or changing a pixel."""

import re
import struct
from contextlib import suppress

_SEGMENT = re.compile(rb"\xff+([^\xff])(..)", re.DOTALL)
_START, _SCAN, _END, _EXIF = b"\xff\xd8", b"\xda", b"\xff\xd9", b"Exif\0\0"
_METADATA = {*range(0xE0, 0xF0), 0xFE}
"""The markers of application segments and comments."""
_NEEDED_TO_DRAW = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_ORIENTATION = 0x0112


def strip_metadata(jpeg: bytes) -> bytes:
    """Keeps only the picture, its colours and which way up it goes. What follows its end, such as a video, goes too."""
    if not jpeg.startswith(_START):
        return jpeg
    kept, at = [_START], len(_START)
    while (segment := _SEGMENT.match(jpeg, at)) and segment[1] != _SCAN:
        end = segment.start(2) + max(2, int.from_bytes(segment[2]))
        payload = jpeg[segment.end() : end]
        if segment[1][0] not in _METADATA or payload.startswith(_NEEDED_TO_DRAW):
            kept.append(jpeg[at:end])
        elif payload.startswith(_EXIF):
            kept.append(_orientation_segment(payload))
        at = end
    scans, end_marker, _ = jpeg[at:].partition(_END)
    return b"".join((*kept, scans, end_marker))


def _orientation_segment(payload: bytes) -> bytes:
    from PIL import Image  # few pictures need it, and the table's first screen should not wait for it

    given, kept = Image.Exif(), Image.Exif()
    with suppress(SyntaxError, ValueError, OSError, struct.error):
        given.load(payload)
        if (orientation := given.get(_ORIENTATION)) in range(2, 9):
            kept[_ORIENTATION] = orientation
            return b"\xff\xe1" + (len(data := kept.tobytes()) + 2).to_bytes(2) + data
    return b""
