"""The options of extracting and of training. The commands, the forms and the API are built from these fields."""

from dataclasses import dataclass
from typing import Literal

from extraction.common.options import REQUIRED, Names, Parameters, option
from extraction.corpora import AUTHOR
from extraction.methods.catalogue import TRAINABLE
from extraction.methods.task import MOST_PHRASES

MORE = "Further options"
PARAMETERS = "A method's parameter and its value, such as min_words=2."
SEED = "The random seed. The default is 0, and the same seed gives the same result."


@dataclass(frozen=True)
class Extraction:
    methods: Names = option(("synonym", "random"), "", "Methods", "Built-in methods, or trained models.")
    top: int = option(15, MORE, "Phrases per document", "How many phrases to extract.", least=1, most=MOST_PHRASES)
    source: str = option(
        "",
        MORE,
        "Name of the source",
        "A name for one method's source. The default is the method's name.",
    )
    seed: int = option(0, MORE, "Seed", SEED, least=0, most=2**32 - 1)
    parameters: Parameters = option({}, MORE, "Parameters", PARAMETERS, flag="set")
    jobs: int = option(
        0,
        MORE,
        "Jobs",
        "The number of worker processes. The default is one per core, for a large corpus.",
        least=1,
        command_only=True,
    )
    cluster: str = option(
        "", MORE, "Cluster", "The address of a Dask scheduler, such as tcp://HOST:8786.", command_only=True
    )


@dataclass(frozen=True)
class Training:
    name: str = option(REQUIRED, "", "Name of the model", "Its sources are named after it.")
    method: Literal[*TRAINABLE] = option(REQUIRED, "", "Method", "The method to train.")  # type: ignore[valid-type]
    gold: str = option(AUTHOR, "", "Keyphrases to learn from", "The source whose phrases the model should imitate.")
    split: str = option(
        "",
        "",
        "Documents to learn from",
        "A split, or 'all'. The default is the split train, or all documents if the corpus has no splits.",
    )
    hold_back: int = option(
        0,
        "",
        "Percentage to hold back",
        "The percentage of those documents that the model does not learn from, so that it can be scored and judged "
        "on them. Models with the same documents and percentage hold back the same ones.",
        least=0,
        most=99,
    )
    sample: int = option(
        0, MORE, "Sample size", "Learn from a random sample of this many documents. The default is all.", least=0
    )
    seed: int = option(0, MORE, "Seed", SEED, least=0, most=2**32 - 1)
    parameters: Parameters = option({}, MORE, "Parameters", PARAMETERS, flag="set")
