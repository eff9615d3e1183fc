"""A copy has the study's own items, whatever has happened to the corpus since."""

import pytest

from extraction.storing import store_run
from judging.setup.creation import copy_study
from judging.setup.editing import edit_study
from judging.simulation import simulate
from tests.support.factories import make_corpus, make_study
from workspace.archive import export_study, import_study

pytestmark = pytest.mark.django_db


def contents(study):
    items = study.items.order_by("position").values_list("document__key", "phrases", "lists", "decoys")
    return list(items), list(study.sources.values_list("name", "label", "available", "longest"))


def test_mended_author_keyphrases_change_neither_a_copy_nor_its_notes():
    study = make_study(
        corpus=make_corpus(), sources=["synonym", "random"], top="author", sample=3, attention_checks=True
    )
    for name in ("author", "random"):
        store_run(study.corpus, name, "mended", [(each.pk, ["new"]) for each in study.corpus.documents.all()])
    made = copy_study(study, "copy")
    assert contents(made.study) == contents(study) and "version" not in str(made.notes)
    assert contents(edit_study(made.study, {"completion_code": "OWN", "per_document": 2}).study) == contents(study)


def test_a_copy_is_chosen_again_only_if_its_documents_or_phrases_are_edited():
    copy = copy_study(make_study(sample=3), "copy").study
    assert edit_study(copy, {"sample": 2}).study.items.count() == 2


def test_an_imported_study_is_copied_without_its_votes(tmp_path):
    study = make_study(size=20, sample=3, per_document=2)
    simulate(study, 4, 2)
    export_study(study, tmp_path / "trial.zip")
    copy = copy_study(import_study(tmp_path / "trial.zip", "imported"), "copy").study
    assert contents(copy) == contents(study) and not copy.simulated
    assert list(copy.items.values_list("judged", "load")) == [(0, 0)] * 3
