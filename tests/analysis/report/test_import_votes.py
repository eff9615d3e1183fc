"""Votes from elsewhere become a study with the file's own figures."""

import csv
import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from analysis.grades import grades_of
from analysis.verdict_rules import final_on_request
from analysis.votes_file import importing
from extraction.models import Corpus, Run
from judging.exclusions import exclude
from judging.models import Answer, Study
from tests.analysis.report.test_votes_file import NEED_THE_STUDY, SOURCES, comparable
from tests.support.factories import cast_votes, store_corpus
from tests.support.researchers import Researcher

HEADER = "submission,judge,document,source,phrase,value"
RANKED = f"{HEADER},rank,sources"


@pytest.fixture
def corpus(owner):
    lists = {"a": ["oil", "gas", "coal"], "new": ["oil", "wind"]}
    return store_corpus([{"text": f"Text {number}.", "lists": lists} for number in range(3)], owner=owner)


@pytest.fixture
def imported(keyjury, tables, tmp_path):
    """Imports a file, and checks the study and its archive against the file's own report."""

    def run(path, *meaning, corpus="news"):
        keyjury("import_votes", "copy", path, "--corpus", corpus, *meaning)
        keyjury("export_study", "copy", tmp_path / "copy.zip")
        keyjury("import_study", tmp_path / "copy.zip", "--slug", "moved")
        own, found = comparable(tables("--votes", path, *meaning)), tables("copy")
        assert found == tables("moved")
        for name in own.keys() - {"methods", "model_length_bias", *NEED_THE_STUDY}:
            assert comparable(found)[name] == [pytest.approx(row) for row in own[name]], name
        return Study.named("copy")

    return run


def votes_in(text):
    """Without the numbers of the submissions."""
    names = ("judge", "document", "source", "phrase", "value", "criterion")
    return sorted(tuple(row.get(name, "") for name in names) for row in csv.DictReader(io.StringIO(text)))


def graded(keyjury):
    rows = csv.DictReader(io.StringIO(keyjury("export_grades", "copy")))
    return {(row["document"], row["phrase"]): (float(row["grade"]), int(row["votes"])) for row in rows}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"indispensable": True, "sources_per_page": 2, "fixed_size": 24},
        {"design": "phrase-rating", "panel": 6, "criterion": ["Fit [1-3]: Does it fit?", "Form: Is it good?"]},
        {"design": "set-rating", "scale": "1-5", "sources_per_page": 3, "per_document": 4},
        {"design": "set-preference"},
    ],
    ids=str,
)
def test_an_export_comes_back_with_every_vote(judged, awkward_corpus, keyjury, imported, tmp_path, options):
    study = judged(corpus=awkward_corpus, sources=SOURCES, **options)
    if "criterion" in options:
        exclude(study, "Not a phrase", phrases=[(None, "+1")])
    (path := tmp_path / "votes.csv").write_bytes((text := keyjury("export_votes", "trial")).encode())
    copy = imported(path)
    assert votes_in(keyjury("export_votes", "copy")) == votes_in(text)
    assert (copy.state, copy.simulated, copy.runs()) == ("closed", True, study.runs())


def test_a_source_that_the_corpus_lacks_is_made_from_the_ranks(corpus, votes_file, imported, keyjury):
    rows = ["1,Anna Müller/TIB,d1,b,sun,Y,2,b", "1,Anna Müller/TIB,d1,b,Oil,I,1,b", "2,bo,d1,a,oil,N,1,a"]
    study = imported(votes_file(*rows, header=RANKED), "--scale", "N,I,Y")
    assert dict(corpus.source("b").lists.values_list("document__key", "phrases")) == {"d1": ["Oil", "sun"]}
    assert (study.options.scale, study.runs()[1]) == ("N,I,Y", corpus.source("a"))
    assert "collected elsewhere" in keyjury("report", "copy", "--table", "methods")


