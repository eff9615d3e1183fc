"""For each limit of a command: how to bring input of a given size, and words that the refusal must hold."""

import gzip
import json
import uuid
import zipfile
from collections.abc import Callable
from typing import NamedTuple

import xlsxwriter

MB = 10**6
PROSE = "The harbour board met on Monday and agreed to dredge the northern channel before the grain ships arrive. "


class Trial(NamedTuple):
    name: str
    limit: int
    words: str
    command: Callable  # (a scratch folder, a size) -> its arguments
    within: int = 0  # the sizes to try, where they are not the limit and one more
    past: int = 0
    slow: bool = False  # at the limit


def fresh():
    return f"n{uuid.uuid4().hex[:8]}"


def prose(length):
    return (PROSE * (length // len(PROSE) + 1))[: length - 1] + "."


def imported(path, lines=None):
    if lines is not None:
        with (gzip.open if path.suffix == ".gz" else open)(path, "wt") as file:
            file.writelines(f"{line}\n" for line in lines)
    return ["import_corpus", path, "--name", fresh()]


def one_document(folder, **fields):
    return imported(folder / "a.jsonl", [json.dumps({"text": PROSE, **fields})])


def megabytes(path, size):
    return imported(path, (json.dumps({"text": prose(10_000 - 13)}) for _ in range(size * 100)))  # 10 kB a line


def large_file(folder, size):
    if size <= 1000:
        return megabytes(folder / "a.jsonl", size)
    with (folder / "a.jsonl").open("w") as file:
        file.truncate(size * MB)  # a sparse file, which takes no disk
    return imported(folder / "a.jsonl")


def expanding(folder, ratio):
    """The archive is padded to the size at which its 150 MB are that many times as much."""
    megabytes(folder / "a.jsonl", 150)
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "a.jsonl", "a.jsonl")
        archive.writestr(".padding", bytes(150 * MB // ratio - archive.infolist()[0].compress_size), zipfile.ZIP_STORED)
    return imported(folder / "a.zip")


def many_files(folder, size):
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        for number in range(size):
            archive.writestr(f"{number}.txt", PROSE)
    return imported(folder / "a.zip")


def far_cell(folder, row):
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", PROSE])
        sheet.write(row - 1, 0 if row < 1000 else 16_383, PROSE)
    return imported(folder / "a.xlsx")


def columns(folder, size):
    return imported(folder / "a.csv", [",".join(["text", *(f"c{n}" for n in range(1, size))]), ",".join(["a"] * size)])


def cell(folder, size):
    phrases = "".join(f"term {number:013}; " for number in range(size // 20 + 1))[:size]
    return imported(folder / "a.csv", ["text,keyphrases", f"{PROSE},{phrases.rstrip().ljust(size, 'x')}"])


def nested(folder, depth):
    return imported(folder / "a.jsonl", ['{"text": "Ships arrive.", "more": ' + "[" * depth + "]" * depth + "}"])


def votes(folder, sources=2, value=1):
    rows = [f"{n},j{n},d{n},s{s},phrase {s},{value if (n + s) % 3 else 0}" for n in range(9) for s in range(sources)]
    (folder / "votes.csv").write_text("\n".join(["submission,judge,document,source,phrase,value", *rows]))
    return ["report", "--votes", folder / "votes.csv", "--format", "json"]


def study(*options, corpus="news", sources="author,tf"):
    return ["create_study", fresh(), "--corpus", corpus, "--sources", sources, *options]


def practice(folder, size):
    item = {"text": PROSE, "suitable": ["harbour"], "unsuitable": ["monday"]}
    (folder / "practice.jsonl").write_text(f"{json.dumps(item)}\n" * size)
    return study("--practice", folder / "practice.jsonl")


def trials(installation, quick):
    def corpus(folder, documents):
        command = imported(folder / "a.jsonl", map(json.dumps, documents))
        installation.run(*command)
        return command[-1]

    def sources(folder, size):
        names = [f"s{number}" for number in range(size)]
        command = imported(folder / "a.csv", [",".join(["text", *names]), ",".join([PROSE, *names])])
        installation.run(*command, "--systems", ",".join(names))
        return study(corpus=command[-1], sources=",".join(names))

    def page(folder, size):
        name = corpus(folder, [{"text": PROSE, "keyphrases": [f"term {number}" for number in range(size)]}])
        return study("--top", "all", corpus=name, sources="author")

    def training(folder, size):
        name = corpus(folder, ({"text": prose(50_000), "keyphrases": ["grain ships"]} for _ in range(size * 20)))
        return ["train", fresh(), "--method", "kea", "--corpus", name]

    def groups(folder, size):
        name = corpus(folder, ({"text": PROSE, "keyphrases": ["ships"], "port": f"p{n}"} for n in range(size)))
        installation.run(*(command := study(corpus=name, sources="author")))
        installation.run("simulate", command[1], "--submissions", size, "--judges", 1)
        return ["report", command[1], "--by", "port"]

    def reason(folder, size):
        name = corpus(folder, [{"text": PROSE, "keyphrases": ["harbour"]}])
        installation.run(*(command := study(corpus=name, sources="author")))
        return ["exclude", command[1], "--phrase", "harbour", "--reason", prose(size)]

    yield Trial("A file, MB", 1000, "1,000 MB", large_file, slow=True)
    yield Trial(
        "A small archive, MB unpacked", 128, "128 MB", lambda f, n: megabytes(f / "a.jsonl.gz", n), 127, slow=True
    )
    if not quick:
        yield Trial("An archive, times its size", 100, "limit", expanding, within=98)
        yield Trial("Files in an archive", 10**6, "1,000,000 files", many_files)
    yield Trial("A document, characters", 12 * MB, "12,000,000", lambda f, n: one_document(f, text=prose(n)))
    yield Trial("A document's id", 255, "255", lambda f, n: one_document(f, id="x" * n))
    yield Trial("A split's name", 40, "40", lambda f, n: one_document(f, split="x" * n))
    yield Trial("A phrase", 1000, "1,000", lambda f, n: one_document(f, keyphrases=[prose(n)]))
    yield Trial("A cell of phrases", 200_000, "200,000", cell)
    yield Trial("Columns", 2000, "2,000", columns)
    yield Trial("A workbook's stray cell, in the last row", 2**20, "memory", far_cell, within=3, past=2**20)
    yield Trial("Nesting of JSON", 100, "nested too deeply", nested, past=100_000)
    yield Trial("A name", 60, "60", lambda f, n: [*one_document(f)[:-1], fresh().ljust(n, "x")])
    yield Trial("Phrases extracted", 1000, "1000", lambda f, n: ["extract", "news", "--methods", "tfidf", "--top", n])
    yield Trial("Training, million characters", 50, "50,000,000", training, slow=True)
    yield Trial("Sources in a study", 50, "50 sources", sources)
    yield Trial("Phrases on a page", 450, "450", page)
    yield Trial("Points on a scale", 21, "21", lambda f, n: study("--design", "set-rating", "--scale", f"1-{n}"))
    yield Trial("A study's wording", 20_000, "20,000", lambda f, n: study("--consent", prose(n)))
    yield Trial("Questions", 20, "20 questions", lambda f, n: study(*(f"--ask=Question {i}" for i in range(n))))
    yield Trial("Practice items", 20, "20 practice", practice)
    yield Trial("Sources in a votes file", 100, "100", lambda f, n: votes(f, sources=n))
    yield Trial("A value in a votes file", 1000, "1000", lambda f, n: [*votes(f, value=n), "--scale", f"0-{n}"])
    yield Trial("Groups in a split", 200, "200", groups)

    yield Trial("An exclusion's reason", 500, "500", reason)
