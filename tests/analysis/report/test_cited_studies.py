import re
import shlex
from collections import Counter

import pytest

from judging.models import Study
from tests.support.installation import ROOT

PAGE = (ROOT / "docs" / "cited-studies.md").read_text("utf-8")


@pytest.mark.slow
def test_the_docs_page_rebuilds_both_studies(keyjury, tables, monkeypatch):
    monkeypatch.chdir(ROOT)
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).replace("\\\n", "").splitlines():
        keyjury(*shlex.split(line)[1:])

    def submissions(slug, by):
        return list(Counter(Study.named(slug).answers.values_list(by, flat=True)).values())

    assert submissions("terms", "judge") == submissions("terms", "item") == [1] * 20
    terms = tables("terms")
    assert [row["possible"] for row in terms["selections"]] == [20 * 15] * 4
    assert [row["source"] for row in terms["indispensable"]] == ["matsuo", "keygraph", "tf", "tfidf"]
    assert all(0 < row["coverage"] < 1 <= row["frequency_index"] for row in terms["indispensable"])

    assert submissions("blogs", "judge") == submissions("blogs", "item") == [10] * 10
    blogs = tables("blogs")["selections"]
    assert [row["possible"] for row in blogs] == [500] * 3
    assert [row["judged_precision"] for row in blogs] == pytest.approx([0.4885, 0.421, 0.3005], abs=0.1)
