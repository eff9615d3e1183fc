"""The targets of a top-up, on few simulated studies. The limits allow for their small number."""

import numpy as np
import pytest

from benchmarks import top_up
from tests.support.data import DATA, NO_DATA

pytestmark = pytest.mark.slow


def rows(part, studies):
    header, *found = part(studies, np.random.default_rng(0))
    return [dict(zip(header, row, strict=True)) for row in found]


def mean(found, column):
    return np.mean([float(row[column].rstrip("%")) for row in found])


@pytest.mark.parametrize(("part", "studies"), [(top_up.leniency, 20), (top_up.chain, 8)])
def test_the_correction_removes_the_false_winners_of_plain_reuse(part, studies):
    found = rows(part, studies)
    assert mean(found, "Plain reuse") > 20 and mean(found, "Corrected") < 10


def test_a_small_change_needs_a_fifth_of_the_votes_and_keeps_its_power():
    found = rows(top_up.power, 30)
    assert mean(found, "Votes") < 20
    assert mean(found, "Winners: top-up") > max(60, mean(found, "Winners: new study") - 15)


@pytest.mark.django_db
@pytest.mark.skipif(not DATA, reason=NO_DATA)
def test_each_systems_own_grades_give_the_published_precision():
    _, lenient, strict, *_ = top_up.published()
    assert (lenient[2:], strict[2:]) == (["0.448", "0.520", "0.820"], ["0.296", "0.392", "0.604"])
