"""Bare Django shares KeyJury's server but not its apps, so a new import in the server can stop it."""

import random

from benchmarks.judging import serve_bare
from tests.support.http_judges import Judge, document_of


def test_bare_django_takes_a_post_and_shows_the_next_page(tmp_path):
    with serve_bare(tmp_path, None) as server:
        judge = Judge(server.port, "/healthz", random.Random(0))
        judge.judge()
    assert document_of(judge.page) == "1"
