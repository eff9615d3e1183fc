from dataclasses import fields

import pytest
import segno

from extraction.models import Corpus
from judging.designs import DESIGNS
from judging.models import Answer, Judge, Study
from judging.setup.options import Options, Practice
from judging.setup.presets import PRESETS
from judging.simulation import simulate
from tests.support.factories import SOURCES, make_corpus, make_study
from tests.support.judges import Visitor
from tests.support.researchers import run_jobs
from workspace.jobs import starting
from workspace.views.settings import reach

SETTINGS = "/studies/trial/settings/"


@pytest.fixture
def form(ada):
    make_corpus(owner=ada.user)
    return ada.open("/new-study/")


def test_a_name_is_all_that_a_study_needs(ada, form):
    page = ada.press(form, "Create and open", slug="trial")
    study = Study.named("trial")
    assert (study.state, study.owner, study.options) == ("open", ada.user, Options())
    assert page.all("//input[@id='link']/@value") == ["http://testserver/s/trial/"]
    assert len(Visitor(study).finish()) == 6


def test_the_form_has_every_option_and_design_and_folds_the_rare_ones(form):
    names = {name.partition("1-")[0] for name in form.all("//form//*/@name")}
    assert {option.name for option in fields(Options)} - names == {"unjudged", "top_up"}  # which only a next round has
    assert form.all("//input[@name='design']/@value") == list(DESIGNS)
    assert form.all("//details") and not form.all("//details[@open]")


@pytest.mark.parametrize("design", DESIGNS)
def test_any_design_can_be_built_and_previewed_without_storing_votes(ada, form, design):
    ada.press(form, "Save as a draft", slug="trial", design=design, scale="1-5")
    page = ada.open(f"{SETTINGS}preview/")
    following = ada.landed(ada.client.post(page.url, page.anything(), follow=True), page.url)
    assert following.document and following.document != page.document
    assert (Study.named("trial").state, Answer.objects.count(), Judge.objects.count()) == ("draft", 0, 0)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_gives_its_papers_options_and_unticks_no_source(ada, name):
    sources = [*SOURCES, "extractor", "mine", "ours", "seventh"]
    make_corpus(sources=sources, owner=ada.user)
    ada.press(ada.open(f"/new-study/news/?preset={name}"), "Create and open", slug="trial")
    study = Study.named("trial")
    assert study.options == PRESETS[name].options
    assert [source.run.name for source in study.sources.all()] == sources


def test_enter_saves_a_draft(form):
    assert form.all("(//input[@name='slug']/ancestor::form//button)[1]/@name") == ["draft"]


def test_a_preset_leads_to_the_extraction_that_it_lacks(ada):
    make_corpus(sources=["author"], owner=ada.user)
    page = ada.open("/new-study/news/?preset=hussey")
    extracting = ada.open(page.all("//p[contains(@class, 'warning')]/a/@href")[0])
    assert set(extracting.all("//input[@checked]/@value")) == {"synonym", "random"}


def test_copying_with_changes_keeps_every_other_option(ada):
    practice = [Practice(f"Text {number}\nof two lines", ["good", "fine"], ["bad"]) for number in range(4)]
    options = {"consent": "First.\nSecond.", "ask": ["Age", "Field: A | B"], "documents": ["d1", "d2"], "margin": 0.05}
    study = make_study(owner=ada.user, practice=practice, shuffle=True, language="de", **options)
    ada.press(ada.open("/new-study/trial-corpus/?like=trial"), "Create and open", slug="second", top="3")
    assert Study.named("second").settings == {**study.settings, "top": "3"}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"slug": "no spaces"}, "cannot be part of a link"),
        ({"sample": "7"}, "more than the 6 documents"),
        ({"top": "{0}"}, "“Phrases per source” must be a number from 1 to 999, all or author, not '{0}'"),
        ({"who": "experts", "panel": "2", "per_document": "2"}, "Leave “Judges per document” out"),
        ({"design": "set-rating", "scale": "Good,Bad"}, "Set “Order of the labels” to"),
        ({"documents": ", ;"}, "has no document"),
        ({"sources": []}, "Choose the sources"),
        ({"per_judge": "-1"}, "greater than or equal to 0"),
        ({"practice2-text": "A text"}, "This field is required"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_is_kept_in_view(ada, form, typed, message):
    page = ada.press(form, "Create and open", **{"slug": "trial", "title": "My title", **typed})
    assert message in page.text and not Study.objects.exists()
    assert page.all("//details[@open]//input[@name='title']/@value") == ["My title"]


def test_a_large_study_is_built_by_a_job(ada, form, monkeypatch):
    monkeypatch.setattr(starting, "QUICK_DOCUMENTS", 5)
    waiting = ada.press(form, "Create and open", slug="trial")
    assert not Study.objects.exists()
    run_jobs()
    assert ada.open(waiting.url).all("//a[.='Continue']/@href") == [SETTINGS]


def test_a_study_is_opened_paused_closed_and_copied(ada):
    study = make_study(owner=ada.user, draft=True, top="3")
    page = ada.open(SETTINGS)
    for button, served in [("Open to judges", True), ("Pause", False), ("Open to judges", True), ("Close", False)]:
        page = ada.press(page, button)
        assert bool(Visitor(study).open().document) == served
    ada.press(ada.open(f"{SETTINGS}copy/"), "Create the copy", slug="copy")
    assert (Study.named("copy").state, Study.named("copy").options.top) == ("draft", "3")


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        *((host, "computer") for host in ["127.0.0.1:8000", "localhost", "[::1]:8000", "0.0.0.0"]),
        *((host, "network") for host in ["192.168.1.20:8000", "lab-pc:8000", "lab-pc.local"]),
        ("example.org", "anyone"),
    ],
)
def test_who_can_open_a_link_follows_from_its_host(host, expected):
    assert reach(f"http://{host}/s/trial/") == expected


