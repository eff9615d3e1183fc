"""A judge's search among 200,000 generated subjects: the wall time of a whole request, through gunicorn."""

import csv
import os
import random
import statistics
import sys
import tempfile
from pathlib import Path

import httpx
from lxml import html

from benchmarks.common import print_table
from tests.support.installation import Installation, scratch_database

SYLLABLES = [first + second for first in "bdfgklmnprst" for second in ("a", "e", "i", "o", "u", "er", "ung")]


def names(rng, size):
    """A few words are very common, as in a real vocabulary."""
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 5))) for _ in range(size // 2)]
    return [
        " ".join(words[int(len(words) ** rng.random()) - 1] for _ in range(rng.randint(1, 3))) for _ in range(size * 3)
    ]


def measure(folder, url, queries):
    keyjury = Installation(folder / ("postgresql" if url else "sqlite"), url)
    keyjury.run("import_corpus", folder / "documents.tsv", "--name", "c", "--vocabulary", folder / "subjects.csv")
    keyjury.run("create_study", "s", "--corpus", "c", "--sources", "author", "--top", "all", "--add-phrases")
    with keyjury.serve() as server, httpx.Client(base_url=server.url, follow_redirects=True) as judge:
        form = dict(html.fromstring(judge.get("/s/s/").text).forms[0].form_values())
        times, found = [], 0
        for query in queries:
            data = form | {"action": "search", "results_only": "1", "query": query}
            pages = [judge.post("/s/s/", data=data).raise_for_status() for _ in range(3)]  # other work adds noise
            times.append(1000 * min(page.elapsed.total_seconds() for page in pages))
            found += 'name="missing"' in pages[0].text
    figures = statistics.median(times), statistics.quantiles(times, n=100)[-1], max(times)
    return ["PostgreSQL" if url else "SQLite", *(f"{each:.0f}" for each in figures), found]


def main():
    rng, size = random.Random(0), 5000 if "--quick" in sys.argv else 200_000
    terms = names(rng, size)
    # Each word is cut anywhere, and the words come in any order.
    asked = [rng.sample(words, len(words)) for words in map(str.split, rng.sample(terms[size:], 500))]
    queries = [" ".join(word[: rng.randint(1, len(word))] for word in words) for words in asked]
    with tempfile.TemporaryDirectory() as home, scratch_database(os.environ.get("TEST_POSTGRES_URL")) as url:
        folder = Path(home)
        with (folder / "subjects.csv").open("w", newline="") as file:
            csv.writer(file).writerow(["uri", "label", "synonyms"])
            csv.writer(file).writerows(
                [f"urn:s:{at}", terms[at], "|".join(terms[at + size :: size])] for at in range(size)
            )
        (folder / "documents.tsv").write_text("A text\t" + " ".join(f"<urn:s:{at}>" for at in range(40)))
        rows = [measure(folder, each, queries) for each in dict.fromkeys([None, url])]
    header = ["Database", "Median, ms", "99th percentile, ms", "Slowest, ms", "Searches with a result"]
    print_table(f"500 searches among {size:,} subjects", header, rows)


if __name__ == "__main__":
    main()
