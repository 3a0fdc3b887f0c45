import io
from pathlib import Path

import pytest
from PIL import Image

from calibration.decoding import make_portrait
from companion.engine.errors import Malformed


def photo(image, form="JPEG", **options):
    image.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def portrait(source):
    return Image.open(io.BytesIO(make_portrait(source, 160, 80, 32_000)))


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_photo_that_was_taken_sideways_is_upright_and_loses_its_metadata(form):
    image, exif = Image.new("RGB", (800, 600), "blue"), Image.Exif()
    image.paste("red", (0, 0, 400, 600))
    exif[0x0112] = 6  # its left edge is the top
    made = portrait(photo(image, form, exif=exif))
    assert (made.size, dict(made.getexif())) == ((160, 160), {})
    assert [made.getpixel(at)[0] > 200 for at in ((20, 20), (140, 20), (20, 140))] == [True, True, False]


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGBA", "I;16"])
def test_a_tiny_picture_of_any_kind_will_do_and_what_is_clear_is_white(mode):
    made = portrait(photo(Image.new(mode, (24, 40)), "PNG"))
    assert made.getpixel((80, 80)) == ((255, 255, 255) if "A" in mode else (0, 0, 0))


def test_an_iphones_photo_will_do():
    assert portrait(Path(__file__).with_name("sideways.heic")).size == (160, 160)


def test_a_photo_that_is_cut_off_is_said_to_be():
    with pytest.raises(Malformed, match="cut off"):
        portrait(photo(Image.effect_noise((160, 160), 50).convert("RGB"))[:2000])
