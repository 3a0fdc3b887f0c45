import sys
from io import BytesIO
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from calibration.decoding import decode_upload, readable_formats
from calibration.photos import as_frame, load_photo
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


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_an_upload_that_was_taken_sideways_is_shrunk_and_turned_upright(kind, tmp_path):
    image, exif = Image.new("RGB", (2400, 1200), "blue"), Image.Exif()
    image.paste("red", (0, 0, 1200, 1200))
    exif[ExifTags.Base.Orientation] = 6
    image.save(tmp_path / "photo", kind, exif=exif)
    frame = as_frame(*decode_upload(tmp_path / "photo"))
    assert (frame.shape, frame[0, 0].argmax(), frame[-1, 0].argmax()) == ((1200, 600, 3), 2, 0)
