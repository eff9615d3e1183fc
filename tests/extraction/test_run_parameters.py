"""A run's method and parameters are stored. Those of earlier releases are taken from the signature, once."""

from importlib import import_module

import pytest

from extraction import pipeline
from extraction.options import Extraction
from tests.support.factories import make_corpus

migration = import_module("extraction.migrations.0005_run_parameters")


@pytest.mark.django_db
def test_a_new_run_stores_what_the_migration_finds_in_its_signature():
    synonym, tfidf = pipeline.extract(
        make_corpus(), Extraction(("synonym", "tfidf"), 3, parameters={"max_words": 2})
    ).runs
    tfidf.refresh_from_db()
    assert (tfidf.method, tfidf.parameters) == ("tfidf", {"min_words": 1, "max_words": 2, "top": 3, "seed": 0})
    for run in (synonym, tfidf):
        assert (migration.method_in(run.signature), migration.parameters_in(run.signature)) == (
            run.method,
            run.parameters,
        )


@pytest.mark.parametrize(
    ("signature", "method", "parameters"),
    [
        ("imported|sha256:0123", "imported", {}),
        ("best-individual|study:a-1|submissions:4|simulated", "best-individual", {"study": "a-1", "criterion": 0}),
        (
            "consensus|study:7|submissions:4|threshold:0.25|criterion:2|emptied",
            "consensus",
            {"study": "7", "criterion": 1, "threshold": 0.25},
        ),
        (
            'llm model=4 temperature=0.5 prompt="Say \\"it\\" top=1" top=5 corpus=12 keyjury=0.1.0',
            "llm",
            {"model": "4", "temperature": 0.5, "prompt": 'Say "it" top=1', "top": 5},
        ),
    ],
)
def test_earlier_signatures_give_their_parameters(signature, method, parameters):
    assert (migration.method_in(signature), migration.parameters_in(signature)) == (method, parameters)