def test_a_local_link_says_so_and_a_public_one_does_not(ada, settings):
    make_study(owner=ada.user)
    local = ada.client.get(SETTINGS, headers={"Host": "127.0.0.1:8000"}).text
    assert "Only this computer" in local and "An office network" in local and "A public address" in local
    settings.KEYJURY_URL = "https://example.org/"
    assert "can open this link" not in ada.open(SETTINGS).text
    code = segno.make_qr("https://example.org/s/trial/", error="m").svg_inline(scale=8, light="#fff")
    assert code.partition(">")[2] in ada.client.get(f"{SETTINGS}qr.svg").text


def test_results_are_private_until_published_and_after_revoking(ada, client):
    study = make_study(owner=ada.user)
    simulate(study, 10, 3)
    page = ada.open(SETTINGS)
    assert not page.all("//input[@id='public-link']")
    page = ada.press(page, "Create a read-only link")
    link = page.all("//input[@id='public-link']/@value")[0]
    public = client.get(link)
    assert public.status_code == 200 and not any(judge.code in public.text for judge in study.judges.all())
    page = ada.press(ada.press(page, "Revoke the link"), "Revoke the link")
    assert client.get(link).status_code == 404
    assert ada.press(page, "Create a read-only link").all("//input[@id='public-link']/@value") != [link]


def test_invited_judges_get_links_and_appear_on_the_list_to_pay(ada):
    study = make_study(owner=ada.user, recruiter="invitation", per_judge=2)
    page = ada.press(ada.open("/studies/trial/experts/"), "Create invitations", names="=Ann\r\n\r\nBo")
    first, second = page.all("//*[@id='invitations']//input/@value")
    Visitor(study, first[first.index("?") :]).finish()
    assert ada.open(SETTINGS).all("//*[@id='payments']//tbody//th/text()") == ["=Ann"]
    assert f"Bo,{second}" in ada.client.get(f"{SETTINGS}invitations.csv").text
    header, row = ada.client.get(f"{SETTINGS}payments.csv").text.splitlines()
    assert "recruiter_id" in header and row.startswith("'=Ann,") and row.endswith(",True,complete,")


def test_a_recruiters_link_holds_its_placeholder(ada):
    make_study(owner=ada.user, recruiter="prolific", completion_code="C0DE")
    page = ada.open(SETTINGS)
    assert page.all("//input[@id='link']/@value")[0].endswith("?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    assert "C0DE" in page.text and not page.all("//*[@class='qr']")


@pytest.mark.parametrize("design", DESIGNS)
def test_the_plan_says_how_many_judges_and_what_they_cost(ada, design):
    make_study(owner=ada.user, design=design, size=30)
    difference = "4" if design.endswith("rating") else "0.9"
    page = ada.press(ada.open(SETTINGS), "Plan", difference=difference, pay="12")
    assert "judges" in page.text and "at a cost of" in page.text
    assert r"\toprule" in ada.client.get(page.all("//a[.='LaTeX']/@href")[0]).text
    assert "A pilot needs" in ada.press(page, "Plan", pilot="on").error


@pytest.mark.slow
def test_the_page_and_the_api_give_one_plan_for_the_documents_per_judge_that_were_typed(ada):
    simulate(make_study(owner=ada.user, size=30, per_judge=10), 60, 10)
    page = ada.press(ada.press(ada.open(SETTINGS), "Plan"), "Plan", difference="0.3", per_judge="4", pilot="on")
    tables = ada.api().get("studies/trial/plan", difference=0.3, per_judge=4, pilot="trial").json()["tables"]
    (row,) = tables["plan"]
    assert row["submissions"] == 4 * row["judges"]
    assert page.all("//*[@class='headline']/text()") == [tables["notes"][0]["text"]]
    make_study("hidden")
    assert ada.api().get("studies/trial/plan", difference=0.3, pilot="hidden").status_code == 404


@pytest.mark.parametrize("source", ["best-individual", "consensus"])
def test_the_judges_favourites_become_a_source(ada, source):
    study = make_study(owner=ada.user)
    assert "has no votes" in ada.press(ada.open(SETTINGS), f"Save {source}").text
    Visitor(study).finish()
    ada.press(ada.open(SETTINGS), f"Save {source}")
    assert study.corpus.source(source).lists.count() == 6


def test_deleting_votes_asks_first_and_offers_the_archive(ada):
    Visitor(make_study(owner=ada.user)).finish()
    page = ada.open(f"{SETTINGS}delete/")
    assert "6 submissions" in page.text and page.all(f"//a[@href='{SETTINGS}archive/']")
    for typed in ("", "yes"):
        page = ada.press(page, "Delete permanently", name=typed)
        assert Answer.objects.count() == 6
    assert ada.press(page, "Delete permanently", name="trial").url == "/studies/"
    assert not Study.objects.exists() and not Answer.objects.exists()


def test_a_corpus_is_deleted_only_once_no_study_uses_it(ada):
    make_study(owner=ada.user)
    ada.client.post("/corpora/trial-corpus/delete/")
    assert "1 study uses it" in ada.open("/corpora/trial-corpus/delete/").text
    ada.press(ada.open(f"{SETTINGS}delete/"), "Delete permanently")
    ada.press(ada.open("/corpora/trial-corpus/delete/"), "Delete permanently")
    assert not Corpus.objects.exists()
