"""The two ways in which the field turns matches into precision, recall and F1."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Convention:
    name: str
    meaning: str
    digits: int = 3
    not_in_phrases: frozenset[str] = frozenset()  # a source's phrase with one of these words is dropped
    tokenised: bool = False  # whether only spaces divide the words of a text, when a phrase is looked for in it
    pads: bool = False  # whether precision at k divides by k, however short the list is
    all_documents: bool = False  # whether a document without gold phrases counts, with a score of zero
    f1_of_means: bool = False  # whether F1 comes from mean precision and mean recall, and not from each document's F1
    own_ideal: bool = False  # whether the ideal list of nDCG has only the gold phrases that the source found


KEYJURY = Convention("keyjury", "The figures are means over the documents with gold phrases.")
GENERATION = Convention(
    "generation",
    "As in Chan et al. (2019), precision at k divides by k, and F1 comes from the mean precision and recall over all "
    "documents.",
    digits=4,
    not_in_phrases=frozenset({"<unk>", ",", "."}),
    tokenised=True,
    pads=True,
    all_documents=True,
    f1_of_means=True,
    own_ideal=True,
)
CONVENTIONS = {each.name: each for each in (KEYJURY, GENERATION)}
