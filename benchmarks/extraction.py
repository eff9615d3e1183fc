"""Extraction's speed beside scikit-learn, pyate and yake, and its time and memory as the input grows."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median

import psutil

from benchmarks.common import peer_programs, print_table
from tests.support.data import REUTERS, data_folder
from tests.support.installation import ROOT, Installation
from tests.support.keyphrase_sets import load

HUSSEY = 234_496
# Ours, its peer, and one in how many documents both are given: the slow peers would take an hour over all of them.
PAIRS = [("tfidf", "scikit-learn", 1), ("cvalue", "pyate", 40), ("ranker", "yake", 10)]
READY = "random,synonym,tf,tfidf,cvalue,ncvalue,extractor,bc,ranker"


def peer_environment():
    """The peers' Python, and the folder of pyate's spaCy model, which is on conda-forge but not on PyPI."""
    programs = peer_programs("extractors", "yake", "pyate", "scikit-learn")
    model = programs.parent / "model"
    if not model.exists() and shutil.which("micromamba"):
        package = ["-c", "conda-forge", "--no-deps", "spacy-model-en_core_web_sm"]
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", model, *package], check=True)
    elif not model.exists():
        subprocess.run(
            [programs / "python", "-m", "spacy", "download", "en_core_web_sm", "--target", model], check=True
        )
    return programs / "python", model


def peers(folder, scale):
    python, model = peer_environment()

    def seconds(program, name):
        command = [program, "-m", "benchmarks.peer_extractors", name, folder / "texts.json"]
        variables = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONPATH": str(model)}
        return float(subprocess.run(command, cwd=ROOT, env=variables, stdout=subprocess.PIPE, check=True).stdout)

    rows = []
    for corpus, name in [("reuters", "Reuters"), ("semeval2010", "Long papers")]:
        for ours, peer, step in PAIRS:
            texts = [text for text in load(corpus).texts if text[1]][:: min(step * scale, 100)]
            (folder / "texts.json").write_text(json.dumps(texts))
            mine, theirs = seconds(sys.executable, ours), seconds(python, peer)
            each = [f"{1000 * total / len(texts):.2f}" for total in (mine, theirs)]
            rows.append([name, f"{len(texts):,}", f"`{ours}`", each[0], peer, each[1], f"{theirs / mine:.1f}×"])
    header = ["Corpus", "Documents", "Method", "CPU ms a document", "Peer", "Its CPU ms", "Ratio"]
    print_table("Extraction beside its peers, 15 phrases a document, start-up excluded", header, rows)


def write_abstracts(path, documents, words):
    """Runs of three words from anywhere in Inspec, so the corpus keeps gaining new phrases, as a real one does."""
    random, stream = Random(0), " ".join(text for _, text in load("inspec").texts).split()
    runs = [" ".join(stream[start : start + 3]) for start in range(len(stream))]
    with path.open("w") as file:
        for _ in range(documents):
            print(json.dumps({"text": " ".join(random.choices(runs, k=words // 3))}), file=file)
    return path


def measure(installation, corpus, methods, jobs):
    """CPU seconds, wall seconds and peak memory of the command with its workers, start-up included."""
    command = [*installation.program, "extract", corpus, "--methods", methods, "--jobs", str(jobs)]
    before, start, peak = os.times(), time.perf_counter(), 0
    with psutil.Popen(command, env=installation.env, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            time.sleep(0.1)
    assert process.returncode == 0, command
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return [f"`{methods}`", jobs, f"{cpu:.1f}", f"{time.perf_counter() - start:.1f}", f"{peak / 2**20:,.0f}"]


def report(title, rows):
    print_table(title, ["Input", "Methods", "Jobs", "CPU s", "Wall s", "Peak MB"], rows)


def command(folder, scale):
    installation = Installation(folder / "home")
    installation.run("import_corpus", data_folder() / REUTERS, "--name", "reuters")
    installation.run("import_corpus", write_abstracts(folder / "long.jsonl", 1, 1_500_000 // scale), "--name", "long")
    runs = [("synonym,random", 1), ("synonym,random", 2), *([(READY, 2)] if scale == 1 else [])]
    rows = [["Reuters", *measure(installation, "reuters", *run)] for run in runs]
    name = f"One document of {(folder / 'long.jsonl').stat().st_size / 1e6:.0f} MB"
    report("`keyjury extract`", [*rows, [name, *measure(installation, "long", READY, 1)]])


def timed(command, env):
    """CPU seconds, with those of its workers, and wall seconds."""
    before, start = sum(os.times()[2:4]), time.perf_counter()
    subprocess.run(command, cwd=ROOT, env=env, capture_output=True, check=True)
    return sum(os.times()[2:4]) - before, time.perf_counter() - start


def whole(folder, scale):
    """The programs take turns, so that each meets the same load on the machine."""
    installation, texts = Installation(folder / "home"), folder / "texts.jsonl"
    documents = load("reuters").texts[::scale]
    texts.write_text("".join(json.dumps({"text": f"{title}\n\n{text}"}) + "\n" for title, text in documents))
    ours = folder / "documents.jsonl"
    ours.write_text("".join(json.dumps({"title": title, "text": text}) + "\n" for title, text in documents))
    installation.run("import_corpus", ours, "--name", "reuters")
    extract = [*installation.program, "extract", "reuters", "--methods", "tfidf"]
    programs = {
        "A scikit-learn script": [sys.executable, "-m", "benchmarks.tfidf_script", texts],
        "`extract`": extract,
        "`extract --jobs 1`": [*extract, "--jobs", "1"],
    }
    # As in an installed package, the source is compiled only once.
    env = {**installation.env, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "compiled")}
    turns = [[timed(program, env) for program in programs.values()] for _ in range(3)]
    medians = [[median(seconds) for seconds in zip(*runs, strict=True)] for runs in zip(*turns, strict=True)]
    rows = [
        [name, f"{cpu:.1f}", f"{medians[0][0] / cpu:.1f}×", f"{wall:.1f}", f"{medians[0][1] / wall:.1f}×"]
        for name, (cpu, wall) in zip(programs, medians, strict=True)
    ]
    title = f"TF×IDF on {len(documents):,} Reuters articles as a whole command, the median of three runs"
    print_table(title, ["Program", "CPU s", "Ratio", "Wall s", "Ratio"], rows)


def scaling(folder, scale):
    installation, rows = Installation(folder / "home"), []
    for size in (HUSSEY // scale // 10, HUSSEY // scale):
        installation.run("import_corpus", write_abstracts(folder / "a.jsonl", size, 150), "--name", f"c{size}")
        rows.append([f"{size:,} abstracts", *measure(installation, f"c{size}", "tfidf,ranker", 2)])
    report("`keyjury extract` on generated abstracts of 150 words", rows)


def main():
    parts = {part.__name__: part for part in (peers, whole, command, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=parts, action="append", help="run only this part")
    parser.add_argument("--quick", action="store_true", help="a twentieth of the input")
    arguments = parser.parse_args()
    for name in arguments.part or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), 20 if arguments.quick else 1)


if __name__ == "__main__":
    main()
