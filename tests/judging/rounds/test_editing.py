"""A draft can change in every option, and any other study only in its wording."""

import pytest
from django.core.management import CommandError

from judging import lifecycle
from judging.dispatch.recruiting import invite
from judging.models import Study
from judging.simulation import simulate
from tests.judging.rounds.test_sources import keyjury, tables
from tests.support.factories import make_study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db


def test_a_draft_is_built_again_and_keeps_its_invitations():
    draft = make_study(draft=True, recruiter="invitation", sample=3, title="Typo")
    link = f"?invitation={invite(draft, ['Ada'])[0].token}"
    keyjury("edit_study", "trial", "--top", "2", "--sources", "author,random", "--reset", "sample,title")
    study = Study.objects.get()
    assert (study.slug, study.state, study.size, study.options.title) == ("trial", "draft", 6, "")
    lifecycle.open_study(study)
    assert len(Visitor(study, link).start().phrases) == 4


def test_a_refused_change_leaves_the_draft_as_it_was():
    draft = make_study(draft=True)
    with pytest.raises(CommandError, match="more than the 6 documents"):
        keyjury("edit_study", "trial", "--sample", "7")
    assert Study.objects.get() == draft and draft.items.count() == 6


@pytest.mark.parametrize("change", ["--top 2", "--fixed-size 9", "--sources author,random", "--criterion New:Why?"])
def test_nothing_that_the_votes_depend_on_changes_in_an_open_study(change):
    make_study()
    with pytest.raises(CommandError, match=r"cannot be changed.*--continues trial"):
        keyjury("edit_study", "trial", "--title", "Mended", *change.split())
    assert Study.objects.get().settings == {}


def test_each_wording_stays_on_record_with_its_submissions(tmp_path):
    study = make_study(size=3, question="Wich fit?")
    judge = Visitor(study)
    open_page = judge.answer(judge.open())
    keyjury("edit_study", "trial", "--question", "Which fit?")
    assert "Which fit?" in judge.answer(open_page).text
    judge.finish()
    keyjury("export_study", "trial", tmp_path / "trial.zip")
    keyjury("import_study", tmp_path / "trial.zip", "--slug", "again")
    for slug in ("trial", "again"):
        sheet = {row["item"]: row["answer"] for row in tables("report", slug, "--table", "datasheet")["datasheet"]}
        assert "1 submission." in sheet["Wording 1"] and "Wich fit?" in sheet["Wording 1"]
        assert "2 submissions." in sheet["Wording 2"] and "Which fit?" in sheet["Wording 2"]
        assert "corrected" in sheet["Task"]


def test_the_words_of_one_criterion_can_be_corrected_but_not_its_scale():
    make_study(design="set-rating", criterion=["Coverage: Al topics?", "Variety: Varied?"])
    keyjury("edit_study", "trial", "--criterion", "Coverage: All topics?")
    assert Study.named("trial").options.criterion == ["Coverage: All topics?", "Variety: Varied?"]
    with pytest.raises(CommandError, match="scales of the criteria cannot be changed"):
        keyjury("edit_study", "trial", "--criterion", "Coverage [1-3]: All topics?")


def test_a_corrected_name_keeps_its_votes_in_exports_pools_and_archives(tmp_path):
    def means(*studies):
        rows = tables("report", *studies, "--table", "summary")["summary"]
        return {(row["criterion"], row["source"]): row["mean"] for row in rows}

    simulate(make_study(criterion=["Covrage: Al topics?", "Variety: Varied?"]), 6, 3)
    keyjury("create_study", "main", "--continues", "trial")
    simulate(Study.named("main"), 6, 3, seed=1)
    before = [means("main"), means("main", "--pool")]
    keyjury("edit_study", "main", "--criterion", "Coverage: All topics?", "--criterion", "Variety: Varied?")
    alone, pooled = (
        {(name.replace("Covrage", "Coverage"), source): mean for (name, source), mean in each.items()}
        for each in before
    )
    assert (means("main"), means("main", "--pool")) == (alone, pooled)
    votes = keyjury("export_votes", "main", "--pool", "--criterion", "Coverage")
    assert ",Coverage" in votes and "Covrage" not in votes
    keyjury("export_study", "main", tmp_path / "main.zip")
    keyjury("import_study", tmp_path / "main.zip", "--slug", "again")
    assert means("again") == alone and means("again", "trial", "--pool") == pytest.approx(pooled)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--criterion", "C: Why?"], "give all the criteria in their order"),
        (["--criterion", "B: Why?", "--criterion", "C: How?"], "order of the criteria"),
        (["--reset", "criterion"], "number of criteria"),
    ],
)
def test_a_correction_never_moves_votes_to_another_criterion(change, message):
    make_study(criterion=["A: Why?", "B: How?"])
    with pytest.raises(CommandError, match=message):
        keyjury("edit_study", "trial", *change)
