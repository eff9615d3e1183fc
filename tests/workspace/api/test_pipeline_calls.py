"""What a release pipeline does without a browser."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from extraction.models import Corpus, TrainedModel
from judging.models import Study
from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.judges import Visitor
from tests.support.researchers import Api
from workspace.archive import import_study


@pytest.fixture
def api(ada):
    return ada.api()


@pytest.fixture
def study(ada):
    study = make_study(owner=ada.user)
    simulate(study, 12, 3)
    return study


def counted(api, column):
    """What the column holds in the rows of ticks that count."""
    votes = json.loads(api.get("studies/trial/votes").getvalue())
    return {vote[column] for vote in votes if vote["value"]}


def test_the_command_prints_a_token_that_acts_for_its_user(ada, study):
    call_command("token", "ada", stdout=(out := StringIO()))
    assert Api(out.getvalue().strip()).get("studies").json()["count"] == 1
    ada.user.is_active = False
    ada.user.save()
    for name, message in [("nobody", "no researcher named"), ("ada", "disabled")]:
        with pytest.raises(CommandError, match=message):
            call_command("token", name)
    assert ada.user.tokens.count() == 1


def test_an_invited_judge_follows_their_link_and_is_listed(ada, api):
    study = make_study(owner=ada.user, recruiter="invitation")
    assert api.get("studies/trial/judges").json() == {"items": [], "count": 0}
    invited = api.post("studies/trial/invitations", names=["Ann", "Bo"]).json()
    assert api.post("studies/trial/invitations", names=["Bo"]).json() == invited[1:]
    assert api.get("studies/trial/invitations").json() == {"items": invited, "count": 2}
    visitor = Visitor(study, "?" + invited[0]["link"].partition("?")[2])
    visitor.answer(visitor.start())
    (judge,) = api.get("studies/trial/judges").json()["items"]
    assert (judge["submissions"], judge["excluded"], judge["flags"]) == (1, False, [])
    (paid,) = api.get("studies/trial/payments").json()["items"]
    assert (paid["recruiter_id"], paid["judge"]) == ("Ann", judge["judge"])


@pytest.mark.parametrize("column", ["judge", "submission", "phrase"])
def test_votes_are_excluded_and_count_again_when_that_is_lifted(api, study, column):
    before, path = counted(api, column), f"studies/trial/exclusions/{column}s"
    body = {f"{column}s": [min(before)], "reason": "A slip"}
    assert api.post(path, **body | {"reason": " "}).status_code == 422
    assert api.post(path, **body | {f"{column}s": [10**30]}).status_code == 422
    assert [api.post(path, **body).json()["count"] for _ in range(2)] == [1, 0]
    assert counted(api, column) == before - {min(before)}
    (made,) = api.get("studies/trial/exclusions").json()["items"]
    assert (made["by"], made["reason"], made["lifted"]) == ("ada", "A slip", None)
    assert str(min(before)) in made["target"]
    assert api.post("studies/trial/exclusions/lift", numbers=[made["number"]]).json() == {"count": 1}
    assert counted(api, column) == before


def test_flagged_judges_are_excluded_and_lifted_by_their_rule(api, study):
    careless = study.judges.first()
    careless.answers.update(attentive=False)
    assert api.post("studies/trial/exclusions/flagged").json()["count"] >= 1
    assert careless.code not in counted(api, "judge")
    api.post("studies/trial/exclusions/lift", rule="flagged")
    assert careless.code in counted(api, "judge")
    assert "no burst 'x'" in api.post("studies/trial/exclusions/burst", burst="x").json()["detail"]


def test_a_saved_consensus_serves_as_the_gold_source(api, study):
    assert api.post("studies/trial/consensus", threshold=0.2).json()["name"] == "consensus"
    assert "gold:consensus" in api.get("corpora/trial-corpus/scores", gold="consensus").json()["signature"]
    for mistake in ({"source": "author"}, {"threshold": 1}, {"criterion": "x"}):
        assert api.post("studies/trial/consensus", **mistake).status_code == 422


def test_a_study_is_archived_and_deleted_but_never_with_unknown_votes(ada, api, study, tmp_path):
    (tmp_path / "trial.zip").write_bytes(api.get("studies/trial/archive").getvalue())
    assert "A study uses this corpus" in api.post("corpora/trial-corpus/delete").json()["detail"]
    for known in ({}, {"submissions": 11}):
        assert "it has 12 submissions" in api.post("studies/trial/delete", **known).json()["detail"]
    assert Study.named("trial").state == "open"
    assert api.post("studies/trial/delete", submissions=12).status_code == 201
    assert api.post("corpora/trial-corpus/delete").status_code == 201
    assert not Study.objects.exists() and not Corpus.objects.exists()
    assert import_study(tmp_path / "trial.zip", None, ada.user).answers.count() == 12


def test_only_its_owner_lists_and_deletes_a_model(ada, ben, api):
    TrainedModel.objects.create(name="my/kea", method="kea", state={}, owner=ada.user)
    assert [each["name"] for each in api.get("models").json()["items"]] == ["my/kea"]
    other = ben.api()
    assert other.get("models").json()["count"] == 0 and other.post("models/delete", name="my/kea").status_code == 404
    assert api.post("models/delete", name="my/kea").status_code == 200
    assert not TrainedModel.objects.exists()


def test_an_unknown_option_in_the_address_is_refused_and_not_ignored(api, study):
    refused = api.get("studies/trial/archive?rounds=all")
    assert refused.status_code == 422
    assert refused.json()["detail"] == "This call's address has no option 'rounds'. It takes texts and all_rounds."
    assert api.get("studies/trial?pool=true").json()["detail"].endswith("It takes none.")
    assert api.get("studies/trial/archive?all_rounds=true").status_code == 200
