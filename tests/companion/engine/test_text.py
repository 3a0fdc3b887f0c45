import pytest

from companion.engine.errors import Malformed
from companion.engine.text import Decoded, decode

NAMES = {
    "Windows-1250": ["Łucznik", "Książę Żołnierz", "Střelec", "Őrség Íjász"],
    "Windows-1251": ["Стража", "Лучник", "Воїн Лицар", "Орк"],
    "Windows-1252": ["Zoë", "Jäger Schütze", "Señor Niño", "Bjørn Åse", "Maître", "Orla’s guard", "Capitão"],
}
SHEETS = [
    "unit\n{}\n",
    "Unit,Traits\r\n{},Shields\r\n",
    "faction,unit,trait,kind,on,by,text\r\n,{},Oathbound,boon,,,It has promised to see the others home.\r\n",
]


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize(("code_page", "name"), [(page, name) for page, names in NAMES.items() for name in names])
def test_one_name_among_english_words_tells_the_code_page(sheet, code_page, name):
    decoded = decode(sheet.format(name).encode(code_page), "It")
    assert (decoded.text, decoded.read_as.split()[0]) == (sheet.format(name), code_page)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
@pytest.mark.parametrize("name", ["Pip", "Ł", "Стража", "李", "弓箭手守卫侍李王", "Zoë and   the, 12 others", "😀"])
def test_unicode_is_read_without_remark(encoding, name):
    text = SHEETS[1].format(name)
    assert decode(text.encode(encoding), "It") == Decoded(text, None)


@pytest.mark.parametrize("text", ["", "{}", "a = 1", "plain words\n" * 50_000 + "Zoë"], ids=len)
def test_a_file_of_any_length_is_read_to_its_end(text):
    assert decode(text.encode(), "It") == Decoded(text, None)


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", b"\xff\xfea\0b", bytes(range(256))])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(Malformed, match="The list is not Unicode text"):
        decode(data, "The list")
