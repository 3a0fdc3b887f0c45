import os
import shutil

from companion.store.pictures import Pictures


def jpeg(size=100, fill=b"x"):
    return b"\xff\xd8" + fill * (size - 4) + b"\xff\xd9"


def on_disk(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_a_picture_comes_back_and_a_later_one_replaces_it(tmp_path):
    pictures = Pictures(tmp_path / "pictures", 250, reserve_bytes=0)
    for fill in (b"a", b"b", b"c"):
        assert pictures.put("m1", 7, jpeg(fill=fill))
    assert pictures.put("m1", 10, jpeg())
    assert pictures.get("m1", 7) == jpeg(fill=b"c")
    assert pictures.revisions("m1") == [7, 10]
    assert pictures.get("m1", 8) is None
    assert pictures.revisions("m2") == []


def test_the_oldest_match_loses_its_pictures_first_even_after_a_restart(tmp_path):
    pictures = Pictures(tmp_path, 450, reserve_bytes=0)
    for age, match in enumerate(("zz", "aa")):
        pictures.put(match, 1, jpeg())
        pictures.put(match, 2, jpeg())
        os.utime(tmp_path / match, (age, age))
    pictures = Pictures(tmp_path, 450, reserve_bytes=0)
    assert pictures.put("new", 1, jpeg())
    assert [pictures.revisions(match) for match in ("zz", "aa", "new")] == [[], [1, 2], [1]]


def test_a_match_that_fills_the_quota_alone_keeps_its_latest(tmp_path):
    pictures = Pictures(tmp_path, 350, reserve_bytes=0)
    for revision in range(8, 14):
        assert pictures.put("m1", revision, jpeg())
        assert on_disk(tmp_path) <= 350
    assert pictures.revisions("m1") == [11, 12, 13]


def test_a_quota_of_nothing_keeps_nothing(tmp_path):
    assert not Pictures(tmp_path / "pictures", 0).put("m1", 1, jpeg())
    assert not (tmp_path / "pictures").exists()


def test_a_disk_that_is_nearly_full_stops_new_pictures_says_so_and_deletes_none(tmp_path):
    Pictures(tmp_path, 150, reserve_bytes=0).put("old", 1, jpeg())
    pictures = Pictures(tmp_path, 150, reserve_bytes=shutil.disk_usage(tmp_path).total)
    assert not pictures.put("new", 1, jpeg()) and not pictures.put("old", 1, jpeg(fill=b"y"))
    assert pictures.get("old", 1) == jpeg()
    assert pictures.trouble == "New pictures are not being kept: the disk is nearly full."


def test_a_disk_that_refuses_is_logged_once_and_tried_again(tmp_path, caplog):
    (tmp_path / "pictures").write_text("in the way")
    pictures = Pictures(tmp_path / "pictures", 1000, reserve_bytes=0)
    assert [pictures.put("m1", revision, jpeg()) for revision in (1, 2)] == [False, False]
    assert pictures.revisions("m1") == []
    assert len(caplog.records) == 1
    (tmp_path / "pictures").unlink()
    assert pictures.put("m1", 3, jpeg())


def test_half_a_picture_is_no_picture(tmp_path):
    pictures = Pictures(tmp_path, 1000, reserve_bytes=0)
    pictures.put("m1", 1, jpeg())
    (tmp_path / "m1" / "1.jpg").write_bytes(jpeg()[:50])
    assert pictures.get("m1", 1) is None


def test_an_id_cannot_name_another_folder(tmp_path):
    (tmp_path / "1.jpg").write_bytes(jpeg())
    pictures = Pictures(tmp_path / "pictures", 1000, reserve_bytes=0)
    pictures.put("m1", 1, jpeg())
    assert pictures.get("..", 1) is None
    assert pictures.revisions("..") == []
    assert not pictures.put("..", 2, jpeg())
