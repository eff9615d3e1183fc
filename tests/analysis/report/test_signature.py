from dataclasses import fields, replace

import pytest

from analysis.evaluation.scoring import evaluate
from analysis.evaluation.settings import Settings
from analysis.report.building import of_file, of_study
from analysis.report.signature import signature
from judging.models import Study
from judging.setup.options import Options
from tests.support.factories import make_corpus, make_study

pytestmark = pytest.mark.django_db

OTHER = {"design": "set-rating", "scale": "1-5", "scale_order": "best-first", "language": "de", "top": "3"}
OTHER |= {"recruiter": "prolific", "practice": [{"text": "a", "suitable": ["a"], "unsuitable": ["b"]}]}
OTHER |= {"criterion": ["Coverage: Is it all there?"]}


def test_every_option_but_the_secret_ones_changes_the_signature():
    study = make_study()
    plain, unchanged = signature(of_study(study)), set()
    for field in fields(Options):
        value = OTHER.get(field.name) or {bool: True, int: 2, float: 0.1, str: "a b"}.get(field.type, ["d1"])
        study.change(settings={field.name: value})
        if signature(of_study(Study.named(study.slug))) == plain:
            unchanged.add(field.name)
    assert unchanged == {"completion_code", "return_url"}


def test_the_signature_follows_the_documents_and_not_their_order():
    corpus = make_corpus()
    chosen = {"a": ["d1", "d2"], "b": ["d2", "d1"], "c": ["d3", "d4"]}
    a, b, c = (signature(of_study(make_study(slug, corpus, documents=ids))) for slug, ids in chosen.items())
    assert a == b != c


def test_files_with_other_votes_have_other_signatures(tmp_path):
    found = set()
    for value in (0, 1):
        rows = f"submission,judge,document,source,phrase,value\n1,j,d,a,x,{value}\n1,j,d,b,y,1\n"
        (tmp_path / "votes.csv").write_text(rows)
        found.add(signature(of_file(tmp_path / "votes.csv")))
    assert len(found) == 2


def test_the_signature_of_scores_follows_the_gold_source_and_the_baseline():
    corpus, settings = make_corpus(), replace(Settings(), sources=["synonym"])
    found = {evaluate([(corpus, None)], settings).signature}
    for name in ("author", "random"):
        corpus.runs.filter(name=name).update(signature="other")
        found.add(evaluate([(corpus, None)], settings).signature)
    assert len(found) == 3


@pytest.mark.parametrize("model", [0, 1])
def test_a_tick_that_moves_within_a_source_changes_the_signature(model, votes_file):
    def signed(x, y):
        rows = ["1,j,d,a,x,1,0", "1,j,d,a,y,0,0", f"2,k,d,a,x,{x},{model}", f"2,k,d,a,y,{y},{model}"]
        return signature(of_file(votes_file(*rows, header="submission,judge,document,source,phrase,value,model")))

    assert signed(1, 0) == signed(1, 0) != signed(0, 1)
