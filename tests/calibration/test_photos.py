import sys
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from calibration.decoding import readable_formats
from calibration.photos import load_photo
from companion.engine.errors import Malformed

HEIC = Path(__file__).with_name("sideways.heic")


def encoded(kind):
    Image.new("RGB", (200, 150), "tan").save(file := BytesIO(), kind)
    return file.getvalue()


@pytest.fixture
def no_heic_decoder(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    readable_formats.cache_clear()
    yield
    readable_formats.cache_clear()


def test_without_the_heic_decoder_other_photos_load_and_a_heic_is_told_what_to_install(no_heic_decoder):
    assert {load_photo(encoded(kind)).frame.shape for kind in ("JPEG", "PNG", "WEBP")} == {(150, 200, 3)}
    with pytest.raises(Malformed, match="HEIC, install pillow-heif"):
        load_photo(HEIC)


@pytest.mark.parametrize("kind", ["GIF", "TIFF", "BMP"])
def test_pillows_other_decoders_are_never_used(kind):
    with pytest.raises(Malformed, match="not a JPEG, PNG, WebP or HEIC"):
        load_photo(encoded(kind))
