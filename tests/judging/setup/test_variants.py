"""Spellings that are one phrase now, in what version 0.1 stored."""

import pytest

from extraction.text.normal import normalise
from judging.exclusions import ExcludedPhrases
from judging.models import Exclusion
from tests.support.factories import make_study


@pytest.mark.django_db
def test_an_exclusion_that_was_stored_with_a_typographic_spelling_still_holds():
    study = make_study()
    for phrase in ("d’expression", "i\u0307klim"):
        Exclusion.objects.create(study=study, reason="Off topic", phrase=phrase)
    excluded = ExcludedPhrases(study)
    shown = ("d’expression", "İklim", "expression")
    assert [excluded.covers(normalise(phrase), None, None) for phrase in shown] == [True, True, False]