def test_a_missing_vote_stays_missing_and_the_ranks_stay_in_place(corpus, votes_file, imported, keyjury):
    rows = ["1,ann,d1,a,oil,1,1,a", "1,ann,d1,a,gas,-9,2,a", "1,ann,d1,a,coal,1,3,a", "2,bo,d1,a,coal,0,3,a"]
    imported(votes_file(*rows, header=RANKED), "--missing=-9")
    assert graded(keyjury) == {("d1", "oil"): (1, 1), ("d1", "coal"): (0.5, 2)}


def test_a_judge_may_choose_between_several_pairs_on_one_document(corpus, votes_file, imported):
    pairs = [(1, "a", "x"), (2, "a", "y"), (3, "x", "y"), (4, "a", "x")]
    rows = [f"{n},ann,d1,{source},,{int(source == pair[0])}" for n, *pair in pairs for source in pair]
    study = imported(votes_file(*rows))
    assert study.answers.count() == 4
    assert list(corpus.sources()) == ["a", "new"]  # sets without phrases are no sources to score


@pytest.mark.slow
def test_models_votes_stay_apart_on_every_criterion(corpus, votes_file, imported, keyjury):
    rows = [
        f"{criterion}{judge}{d},{judge},d{d},{source},,{(d * len(judge) + len(source + criterion)) % 5 + 1},"
        f"{criterion},{int(judge == 'llama')}"
        for criterion in ("fit", "form")
        for judge in ("bo", "ann", "cleo", "llama")
        for d in (1, 2, 3)
        for source in ("a", "new")
    ]
    study = imported(path := votes_file(*rows, header=f"{HEADER},criterion,model"))
    assert (study.answers.count(), study.model_answers.count()) == (9, 3)
    assert votes_in(keyjury("export_votes", "copy")) == votes_in(path.read_text())


def test_a_scale_may_be_longer_than_a_page_allows(corpus, votes_file, imported):
    study = imported(votes_file("1,ann,d1,a,,97", "1,ann,d1,new,,12"), "--scale", "0-100")
    assert study.answers.get().values == [97, 12]


def test_the_version_that_was_judged_is_found(corpus, votes_file, imported, keyjury, tmp_path):
    (later := tmp_path / "a.jsonl").write_text('{"id": "d1", "keyphrases": ["sun"]}')
    keyjury("import_keyphrases", "news", later, "--source", "a")
    assert imported(votes_file("1,ann,d1,a,oil,1,1,a", header=RANKED)).runs()[0].version == 1


def test_merged_inflections_count_for_the_sources_own_form(corpus, votes_file, imported):
    study = imported(votes_file("1,ann,d1,a,oils,1,1,a", header=RANKED))
    assert study.options.merge_inflections


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1,ann,d9,b,oil,1", "2,ann,d1,b,oil,0"], "lacks 1 of the file's 2 documents, such as 'd9'"),
        (["1,ann,d1,a,sun,1", "1,ann,d1,b,oil,0"], "a offered 'sun' for the document 'd1'"),
        (["1,ann,d1,a,oil,1", "1,ann,d1,b,oil,0"], "two different votes on 'oil'"),
        (["1,ann,d1,b,Oil,1", "1,ann,d1,b,oil,1"], "twice for b"),
        (["1,ann,d1,b,oil,3", "1,ann,d1,b,gas,5"], "does not say what the scale was"),
        (["1,ann,d1,a,,3.5", "1,ann,d1,b,,5"], "whole numbers"),
        (["1,ann,d1,a,,1", "1,ann,d1,b,,1"], "at most one of two sets"),
        (["1,ann,d1,b=c,oil,1"], "not a valid source name"),
        (["1,ann,d1,a,oil,1", "1,ann,d1,b,oil,1", "2,bo,d1,a,oil,0", "2,bo,d1,b,gas,0"], "but not for b"),
    ],
)
def test_what_a_study_cannot_store_is_refused_and_nothing_is_stored(corpus, votes_file, keyjury, rows, cause):
    with pytest.raises(CommandError, match=cause):
        keyjury("import_votes", "copy", votes_file(*rows), "--corpus", "news")
    assert not Study.objects.exists() and Run.objects.count() == 2


