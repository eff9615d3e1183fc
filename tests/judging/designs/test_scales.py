from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from extraction.errors import UserError
from judging.designs import design_of
from judging.models import Study
from judging.setup.creation import copy_study
from tests.support.factories import make_study
from workspace.archive import export_study, import_study

pytestmark = pytest.mark.django_db


def values(study):
    return [int(value) for value in design_of(Study.named(study.slug).options).labels]


@pytest.mark.parametrize(
    ("scale", "order", "expected"),
    [
        ("1,2,3", "", [1, 2, 3]),
        ("3,2,1", "", [3, 2, 1]),
        ("Poor,Fair,Good", "", [0, 1, 2]),
        ("Good,Very good,Outstanding", "", [0, 1, 2]),
        ("Not relevant,Relevant", "", [0, 1]),
        ("Malo,Regular,Bueno", "", [0, 1, 2]),
        ("Good,Splendid", "worst-first", [0, 1]),
        ("Good / So-so / Bad", "best-first", [2, 1, 0]),
        ("Bueno,Regular,Malo", "best-first", [2, 1, 0]),
    ],
)
def test_labels_run_from_worst_to_best_unless_the_researcher_says_otherwise(scale, order, expected):
    assert values(make_study(design="set-rating", scale=scale, scale_order=order)) == expected


@pytest.mark.parametrize(
    "scale", ["Good,So-so,Bad", "Excellent,Good,Fair", "Yes,No", "Strongly agree,Agree,Disagree", "Gut,Mittel,Schlecht"]
)
def test_labels_that_seem_to_start_with_the_best_need_a_stated_order(scale):
    with pytest.raises(UserError, match="Set scale-order"):
        make_study(design="set-rating", scale=scale)


def test_numbers_take_no_order():
    with pytest.raises(UserError, match="only with a scale of labels"):
        make_study(design="set-rating", scale="1-5", scale_order="best-first")


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ({"scale": "Good,Very good,Outstanding"}, [2, 1, 0]),
        ({"scale": "Good,So-so,Bad"}, [2, 1, 0]),
        ({"scale": "Agree,Disagree"}, [0, 1]),
        ({"scale": "Good,Very good,Outstanding", "scale_order": "worst-first"}, [0, 1, 2]),
    ],
)
def test_an_old_study_its_copy_and_its_archive_keep_their_scoring(stored, expected, tmp_path):
    make_study(design="set-rating").change(settings={"design": "set-rating", **stored})
    export_study(Study.named("trial"), tmp_path / "trial.zip")
    import_module("judging.migrations.0008_scale_order").state_orders(apps, connection.schema_editor())
    study = Study.named("trial")
    for each in (study, copy_study(study, "copy").study, import_study(tmp_path / "trial.zip", "imported")):
        assert values(each) == expected
