"""Several criteria on one page: asking, storing, simulating and archiving them."""

import io

import pytest
from django.core.management import call_command

from extraction.errors import UserError
from judging.designs import DESIGNS
from judging.models import Study
from judging.setup.criteria import Criterion
from judging.setup.options import Practice
from judging.simulation import simulate
from tests.support.factories import make_corpus, make_study
from tests.support.judges import Visitor
from tests.support.researchers import Researcher, run_jobs
from workspace.archive import export_study, import_study

pytestmark = pytest.mark.django_db
THREE = ["Faithfulness: Is it true? Nothing is made up.", "Coverage: Is it whole?", "Variety: Is it varied?"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("design", DESIGNS)
def test_simulated_votes_on_each_criterion_survive_an_archive(design, tmp_path):
    study = make_study(size=3, design=design, criterion=THREE, attention_checks=True, comments=True)
    assert simulate(study, 6, 2) == 6
    study.answers.filter(step=0).update(comment="Too short.\nZu kurz.")
    stored = list(study.answers.order_by("id").values_list("shown", "values", "scores", "comment"))
    assert all(len(values) == 3 * len(shown) and len(scores[0]) == 5 for shown, values, scores, _ in stored)
    assert any(values[0::3] != values[1::3] for _, values, _, _ in stored)
    export_study(study, tmp_path / "study.zip")
    again = import_study(tmp_path / "study.zip", "again")
    assert again.options.criteria == study.options.criteria
    assert list(again.answers.order_by("id").values_list("shown", "values", "scores", "comment")) == stored


def ratings(page, choose):
    """`choose` takes the first word of a set or phrase and the criterion's number, and gives the rating."""
    fields = {}
    for unit in page.all("//fieldset[@class='rated']"):
        word = unit.xpath(".//li/text() | legend/bdi/text()")[0].split()[0]
        for number, scale in enumerate(unit.xpath(".//fieldset")):
            fields[scale.xpath(".//input/@name")[0]] = choose(word, number)
    return fields


@pytest.mark.parametrize(
    ("written", "parsed"),
    [
        ("Coverage: Is it whole?", ("Coverage", "Is it whole?", "", "")),
        (" Fit [1-5] :Fit: yes?\nSay why? Or not.", ("Fit", "Fit: yes?", "Say why? Or not.", "1-5")),
        ("Tone: Rate the tone [politely]", ("Tone", "Rate the tone [politely]", "", "")),
        ("覆盖：是否完整？包括所有主题。", ("覆盖", "是否完整？", "包括所有主题。", "")),
    ],
)
def test_a_criterion_is_read_as_written(written, parsed):
    assert Criterion.parse(written) == parsed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"criterion": ["Coverage"]}, "needs a name, a colon and a question"),
        ({"criterion": ["Coverage: "]}, "needs a name, a colon and a question"),
        ({"criterion": ["Fit: A?", "fit: B?"]}, "Two criteria are named"),
        ({"criterion": [f"C{number}: Why?" for number in range(7)]}, "at most 6"),
        ({"criterion": ["Fit [1-5]: A?"], "design": "checklist"}, "only rating designs"),
        ({"criterion": ["Fit [1-50]: A?"]}, "2 to 21"),
        ({"criterion": ["Fit [Good,Bad]: A?"]}, "may be better than"),
        ({"criterion": ["A [Good,Bad]: A?", "B [Poor,Good]: B?"], "scale_order": "best-first"}, "in the same order"),
        ({"criterion": ["A: A?", "B [0-1]: B?"], "margin": 2}, "margin is wider"),
    ],
)
def test_a_wrong_criterion_is_refused_with_its_cause(options, message):
    with pytest.raises(UserError, match=message):
        make_study(size=1, **{"design": "set-rating"} | options)
    assert not Study.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_the_command_the_form_and_the_api_take_criteria():
    ada = Researcher("ada")
    make_corpus(size=1, owner=ada.user)
    flags = [word for written in THREE for word in ("--criterion", written)]
    quiet = {"stdout": io.StringIO(), "stderr": io.StringIO()}
    call_command("create_study", "command", "--corpus", "news", "--sources", "author,random", *flags, **quiet)
    ada.press(ada.open("/new-study/"), "Create and open", slug="form", criterion="\r\n".join(THREE))
    ada.api().post("studies", slug="api", corpus="news", sources=["author", "random"], criterion=THREE)
    run_jobs()
    assert [study.options.criterion for study in Study.objects.all()] == [THREE] * 3


