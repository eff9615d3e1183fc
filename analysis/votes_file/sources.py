"""Finding a votes file's sources in a corpus, and the lists that an imported study has for them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from analysis.votes_file.submissions import Submission
from extraction.errors import UserError
from extraction.models import Corpus, Run
from extraction.text.normal import normalise
from judging.setup.options import Options
from judging.setup.pooling import duplicate_key, leading

Ranks = dict[str, dict[str, int]]  # by document and phrase; 0 where the file gives none
Key = Callable[[str], str]


@dataclass
class FileSource:
    name: str
    ranks: Ranks
    run: Run | None = None  # None if the corpus lacks it
    stored: dict[str, list[str]] = field(default_factory=dict)  # that run's lists, by document

    def unknown(self, key: Key) -> tuple[str, str] | None:
        """A document and phrase that the file has for this source, and its run has not."""
        for document, phrases in self.ranks.items() if self.run else []:
            offered = set(map(key, self.stored.get(document, [])))
            if others := [phrase for phrase in phrases if phrase and key(phrase) not in offered]:
                return document, others[0]
        return None

    def ranked(self, document: str, voted: set[str], key: Key) -> list[str]:
        """`voted` are the keys of all phrases with a vote. Other phrases of the run only keep the ranks in place."""
        stored = leading(self.stored.get(document, []), None, key)
        places = {name: rank for rank, name in enumerate(stored, 1)}
        ranks = {phrase: rank or places.get(key(phrase), 0) for phrase, rank in self.ranks.get(document, {}).items()}
        gaps = set(range(1, max(ranks.values(), default=0))) - set(ranks.values())
        ranks |= {stored[name]: rank for name, rank in places.items() if rank in gaps and name not in voted}
        return sorted(ranks, key=ranks.__getitem__)


def find_sources(corpus: Corpus, names: list[str], submissions: Iterable[Submission]) -> tuple[list[FileSource], bool]:
    """Each with the newest version that offers all its phrases, and whether that takes merging inflections."""
    ranks: dict[str, Ranks] = {name: defaultdict(dict) for name in names}
    for each in submissions:
        for name, phrases in each.lists.items():
            known = ranks[name][each.document]
            known.update({phrase: rank for phrase, rank in phrases.items() if phrase not in known})
    candidates = [versions_of(corpus, name, dict(ranks[name])) for name in names]
    for merged in (False, True):
        key = cache(duplicate_key(Options(merge_inflections=merged), corpus))
        found = [next((each for each in versions if not each.unknown(key)), None) for versions in candidates]
        if all(found):
            return list(filter(None, found)), merged
    source = candidates[found.index(None)][0]
    document, phrase = source.unknown(normalise) or source.unknown(key) or ("", "")
    raise UserError(
        f"The file says that {source.name} offered {phrase!r} for the document {document!r}, but that source of "
        f"{corpus} does not. Add the version that was judged to the corpus, or give the source a new name in the file."
    )


def versions_of(corpus: Corpus, name: str, ranks: Ranks) -> list[FileSource]:
    runs = [run for run in reversed(corpus.versions()) if name in (run.name, run.full_name)]
    found = []
    for run in runs:
        lists = run.lists.values_list("document__key", "phrases").iterator()
        found.append(FileSource(name, ranks, run, {key: phrases for key, phrases in lists if key in ranks}))
    return found or [FileSource(name, ranks)]
