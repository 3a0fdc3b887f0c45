import pytest

from companion.engine.errors import Malformed
from companion.engine.text import Decoded, decode

NAMES = {
    "cp1250": ["Łucznik", "Książę Żołnierz", "Střelec", "Őrség Íjász"],
    "cp1251": ["Стража", "Лучник", "Воїн Лицар", "Орк"],
    "cp1252": ["Zoë", "Jäger Schütze", "Señor Niño", "Bjørn Åse", "Maître", "Orla’s guard", "The £5 man"],
    "cp1253": ["Λύκοι", "Νίκος", "Ελένη"],
    "cp1254": ["Kurtlar", "Yiğit", "I\u015f\u0131k"],
    "shift_jis": ["赤鬼組", "太郎", "花子"],
    "cp949": ["기사단", "궁수"],
}


def sheet_of(*names):
    return "Faction,Unit,Trait\n" + "".join(f"{names[0]},{name},Fleet\n" for name in names[1:])


@pytest.mark.parametrize(("code_page", "names"), NAMES.items())
def test_a_lists_names_tell_its_code_page(code_page, names):
    decoded = decode(sheet_of(*names).encode(code_page), "It")
    assert decoded.text == sheet_of(*names)
    assert decoded.code_page


def test_a_code_page_that_is_given_is_not_guessed_at():
    data = "unit\nŁucznik\n".encode("cp1250")
    assert decode(data, "It", "cp1250") == Decoded("unit\nŁucznik\n", "cp1250")
    assert decode(data, "It", "cp1252") == Decoded("unit\n£ucznik\n", "cp1252")
    with pytest.raises(Malformed, match=r"It is not Windows-1252 \(Western European\) text"):
        decode(b"\x81", "It", "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
@pytest.mark.parametrize("name", ["Pip", "Ł", "Стража", "李", "弓箭手守卫侍李王", "Zoë and   the, 12 others", "😀"])
def test_unicode_is_read_without_remark(encoding, name):
    text = f"Unit,Traits\r\n{name},Shields\r\n"
    assert decode(text.encode(encoding), "It") == Decoded(text, None)


@pytest.mark.parametrize("text", ["", "{}", "a = 1", "a\x7f", "Zoë\x7f", "plain words\n" * 50_000 + "Zoë"], ids=len)
def test_a_file_of_any_length_is_read_to_its_end(text):
    assert decode(text.encode(), "It") == Decoded(text, None)


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", b"\xff\xfea\0b", bytes(range(256))])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(Malformed, match="The list is not Unicode text"):
        decode(data, "The list")
