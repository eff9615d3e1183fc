import io
import random
from collections import Counter
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.utils import timezone

from analysis.report.building import report_of
from analysis.report.scope import Scope
from analysis.verdict_rules import analysis_of
from extraction.errors import UserError
from judging import exclusions, lifecycle
from judging.dispatch import fields, progress
from judging.dispatch.payments import payments
from judging.dispatch.recruiting import invite
from judging.models import Duty, Study
from judging.setup.creation import create_study
from judging.setup.editing import edit_study
from judging.simulation import simulate
from tests.judging.rounds.test_top_up import add_version
from tests.support.experts import Expert, amounts, field_study, lists_of
from tests.support.factories import SOURCES
from workspace.archive import export_study, import_study

pytestmark = pytest.mark.django_db
PHYSICS, LAW = {f"d{number}" for number in range(1, 7)}, {f"d{number}" for number in range(7, 11)}


def lacking(study):
    return {row.field: row.lacking_experts for row in progress.of_fields(study)}


def keyjury(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(*arguments, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_each_field_is_shared_evenly_among_experts_invited_one_by_one():
    study = field_study(per_document=2)
    for name, covers in {"Ann": ["physics"], "Bo": [" PHYSICS"], "Cy": ["Physics", "Law"], "Di": ["Law"]}.items():
        invite(study, [name], covers)
    given = lists_of(study)
    assert amounts(study) == {"Ann": 4, "Bo": 4, "Cy": 8, "Di": 4}
    assert {name: set(Expert(study, name).finish()) for name in given} == given
    assert given["Ann"] | given["Bo"] <= PHYSICS and given["Di"] == LAW
    assert set(Counter(study.answers.values_list("item", flat=True)).values()) == {2}
    study.refresh_from_db()
    assert (study.closed_because, analysis_of(study)) == ("quota", "final")
    assert "nothing left for you" in Expert(study, "Di").open().text
    (split,) = report_of(Scope([study]), "split").tables
    assert dict(zip(split.frame["group"], split.frame["submissions"], strict=True)) == {"Law": 8, "Physics": 12}


def test_an_expert_without_fields_covers_all_and_a_document_without_one_is_in_a_field_of_its_own():
    study = field_study(["Law", "law ", "", "Art"])
    invite(study, ["Ann"], ["law"])
    assert list(lacking(study).values()) == [1, 1, 0] and next(iter(lacking(study))) == "(none)"
    invite(study, ["Bo"])
    assert amounts(study) == {"Ann": 1, "Bo": 3}


def test_documents_stay_with_an_expert_who_has_started_until_they_are_handed_over():
    study = field_study()
    ann = Expert(study, "Ann", "Physics")
    ann.answer(ann.answer(ann.start()))
    hers = lists_of(study)["Ann"]
    with patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(days=60)):
        lifecycle.maintain()
        assert "Bo has no documents yet" in keyjury("invite", "trial", "Bo", "--covers", "Physics")[1]
        assert lists_of(study) == {"Ann": hers, "Bo": set()}
    fields.hand_over(study, "Ann", ["Ann", "Bo"])
    assert amounts(study) == {"Ann": 1, "Bo": 3}
    assert [row["status"] for row in payments(study)] == ["incomplete"]

    invite(study, ["Cy"], ["Law"])
    out, err = keyjury("experts", "trial", "--hand-over", "Bo", "--to", "Cy")
    assert "Bo had 3 documents left. Cy gets 3." in err and "Cy\tLaw, Physics\tnot started\t0\t7\t" in out
    invite(study, ["Di"], ["Physics"])
    assert amounts(study)["Bo"] == 0


def test_a_page_that_was_open_during_a_hand_over_still_counts_and_spares_the_other_expert():
    study = field_study()
    ann, _ = Expert(study, "Ann", "Law"), Expert(study, "Bo", "Law")
    page = ann.start()
    fields.hand_over(study, "Ann", [])
    assert lists_of(study)["Bo"] == LAW
    assert ann.answer(page).document is None
    assert study.answers.count() == 1 and lists_of(study)["Bo"] == LAW - {page.document}


def test_a_document_that_is_passed_on_goes_to_a_colleague_and_then_lacks_an_expert():
    study = field_study(["Law"] * 2)
    ann, bo = Expert(study, "Ann", "Law"), Expert(study, "Bo", "Law")
    page = ann.start()
    assert page.all("//button[@value='pass']")
    for _ in range(2):  # a double click
        assert ann.send(page, page.form(action="pass")).document is None
    assert amounts(study) == {"Ann": 0, "Bo": 2}
    theirs = bo.start()
    theirs = theirs if theirs.document == page.document else bo.answer(theirs)
    bo.send(theirs, theirs.form(action="pass"))
    assert progress.field_warnings(study) == ["The field “Law” needs another expert for 1 document."]
    ann.answer(ann.open(ann.answers().all("//*[@id='passed']//a/@href")[0]))
    assert lacking(study) == {"Law": 0} and progress.of_experts(study, study.invitations.all()[:1])[0].passed_on == 0


def test_a_skipped_document_comes_back():
    study = field_study(["Law"] * 3)
    ann = Expert(study, "Ann")
    first = ann.start()
    second = ann.send(first, first.form(action="skip"))
    last = ann.answer(ann.answer(second))
    assert last.document == first.document != second.document and "2 of 3 done" in last.text


def test_changing_the_fields_of_an_expert_moves_what_they_have_left():
    study = field_study()
    ann = Expert(study, "Ann", "Physics")
    ann.answer(ann.start())
    invite(study, ["Ann"], ["Law"])
    assert lists_of(study) == {"Ann": LAW} and lacking(study) == {"Law": 0, "Physics": 5}


def test_excluded_and_withdrawn_work_goes_to_colleagues_and_lifting_takes_it_back():
    study = field_study()
    ann, _ = Expert(study, "Ann", "Law"), Expert(study, "Bo", "Law")
    page = ann.answer(ann.start())
    before = lists_of(study)
    for target, more in [({"answers": study.answers.all()}, 1), ({"judges": study.judges.all()}, 2)]:
        made = exclusions.exclude(study, "Careless", **target)
        assert amounts(study) == {"Ann": 1, "Bo": 2 + more}
        exclusions.lift(study, made)
        assert lists_of(study) == before
    ann.send(page, page.form(action="withdraw"))
    invite(study, ["Ann"], ["Physics"])
    assert lists_of(study) == {"Ann": set(), "Bo": LAW} and not Duty.objects.filter(invitation__name="Ann")
    assert progress.of_experts(study, study.invitations.order_by("pk"))[0].status == "withdrawn"
    with pytest.raises(UserError, match="has withdrawn"):
        fields.hand_over(study, "Bo", ["Ann"])


def test_a_next_round_keeps_the_fields_and_asks_nobody_the_same_page_again():
    study = field_study()
    ann, _ = Expert(study, "Ann", "Law"), Expert(study, "Bo", "Law")
    done = set(ann.finish())
    second = create_study("second", study.corpus, SOURCES, study.options, continues=study).study
    assert set().union(*lists_of(second).values()) == LAW - done
    options = study.options.load(study.settings | {"per_document": 2})
    third = create_study("third", study.corpus, SOURCES, options, continues=second).study
    assert lists_of(third) == {"Ann": LAW - done, "Bo": LAW}
    ann = Expert(third, "Ann")
    ann.start()
    earlier = ann.open(ann.answers().all("//a[contains(., 'round 1')]/@href")[0])
    assert len(earlier.all("//*[@id='done']//a")) == 2


def test_a_top_up_gives_each_expert_the_new_phrases_of_their_fields():
    study = field_study()
    for name, field in [("Ann", "Law"), ("Bo", "Physics")]:
        Expert(study, name, field).finish()
    add_version(study.corpus, ["d1", "d7", "d8"])
    keyjury("create_study", "more", "--continues", "trial", "--sources", "mine", "--top-up")
    more = Study.named("more")
    assert lists_of(more) == {"Ann": {"d7", "d8"}, "Bo": {"d1"}}
    ann = Expert(study, "Ann")
    assert ann.client.get(ann.url).url.startswith(more.judges_path)  # her old link leads on
    reopened = ann.reopen("d7")
    saved = ann.send(reopened, reopened.form(none="1"))
    assert "Your change is saved" in saved.text and "Go to the next round" in saved.text
    assert [sorted(Expert(more, name).finish()) for name in ("Ann", "Bo")] == [["d7", "d8"], ["d1"]]
    assert Study.named("more").closed_because == "quota"


def test_fields_of_another_column_are_not_carried_into_a_next_round():
    study = field_study()
    invite(study, ["Ann"], ["Law"])
    study.corpus.documents.update(split="test")
    keyjury("create_study", "next", "--continues", "trial", "--assign-by", "split")
    assert amounts(Study.named("next")) == {"Ann": 10}


def test_an_edited_draft_is_shared_out_again():
    draft = field_study(draft=True)
    invite(draft, ["Ann", "Bo"], ["Law"])
    study = edit_study(draft, {"per_document": 2}).study
    assert lists_of(study) == {"Ann": LAW, "Bo": LAW} and Duty.objects.count() == 8


@pytest.mark.parametrize("names", [True, False])
def test_work_goes_on_from_an_archive(names, tmp_path):
    study = field_study()
    ann, _ = Expert(study, "Ann", "Law"), Expert(study, "Bo", "Law")
    ann.answer(ann.start())
    export_study(study, tmp_path / "study.zip", recruiter_ids=names)
    again = import_study(tmp_path / "study.zip", "again")
    lifecycle.open_study(again)
    assert lists_of(again) == (lists_of(study) if names else {})
    tokens = [*study.invitations.values_list("token"), *again.invitations.values_list("token")]
    assert len(set(tokens)) == len(tokens)
    assert len(Expert(again, "Ann", "Law").finish()) == (1 if names else 3)
    assert again.judges.count() == (1 if names else 2)


@pytest.mark.parametrize(("judges", "invited"), [(1, []), (2, []), (5, []), (2, ["Ann", "Bo"])])
def test_simulated_experts_judge_every_document_once(judges, invited):
    study = field_study(design="phrase-rating")
    invite(study, invited)
    assert simulate(study, 4, judges) + simulate(study, 10, judges) == 10
    assert study.answers.values("item").distinct().count() == 10 and study.invitations.count() == judges


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"assign_by": "topic"}, "no further column 'topic'. Choose from field"),
        ({"recruiter": ""}, "needs invited experts"),
        ({"per_judge": 2}, "Leave per-judge out"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(UserError, match=message):
        field_study(**options)


def test_an_unknown_field_or_expert_changes_nothing():
    study = field_study(assign_by="FIELD")
    with pytest.raises(UserError, match=r"no field 'Art'\. Its fields are Law and Physics"):
        invite(study, ["Ann"], ["Law", "Art"])
    with pytest.raises(UserError, match="no expert named 'Ann'"):
        fields.hand_over(study, "Ann", [])
    assert not study.invitations.exists()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_document_never_has_too_many_experts_nor_too_few_while_one_could_take_it(seed):
    rng, study = random.Random(seed), field_study(per_document=2)
    field_of = {item: name for name, items in fields.items_by_field(study).items() for item in items}
    for _ in range(12):
        name = rng.choice("ABCDE")
        expert = Expert(study, name, *rng.sample(["Law", "Physics"], rng.randint(0, 2)))
        page, action = expert.start(), rng.choice(["answer", "pass", "hand over", "exclude"])
        if action == "hand over":
            fields.hand_over(study, name, [])
        elif page.document:
            expert.send(page, page.form(action="pass") if action == "pass" else page.anything())
        if action == "exclude":
            exclusions.exclude(study, "Careless", answers=study.answers.order_by("pk")[:1])
        experts = fields.experts_of(study)
        given = Counter(exclusions.counted(study).values_list("item", flat=True))
        given.update(item for each in experts for item in each.to_do)
        for item, field in field_of.items():
            assert given[item] <= 2
            assert given[item] == 2 or not any(each.covers(field) and each.can_take(item) for each in experts)