def test_criteria_must_have_the_same_votes(corpus, votes_file, keyjury):
    rows = ["1,ann,d1,a,oil,1,fit", "1,ann,d1,a,gas,0,fit", "1,ann,d1,a,oil,1,form"]
    with pytest.raises(CommandError, match="same things for “fit” and “form”"):
        keyjury("import_votes", "copy", votes_file(*rows, header=f"{HEADER},criterion"), "--corpus", "news")


def test_an_interrupted_import_leaves_nothing(corpus, votes_file):
    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        importing.import_votes("copy", corpus, votes_file("1,ann,d1,b,oil,1"), importing.Meaning(), progress=cancel)
    assert not (Study.objects.exists() or Answer.objects.exists()) and Run.objects.count() == 2


def test_imported_votes_can_be_topped_up_but_not_opened(corpus, votes_file, keyjury):
    rows = [f"{d},ann,d{d},a,{p},{v},{r},a" for d in (1, 2) for r, p, v in [(1, "oil", "Y"), (2, "gas", "N")]]
    keyjury("import_votes", "copy", votes_file(*rows, header=RANKED), "--corpus", "news", "--scale", "N,I,Y")
    keyjury("create_study", "next", "--continues", "copy", "--sources", "new", "--top-up")
    cast_votes(Study.named("next"), {"wind": 1, "oil": 2, "gas": 0}.get)
    scores = json.loads(keyjury("evaluate", "news", "--judged-by", "copy", "--format", "json"))["tables"]
    assert {row["source"]: row["precision"] for row in scores["judged_scores"]} == {"a": 0.5, "new": 0.75}
    with pytest.raises(CommandError, match="came from a file"):
        keyjury("study", "copy", "open")


@pytest.mark.slow
def test_the_page_and_the_api_import_for_the_corpus_owner(db):
    ada, ben = Researcher("eve"), Researcher("ben")
    corpus = store_corpus([{"text": "Oil.", "lists": {"a": ["oil", "gas"]}}], owner=ada.user)
    rows = [RANKED, "1,Ann M/1,d1,a,oil,Y,1,a", "1,Ann M/1,d1,a,gas,N,2,a", "2,bo,d1,a,oil,I,1,a"]

    def file():
        return SimpleUploadedFile("votes.csv", "\n".join(rows).encode())

    page = ada.press(ada.open("/corpora/news/votes/"), "Import the votes", file=file(), slug="copy")
    assert "must be a number" in page.text and "--" not in page.text
    page = ada.press(page, "Import the votes", file=file(), scale="N,I,Y")
    assert "Imported 2 submissions by 2 judges on 1 document" in page.text
    pages = ["", "?page=for-your-paper", "judges/", "judges/Ann M/1/", "documents/0/", "cleansing/", "disagreements/"]
    for end in [*pages, "settings/", "settings/edit/", "settings/preview/", "models/"]:
        assert ada.client.get(f"/studies/copy/{end}").status_code == 200, end
    corpus.shared_with.add(ben.user)
    for who, status in [(ben, 403), (ada, 200)]:
        sent = who.api().upload("corpora/news/votes/upload", slug="second", file=file(), scale="N,I,Y", missing=["?"])
        assert sent.status_code // 10 == status // 10
    assert Study.named("second").owner == ada.user


