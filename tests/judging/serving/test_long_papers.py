"""On a phone, a long paper is many screens high. Messages and buttons must be in view all the same. In Chromium."""

import pytest

from tests.judging.serving.test_browser import fill, submit, visit
from tests.judging.serving.test_slips import page  # noqa: F401
from tests.support.factories import make_study, store_corpus

pytestmark = pytest.mark.django_db(transaction=True)

LISTS = {"a": [f"oil {n}" for n in range(15)], "b": ["paper"]}
PAPERS = [{"text": "A long paper goes on. " * 500, "lists": LISTS}] * 2


@pytest.fixture
def paper(page, live_server):  # noqa: F811
    study = make_study(corpus=store_corpus(PAPERS), sources=LISTS, design="phrase-rating", show_in_text=True)
    visit(page, live_server, study)
    return page


def is_uncovered(target):
    """Whether a tap at its centre would reach it."""
    return target.evaluate("""one => {
        const box = one.getBoundingClientRect();
        return document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2)
            .find(found => found !== document.body)?.closest("a, button, .notice, h1, p") === one;
    }""")


def settle(paper):
    paper.wait_for_timeout(600)  # a new page takes no taps at first


@pytest.mark.parametrize("button", ["Submit", "Stop"])
def test_a_refusal_is_in_view_after_a_jump_to_the_text(paper, button):
    paper.get_by_role("link", name="Text", exact=True).click()
    paper.locator(".scale input").first.check()
    submit(paper, button)
    settle(paper)
    assert is_uncovered(paper.get_by_role("alert"))


@pytest.mark.parametrize("link", ["Your answer", "500× in the text"])
def test_the_next_paper_opens_at_its_top(paper, link):
    paper.get_by_role("link", name=link).click()
    fill(paper), submit(paper)
    settle(paper)
    assert paper.evaluate("[scrollY, location.hash]") == [0, ""]


def test_the_jump_links_never_cover_a_button(paper):
    settle(paper)
    for distance in range(0, 120, 20):
        scroll = f"row => scrollBy(0, row.getBoundingClientRect().bottom - innerHeight + {distance})"
        paper.locator(".actions").evaluate(scroll)
        assert all(is_uncovered(button) for button in paper.locator(".actions button").all())
        assert is_uncovered(paper.get_by_role("link", name="Text", exact=True))


def test_an_answered_paper_says_so_beside_its_buttons(paper):
    fill(paper), submit(paper)
    paper.go_back()
    paper.reload()
    settle(paper)
    paper.locator(".actions").scroll_into_view_if_needed()
    assert is_uncovered(paper.get_by_text("already answered or skipped"))
