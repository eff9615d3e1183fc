"""What each release stored opens, whole, in today's code."""

import json
import os
import random

import pytest

from tests.released import results
from tests.released.files import HERE, RELEASES, backup_of, results_of
from tests.support.http_judges import Browser, answer_to, document_of
from tests.support.installation import Installation, scratch_database, wait_until

SERVER = os.environ.get("DATABASE_URL")
ORIGINS = ["sqlite", "postgresql"] if SERVER else ["sqlite"]
# The tables that are plain arithmetic on the votes. The verdict and the prose may improve.
PLAIN = {
    *("counts", "selections", "judged_precision", "cooccurrence", "precision_recall", "anova", "before_after"),
    *("ratings", "document_ratings", "rank_frequencies", "friedman", "kendall_w", "win_rates", "head_to_head"),
}
VOTE = ("submission", "judge", "document", "source", "phrase", "value")


def only(columns, rows):
    return [{column: row[column] for column in columns} for row in rows]


def assert_same_tables(found, released):
    for name in filter(released.get, PLAIN):
        rows = released[name]
        assert only(rows[0], found[name]) == [pytest.approx(row) for row in rows], name


def assert_same_study(found, released):
    columns = released["votes"][0].keys() - {"setup"}  # which describes the study, and may say more today
    assert only(columns, found["votes"]) == only(columns, released["votes"])
    assert_same_tables(found["tables"], released["tables"])


def ask(installation, function, *arguments):
    """One process for many commands, which keeps these tests quick."""
    code = f"import json, {results.__name__} as results; print(json.dumps(results.{function}(*{arguments!r})))"
    return json.loads(installation.run("shell", "--no-imports", "--command", code).stdout)


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module", params=[pytest.param(each, marks=pytest.mark.slow) for each in ORIGINS])
def origin(request):
    """The database that was backed up. On PostgreSQL, `sqlite` is a move from the embedded database."""
    return request.param


@pytest.fixture(scope="module")
def released(origin, release):
    return results_of(origin, release)


@pytest.fixture(scope="module")
def restored(origin, release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with scratch_database(SERVER) as url:
        installation = Installation(folder / "home", url)
        installation.run("restore", backup_of(origin, folder, release))
        yield installation


@pytest.fixture(scope="module")
def before(restored, released):
    """The results before anyone judges again."""
    return ask(restored, "studies", list(released["studies"])), ask(restored, "rows", "payments", "quota")


@pytest.fixture(scope="module")
def server(restored, before):
    with restored.serve("--workers", 1) as server:
        yield server


def test_a_backup_gives_the_same_votes_tables_and_payments(before, released):
    studies, payments = before
    for slug, study in released["studies"].items():
        assert_same_study(studies[slug], study)
    assert only(released["payments"][0], payments) == released["payments"]


def test_trained_models_extract_the_same_keyphrases(restored, released):
    assert ask(restored, "extracted", list(released["extracted"])) == released["extracted"]


def test_judges_carry_on_from_an_open_page(restored, released, server):
    following = []
    for slug, page in released["open pages"].items():
        browser, path = Browser(server.port), f"/s/{slug}/"
        browser.cookies = dict(page["cookies"])
        assert browser.request(path, [tuple(field) for field in page["form"]])[0] == 302, slug
        next_page = browser.request(path)[1]
        assert document_of(next_page) not in (None, page["votes"][0]["document"]), slug
        following.append((browser.cookies, path, answer_to(next_page, random.Random(0))))
    for cookies, path, form in following:
        browser.cookies = cookies
        assert browser.request(path, form)[0] == 302, path

    # Not by the submission's number, since PostgreSQL skips one for each attempt that is rolled back.
    page_of, vote_of = ["judge", "document"], [name for name in VOTE if name != "submission"]
    for slug, study in ask(restored, "studies", list(released["open pages"])).items():
        given = released["open pages"][slug]["votes"]
        stored = [vote for vote in study["votes"] if only(page_of, [vote]) == only(page_of, given[:1])]
        assert only(vote_of, stored) == only(vote_of, given), slug
        assert study["tables"]["counts"][0]["judges"] == released["studies"][slug]["tables"]["counts"][0]["judges"]


def test_recruited_judges_are_known_by_their_links(released, server):
    def page(link):
        return Browser(server.port).request(link)[1]

    assert "DONE42" in page(f"/s/quota/?PROLIFIC_PID={released['payments'][0]['recruiter_id']}")
    _, halfway, _, unused = released["invitations"]
    assert document_of(page(halfway))
    assert 'name="consent"' in page(unused)


def test_the_token_reads_the_finished_job_and_the_waiting_one_runs(released, server):
    def read(path):
        status, text = Browser(server.port).request(f"/api/{path}", Authorization=f"Bearer {released['token']}")
        assert status == 200, text
        return json.loads(text)

    wait_until(lambda: read("jobs/2")["state"] not in ("waiting", "running"))
    assert [read(f"jobs/{number}")["state"] for number in (1, 2)] == ["done", "done"]
    assert {"tfidf", "cvalue"} <= {source["name"] for source in read("corpora/news")["sources"]}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("archive", sorted(HERE.glob("*/*.zip")), ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_an_archive_gives_the_same_votes_and_tables(archive):
    slug = archive.stem
    results.command("import_study", archive)
    found, released = results.studies([slug])[slug], results_of("sqlite", archive.parent.name)["studies"][slug]
    for study in (found, released):  # an import numbers the submissions anew
        numbers = {}
        for vote in study["votes"]:
            vote["submission"] = numbers.setdefault(vote["submission"], len(numbers))
    assert_same_study(found, released)


def test_a_votes_file_gives_the_same_tables(release):
    released = results_of("sqlite", release)["votes file"]
    assert_same_tables(results.tables("--votes", HERE / release / "votes.csv"), released)
