"""`random`, the control of Hussey et al. (2012), section III.F. It is meant to know nothing."""

from random import Random

import numpy as np

from extraction.methods.task import Task
from extraction.text.arrays import reach
from extraction.text.batch import Batch
from extraction.text.normal import normalise
from extraction.text.tokens import Kind, joined

LENGTHS = (1, 1, 1, 1, 2, 2, 2, 3, 3, 4)
DRAWS_A_PHRASE = 20


def rank(batch: Batch, task: Task) -> list[list[str]]:
    is_word = batch.kinds <= Kind.NUMBER
    words = [batch.words[word] for word in batch.ids[is_word].tolist()]
    room = reach(is_word)[is_word].tolist()
    lists = []
    for key, size, end in zip(batch.keys, batch.sizes.tolist(), np.cumsum(batch.sizes).tolist(), strict=True):
        # Only random() is promised to give the same numbers in every version of Python.
        draw = Random(f"{task.seed}:{key}".encode(errors="replace")).random
        phrases: dict[str, str] = {}
        for _ in range(DRAWS_A_PHRASE * min(task.top, max(LENGTHS) * size)):
            start, length = end - 1 - int(draw() * size), LENGTHS[int(draw() * len(LENGTHS))]
            # An elided word, such as "l’", cannot stand without the next one.
            if length <= room[start] and not words[start + length - 1].endswith(("'", "’")):
                phrase = joined(words[start : start + length], batch.language)
                phrases.setdefault(normalise(phrase), phrase)
                if len(phrases) == task.top:
                    break
        lists.append(list(phrases.values()))
    return lists