def test_the_tib_study_gives_its_published_precision(public_data, keyjury, imported):
    tib = public_data / "data" / "studies" / "tib"
    keyjury("import_corpus", tib / "documents.csv", "--name", "tib", "--vocabulary", tib / "subjects.csv")
    keyjury("import_keyphrases", "tib", tib / "system1.csv", "--source", "system1")
    study = imported(tib / "votes.csv", "--scale", "N,I,Y", corpus="tib")
    assert sum(map(len, study.answers.values_list("values", flat=True))) == len(
        votes_in((tib / "votes.csv").read_text())
    )
    assert list(Corpus.named("tib").sources()) == ["system1", "system2", "system3"]
    for gains, published in [("0,1,1", [0.448, 0.52, 0.82]), ("0,0,1", [0.296, 0.392, 0.604])]:
        votes = grades_of(study, gains=gains).votes  # the published figures use each system's own grades
        first_five = votes.groupby("submission").head(5).groupby("submission")["gain"].sum() / 5
        systems = dict(study.answers.values_list("pk", "scores__0__0"))
        assert first_five.groupby(systems).mean().tolist() == pytest.approx(published)
    scores = json.loads(keyjury("evaluate", "tib", "--judged-by", "copy", "--top", "5", "--format", "json"))["tables"]
    assert [row["judged"] for row in scores["judged_scores"]] == [1, 1, 1]
    assert [row["winner"] for row in scores["judged_pairs"]] == [None] * 3  # each system had a pass of its own


def test_added_phrases_keep_their_grades(corpus, keyjury, imported, tmp_path):
    keyjury("create_study", "trial", "--corpus", "news", "--sources", "a", "--add-phrases")
    cast_votes(study := Study.named("trial"), lambda phrase: 0)
    study.answers.update(indispensable=["the sea"])
    (path := tmp_path / "votes.csv").write_bytes(keyjury("export_votes", "trial").encode())
    imported(path)
    assert graded(keyjury)["d1", "the sea"] == (1, 1)


@pytest.mark.parametrize(
    ("asked", "expected"), [([], ["judge-000002", "judge-000001"]), (["--recruiter-ids"], ["Zoe", "A1MTURK"])]
)
def test_an_archive_has_the_files_names_of_judges_only_on_request(corpus, keyjury, tmp_path, asked, expected):
    key = corpus.documents.first().key
    (path := tmp_path / "votes.csv").write_text(f"{HEADER}\n1,Zoe,{key},a,oil,1\n2,A1MTURK,{key},a,oil,0\n")
    keyjury("import_votes", "copy", path, "--corpus", "news")
    keyjury("export_study", "copy", tmp_path / "copy.zip", *asked)
    with zipfile.ZipFile(tmp_path / "copy.zip") as archive:
        assert any(b"A1MTURK" in archive.read(name) for name in archive.namelist()) == bool(asked)
    keyjury("import_study", tmp_path / "copy.zip", "--slug", "moved")
    assert list(Study.named("moved").answers.order_by("pk").values_list("judge__code", flat=True)) == expected


def test_missing_votes_are_still_mentioned_after_an_exclusion_and_an_export(corpus, votes_file, imported, keyjury):
    rows = ["1,ann,d1,a,oil,1,1,a", "1,ann,d1,a,gas,-9,2,a", "2,bo,d1,a,oil,0,1,a"]
    study = imported(votes_file(*rows, header=RANKED), "--missing=-9")
    exclude(study, "Careless", answers=study.answers.filter(values=[0]))
    for command in ("report", "export_votes"):
        assert " ".join(keyjury(command, "copy").split()).count("leave out 1 missing vote") == 1


def test_a_scale_that_nobody_stated_is_not_exported_as_known(corpus, votes_file, imported, keyjury, tmp_path):
    imported(votes_file("1,ann,d1,a,,4", "1,ann,d1,new,,2", "2,bo,d1,a,,3", "2,bo,d1,new,,5"))
    (path := tmp_path / "again.csv").write_text(text := keyjury("export_votes", "copy"))
    assert {row["scale"] for row in csv.DictReader(io.StringIO(text))} == {""}
    keyjury("import_votes", "again", path, "--corpus", "news")
    assert Study.named("again").imported["scale_assumed"]


@pytest.mark.parametrize(
    ("carried", "offered"), [({}, True), ({"pooled": True}, False), ({"closed_because": Study.Reason.DECIDED}, False)]
)
def test_the_final_analysis_is_offered_only_where_it_would_be_given(corpus, votes_file, imported, carried, offered):
    study = imported(votes_file("1,ann,d1,a,oil,1,1,a", "2,bo,d1,a,oil,0,1,a", header=RANKED))
    study.imported |= carried
    assert final_on_request(study) == offered
