from itertools import islice

import numpy as np
import pytest
from scipy import stats

from benchmarks import verdict
from tests.support.data import DATA
from tests.support.simulated.crowds import EQUAL, TEN, anova_p, draw, only


def test_the_running_anova_agrees_with_scipy():
    rng = np.random.default_rng(0)
    pages = only(TEN[1].visits(rng, 100, EQUAL).ticks(), draw(rng, (3, 100), 2))
    totals = np.where(np.isnan(pages.shown), np.nan, pages.total)
    expected = [stats.f_oneway(*totals[:, :n], nan_policy="omit").pvalue for n in range(20, 101, 20)]
    assert anova_p(pages, 20) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "part", [part for part in verdict.PARTS if part is not verdict.speed], ids=lambda p: p.__name__
)
def test_each_part_begins_its_table(part):
    header, *rows = islice(part(20 if part.__name__ == "consensus" else 4), 2)
    assert rows or (part.__module__.endswith("real") and not DATA)
    assert all(len(row) == len(header) and "nan" not in " ".join(row) for row in rows)
