"""The frames hold exactly what the submissions hold."""

import pytest

from analysis.stored_votes import criteria_of
from judging.simulation import simulate
from tests.support.factories import make_study


@pytest.mark.django_db
@pytest.mark.parametrize("options", [{}, {"sources_per_page": 2, "shuffle": True, "criterion": ["A: One?", "B: Two?"]}])
def test_every_vote_is_loaded_with_its_source_phrase_and_rank(options):
    study = make_study(design="phrase-rating", **options)
    simulate(study, 12, 3)
    criteria = criteria_of(study)
    for number, votes in enumerate(each.votes for each in criteria):
        expected = []
        for at, answer in enumerate(study.answers.order_by("id")):
            given = dict(zip(answer.shown, answer.values[number :: len(criteria)], strict=True))
            for source, *_ in sorted(answer.scores):
                offer = enumerate(answer.item.lists[source], 1)
                expected += [[at, source, answer.item.phrases[index], rank, given[index]] for rank, index in offer]
        found = votes.phrases.assign(phrase=votes.wording["text"].to_numpy()[votes.phrases["phrase"]])
        assert found[["submission", "source", "phrase", "rank", "value"]].to_numpy().tolist() == expected
        assert votes.scores["total"].tolist() == found.groupby(["submission", "source"])["value"].sum().tolist()
