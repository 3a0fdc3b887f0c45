import pytest

from companion.engine.errors import Malformed
from companion.engine.recorded_inputs import read_presses, read_views
from companion.engine.signals import Press, View

CLEAN = [Press(1.5, "4"), Press(20.25, "OK")]


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "file"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    "text",
    [
        "seconds,button\n1.5,4\n20.25,OK\n",
        "\ufeffseconds,button\r\n1.5,4\r\n20.25,OK",
        "seconds;button\n1,5;4\n20,25;OK\n",
        "Seconds\tBUTTON\n1.5\t4\n20.25\tok\n",
        '"seconds","button"\n"1,5","4"\n"20,25","Ok"\n',
        "seconds, button\n\n1.5, 4\n,\n 20.25 , OK \n\n",
        "sep=;\nseconds;button\n1,5;4\nseconds;button\n20,25;OK\n",
        '"Club" night, 6" board\nseconds,button\n1.5,4\n# tea\n20.25,OK\n',
        "Club night\n\nnote,button,seconds\nlate,OK,20.25\n,4.0,1.5\n",
    ],
)
def test_presses_read_the_same_however_they_were_saved(tmp_path, text):
    assert read_presses(saved(tmp_path, text)) == CLEAN


def test_a_spreadsheets_unicode_text_reads_the_same(tmp_path):
    assert read_presses(saved(tmp_path, "seconds\tbutton\r\n1.5\t4\r\n20.25\tOK\r\n", "utf-16")) == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header with the columns seconds and button"),
        ("seconds,button\n1,4\n\n2,7\n", "line 4: '7' is not a button"),
        ("seconds,button\nsoon,4\n", "line 2: 'soon' is not a number of seconds"),
        ("seconds,button\n-1,4\n", "line 2: '-1' is not a number"),
        ("seconds,button\nnan,4\n", "line 2: 'nan' is not a number"),
        ("seconds,button\n1,5,4\n", "line 2, column C: it has no heading. Put quotes"),
    ],
)
def test_a_mistake_in_the_presses_is_named_with_its_line(tmp_path, text, cause):
    with pytest.raises(Malformed, match=cause):
        read_presses(saved(tmp_path, text))


def test_views_are_read_a_line_each_and_a_bad_one_is_named(tmp_path):
    assert read_views(saved(tmp_path, '\ufeff{"seconds": 1, "rows": null}\r\n\r\n')) == [View(1, None)]
    with pytest.raises(Malformed, match=r"line 2, is wrong at `rows`"):
        read_views(saved(tmp_path, '\n{"seconds": 1, "rows": ["......"]}'))
