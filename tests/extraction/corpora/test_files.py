import gzip
import io
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.corpora import unpacking
from extraction.corpora.files import read_text
from extraction.errors import UserError
from tests.support.forms import read, save, tarred, workbook, zipped
from tests.support.fuzzing import damaged, damages, reads_or_refuses

SMALL = {"a.txt": b"One text.", "a.key": b"one", "b.txt": b"Another."}


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../a.txt", "d/../../a.txt", "/a.txt", "..\\a.txt", "C:\\a.txt"])
def test_an_archive_that_escapes_its_folder_is_refused(tmp_path, pack, name):
    with pytest.raises(UserError, match="leads outside the archive"):
        read(save(tmp_path, "in/d.bin", pack({name: b"text"})))
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "d.bin"]


def test_a_link_in_an_archive_is_refused(tmp_path):
    link = tarfile.TarInfo("a.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(save(tmp_path, "own.txt", "private"))
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.addfile(link)
    with pytest.raises(UserError, match="holds a link"):
        read(save(tmp_path, "d.tar", data.getvalue()))


BULK = b"a " * 1_000_000
BOMBS = {
    "d.zip": lambda: zipped({"a.txt": BULK}),
    "many.zip": lambda: zipped({f"{number}.txt": BULK[:500_000] for number in range(3)}),
    "d.tgz": lambda: tarred({"a.txt": BULK}),
    "header.tgz": lambda: tarred({"a" * 2_000_000: b""}),
    "d.txt.gz": lambda: gzip.compress(BULK),
    "twice.zip": lambda: zipped({f"{number}.txt.gz": gzip.compress(BULK[:500_000]) for number in range(3)}),
    "d.xlsx": lambda: zipped({"xl/workbook.xml": BULK}),
}


@pytest.mark.parametrize("name", BOMBS)
def test_an_archive_may_expand_only_so_far(tmp_path, monkeypatch, name):
    monkeypatch.setattr(unpacking, "EXPANSION_FLOOR", unpacking.MB)
    with pytest.raises(UserError, match="expands to over 1 MB"):
        read(save(tmp_path, name, BOMBS[name]()))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "d.csv").open("wb") as sparse:
        sparse.truncate(unpacking.MAX_FILE_BYTES + 1)
    with pytest.raises(UserError, match="over the limit of 1,000 MB"):
        read(tmp_path / "d.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tarred(SMALL)[:-6], "damaged"),
        (zipped(SMALL)[:-30], "damaged"),
        (zipped(SMALL, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({".hidden": ""}), "holds no files"),
    ],
    ids=range(4),
)
def test_an_unusable_archive_says_why(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(save(tmp_path, "d.bin", content))


def test_a_missing_file_says_so(tmp_path):
    with pytest.raises(UserError, match="There is no file or folder at"):
        read_text(tmp_path / "nothing.txt")


def test_text_comes_with_plain_line_ends(tmp_path):
    assert read_text(save(tmp_path, "a.txt", "The café\r\npaid £5\r".encode("utf-16"))) == "The café\npaid £5\n"


ARCHIVES = [zipped(SMALL), zipped(SMALL, zipfile.ZIP_STORED), *(tarred(SMALL, kind) for kind in ("", "gz", "xz"))]
ARCHIVES += [workbook([["id", "text"], [1, "a"]]), b'{"id": 1, "text": "a", "keyphrases": ["b"]}\n' * 2]


@pytest.mark.slow
@settings(max_examples=300)
@given(st.sampled_from(ARCHIVES), damages)
def test_a_damaged_archive_is_read_or_clearly_refused(tmp_path_factory, data, changes):
    assert reads_or_refuses(save(tmp_path_factory.getbasetemp(), "damaged", damaged(data, changes)))