@pytest.mark.parametrize(("design", "count"), [("set-rating", 1), ("phrase-rating", 5)])
def test_each_criterion_has_its_own_scale_and_a_missing_rating_keeps_the_rest(design, count):
    study = make_study(
        design=design, scale="1-5", criterion=["Fit: Does it fit?", "Tone [Poor,Fair,Good]: Is it kind?"]
    )
    judge, given = Visitor(study), {"amber": (5, 0), "birch": (3, 2), "cedar": (1, 1)}
    page = judge.open()
    fields = ratings(page, lambda word, number: given[word][number])
    *kept, last = fields
    again = judge.send(page, page.form(**{name: fields[name] for name in kept}))
    assert again.all("//input[@checked]/@name") == kept
    (link,) = again.all("//*[@role='alert']//a")
    assert link.text_content() == "Tone: Please give every rating. Still missing: 1."
    assert set(again.all(f"//*[@id='{link.get('href')[1:]}']//input/@name")) == {last}
    assert "not on the scale" in judge.send(page, page.form(**fields | {last: 5})).text
    assert not study.answers.exists()
    judge.send(again, again.form(**fields))
    expected = [[position, count, count * fit, count * tone] for position, (fit, tone) in enumerate(given.values())]
    assert study.answers.get().scores == expected


def test_each_criterion_of_a_checklist_has_its_own_ticks_and_its_own_none():
    study = make_study(criterion=THREE, indispensable=True)
    judge = Visitor(study)
    page = judge.open()
    first, second = list(page.phrases)[:2]
    fields = {"indispensable": page.phrases[first], "c3-phrase": page.phrases[second]}
    again = judge.send(page, page.form(**fields))
    assert again.all("//*[@role='alert']//a/bdi/text()") == ["Coverage"]
    assert again.all("//input[@checked]/@name") == ["indispensable", "c3-phrase"]
    judge.send(page, page.form(**fields, **{"c2-none": "1"}))
    answer = study.answers.get()
    assert answer.values == [1, 0, 0, 0, 0, 1] + [0] * 39
    assert (answer.scores[0], answer.indispensable) == ([0, 5, 1, 0, 1], [first])


def test_a_preference_is_given_for_each_criterion_and_back_shows_the_first_answer_stands():
    study = make_study(design="set-preference", criterion=THREE)
    judge = Visitor(study)
    page = judge.open()
    names = list(dict.fromkeys(page.all("//input[@type='radio']/@name")))
    judge.send(page, page.form(**dict(zip(names, ["left", "right", "neither"], strict=True))))
    back = judge.open(page.all("//form/@data-address")[0])
    assert "already answered" in back.text and back.document == page.document
    changed = judge.send(back, back.form(**dict(zip(names, ["left", "right", "left"], strict=True))))
    assert "first answer was kept" in changed.text
    assert study.answers.get().values == [1, 0, 0, 0, 1, 0]


@pytest.mark.parametrize(("given", "passed"), [((1, 1, 5), True), ((5, 1, 5), True), ((5, 4, 5), False)])
def test_an_attention_check_fails_only_if_the_decoy_is_accepted_on_every_criterion(given, passed):
    study = make_study(design="set-rating", scale="1-5", criterion=THREE, attention_checks=True)
    study.items.update(decoys=["tennis"])
    judge = Visitor(study)
    page = judge.open()
    judge.send(page, page.form(**ratings(page, lambda word, number: given[number] if word == "tennis" else 3)))
    answer = study.answers.get()
    assert (answer.attentive, answer.values) == (passed, [3] * 9)


def test_practice_and_the_preview_ask_every_criterion_and_store_nothing():
    ada, practice = Researcher("ada"), Practice("Frost hit the coffee crop.", ["coffee"], ["tennis"])
    study = make_study(design="set-rating", scale="1-5", criterion=THREE, practice=[practice], owner=ada.user)
    judge = Visitor(study)
    page = judge.start()
    fields = ratings(page, lambda word, number: {"coffee": (5, 5, 2), "tennis": (4, 4, 4)}[word][number])
    feedback = judge.send(page, page.form(**fields)).text
    assert "This suits the text. You thought so too." in feedback and "Your answer was different." in feedback

    preview = ada.open(f"/studies/{study.slug}/settings/preview/?page=2")
    assert len(ada.press(preview, "Submit").all("//*[@role='alert']//a")) == 3
    assert ada.press(preview, "Submit", **ratings(preview, lambda *_: 3)).url.endswith("page=3")
    assert not study.answers.exists()
