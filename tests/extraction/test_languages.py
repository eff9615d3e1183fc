"""Corpora in languages other than English. The sample texts are model-written."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from extraction.errors import UserError
from extraction.methods import extract, train
from extraction.models import Corpus
from extraction.text.languages.codes import STEMMED, language_code
from extraction.text.languages.detection import detect
from extraction.text.languages.stems import nltk_stem
from extraction.text.match import rule_named
from extraction.text.scores import score
from judging.setup.creation import create_study
from judging.setup.options import Options
from judging.setup.pooling import leading, pool
from judging.setup.spelling import Spelling
from tests.support.factories import make_study, store_corpus
from tests.support.judges import Visitor
from tests.support.keyphrase_sets import load, mean_f1

# Each language's text, the topic that it repeats, and stop words of it that no phrase may start or end with.
SAMPLES = {
    "de": (
        "Die Bibliothek der Stadt wird im Mai geschlossen, weil die Bibliothek ein neues Dach braucht. Auch andere "
        "Bibliotheken sind von den Kosten betroffen, die der Landtag nicht tragen will.",
        "Bibliothek",
        "die der im ein von den",
    ),
    "fr": (
        "Dans un rapport, la banque dit que l'économie ralentit. L’économie souffre de la hausse des prix, et dans un "
        "an les effets sur l'économie seront plus graves qu'en mars.",
        "économie",
        "dans un la de des l' qu'",
    ),
    "pt": (
        "O governo disse que a vacina chega em março a São Paulo. A vacina é a mais cara de todas, mas as vacinas "
        "que já estão em uso não são para os idosos.",
        "vacina",
        "de que em a o as",
    ),
    "fi": (
        "Kirjasto on suljettu, koska kirjaston katto vuotaa. Kaupunki ei ole vielä päättänyt, milloin kirjasto "
        "avataan, mutta kirjastossa on jo aloitettu työt.",
        "kirjasto",
        "on ei ole mutta koska",
    ),
    "ru": (
        "В городе открылась библиотека, и это не первая библиотека на реке. Для библиотеки уже купили книги, но их "
        "пока мало, так как денег на библиотеку нет.",
        "библиотека",
        "в и не на для но",
    ),
    "ar": (
        "ارتفع سعر النفط في الأسواق بعد أن قالت الشركة إن إنتاج النفط سوف يتراجع. وفي هذا الشهر زاد الطلب على "
        "النفط من المصانع التي تعمل في المدينة.",
        "النفط",
        "في من على وفي التي",
    ),
    "pl": (
        "Nowy most w mieście jest już gotowy, ale most nie będzie otwarty przed zimą. Radni mówią, że most jest dla "
        "nich zbyt drogi i że nie ma na to pieniędzy.",
        "most",
        "w jest nie że na i",
    ),
    "hi": (
        "भारत में किसान बारिश का इंतज़ार कर रहे हैं। इस साल किसान की फसल कम है और किसान को सरकार से मदद नहीं मिली है।",
        "किसान",
        "में का की है को से",
    ),
}


def keyjury(*arguments):
    out, err = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue() or err.getvalue()


def imported(tmp_path, rows, *options):
    (tmp_path / "d.jsonl").write_text("\n".join(map(json.dumps, rows)))
    said = keyjury("import_corpus", tmp_path / "d.jsonl", "--name", "c", *options)
    return Corpus.named("c"), said


@pytest.mark.parametrize(
    ("text", "language"),
    [
        *((text, code) for code, (text, _, _) in SAMPLES.items()),
        ("The price of oil rose in March, traders said.", "en"),
        ("Bahia cocoa review. Standard Oil to form financial unit. Texas bank files plan.", "en"),
        ("Routing security in wireless ad hoc networks", "en"),
        ("Det er ikke let at finde en bog, som alle kan lide, og der er mange af dem på biblioteket.", "da"),
        ("石油价格在三月份上涨，交易员表示。", "zh"),
        ("ნავთობის ფასი მარტში გაიზარდა", "und"),
        ("123 456", "en"),
    ],
)
def test_the_language_is_detected(text, language):
    assert detect([text]) == detect([text] * 500) == language


def test_a_language_may_be_written_in_any_usual_way():
    assert {language_code(given) for given in ("de", "DE", "de-AT", "de_CH", "ger", "German")} == {"de"}
    with pytest.raises(UserError, match="not a language code"):
        language_code("Deutsch!")


@pytest.mark.parametrize("method", ["tf", "tfidf", "ranker"])
@pytest.mark.parametrize("language", SAMPLES)
def test_a_method_finds_the_topic_and_no_stop_words(language, method):
    text, topic, stop_words = SAMPLES[language]
    (phrases,) = extract([text], method, 10)
    assert topic.lower() in [phrase.lower() for phrase in phrases[:2]]
    ends = {word for phrase in phrases for word in (phrase.lower().split()[0], phrase.lower().split()[-1])}
    assert ends.isdisjoint(stop_words.split())


def test_elisions_and_names_keep_their_spelling():
    assert "chef d'orchestre" in extract(["Un chef d'orchestre, et le chef d'orchestre."], "tf", language="fr")[0]
    assert "São Paulo" in extract([SAMPLES["pt"][0]], "tf", 30)[0]


@pytest.mark.parametrize("language", [*STEMMED, "pl", "is"])
def test_odd_texts_fail_in_no_language(language):
    assert [len(found) for found in extract(["", "’ l' . 1", "Zzyzx"], "ranker", language=language)][::2] == [0, 1]


@pytest.mark.parametrize(
    ("language", "phrase", "other", "same"),
    [
        ("de", "Bibliothek", "bibliotheken", True),
        ("en", "Bibliothek", "bibliotheken", False),
        ("fr", "l’économie", "Économies", True),
        ("ru", "библиотека", "библиотеки", True),
        ("pl", "autobus", "autobuses", False),
        ("pl", "Most", "most", True),
    ],
)
def test_the_stem_rule_follows_the_language(language, phrase, other, same):
    assert score([phrase], [other], rule_named("stem", language)).accuracy == same


def test_an_arabic_stem_does_not_depend_on_the_words_before_it():
    words = SAMPLES["ar"][0].split()
    forwards = [nltk_stem(word, "ar") for word in words]
    assert [nltk_stem(word, "ar") for word in reversed(words)] == forwards[::-1]


@pytest.mark.parametrize("method", ["ranker", "kea"])
def test_a_model_keeps_the_language_that_it_was_trained_in(method):
    text, topic, _ = SAMPLES["de"]
    model = train([text, f"{text} Das Dach ist alt."], [[topic], [topic]], method)
    assert extract([text], model)[0][0] == topic
    with pytest.raises(UserError, match="trained on texts in German"):
        extract([text], model, language="fr")


@pytest.mark.django_db
def test_a_german_corpus_is_scored_and_reported_with_german_stems(tmp_path):
    row = {"text": SAMPLES["de"][0], "keyphrases": ["Bibliotheken"], "predictions": ["Bibliothek"]}
    corpus, said = imported(tmp_path, [row])
    assert "seem to be in German" in said
    report = json.loads(keyjury("evaluate", "c", "--format", "json"))
    assert report["tables"]["scores"][0]["f1"] == 1 and "language:de" in report["signature"]

    with pytest.raises(CommandError, match="synonym works only in English, and these documents are in German"):
        keyjury("extract", "c", "--methods", "tf,synonym")
    assert list(corpus.sources()) == ["author", "predictions"]
    keyjury("extract", "c", "--methods", "tf")
    assert "language=de" in corpus.source("tf").signature

    sources = ["author", "predictions"]
    assert create_study("one", corpus, sources, Options(merge_inflections=True)).study.items.get().lists == [[0], [0]]
    create_study("two", corpus, sources, Options())
    keyjury("simulate", "two", "--submissions", 2, "--judges", 2, "--rates", "author=1,predictions=1")
    (tmp_path / "votes.csv").write_text(keyjury("export_votes", "two"))
    for subject in (["two"], ["--votes", tmp_path / "votes.csv"]):
        report = json.loads(keyjury("report", *subject, "--match", "stem", "--format", "json"))
        assert {row["f1"] for row in report["tables"]["precision_recall"]} == {1}
        assert "corpus_language:de" in report["signature"]


@pytest.mark.django_db
def test_a_language_without_a_stemmer_is_matched_exactly_and_says_so(tmp_path):
    _, said = imported(tmp_path, [{"text": "x", "keyphrases": ["bus"], "predictions": ["buses"]}], "--language", "sk")
    assert "no stemmer for Slovak" in said and "no stemmer for Slovak" in keyjury("evaluate", "c")
    assert json.loads(keyjury("evaluate", "c", "--format", "json"))["tables"]["scores"][0]["f1"] == 0


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("corpus_language", "chosen", "shown"),
    [
        ("de", "", "de"),
        ("fi", "", "fi"),
        ("pt", "", "pt"),
        ("fr", "es", "es"),
        ("de", "en", "en"),
        ("pl", "", "en"),
        ("en", "de", "de"),
    ],
)
def test_the_judges_pages_follow_the_corpus_unless_a_language_is_chosen(tmp_path, corpus_language, chosen, shown):
    corpus, _ = imported(tmp_path, [{"text": "x", "keyphrases": ["y"]}], "--language", corpus_language)
    study = create_study("s", corpus, ["author"], Options(language=chosen)).study
    assert Visitor(study).open().all("/html/@lang") == [shown]


@pytest.mark.django_db
@pytest.mark.parametrize("stored_as", ["de", "en"])
def test_in_german_case_shows_neither_the_source_nor_what_the_text_holds(stored_as):
    documents = [
        {"text": SAMPLES["de"][0], "lists": {"a": ["klimapolitik", "SPD"], "b": ["Landtag", "neues Dach"]}},
        {"text": "Die Straße ist voll.", "lists": {"a": ["Verkehr"], "b": ["straße"]}},
    ]
    corpus = store_corpus(documents)
    corpus.language = stored_as
    first = make_study(corpus=corpus, sources="ab", attention_checks=2).items.get(document__key="d1")
    assert first.phrases == ["KLIMAPOLITIK", "LANDTAG", "NEUES DACH", "SPD"]
    assert sorted(first.decoys) == ["STRAẞE", "VERKEHR"]


@pytest.mark.parametrize(
    ("spelling", "offered", "shown"),
    [
        (Spelling(language="fr", texts=["Il va à Lyon. Climat et prix."]), ["lyon", "CLIMAT"], ["climat", "Lyon"]),
        (Spelling(language="de", labels={"eu": "EU"}), ["eu", "recht auf asyl"], ["EU", "Recht auf Asyl"]),
        (Spelling(labels={"oil": "Oil"}), ["OIL", "gas prices"], ["Gas prices", "Oil"]),
    ],
)
def test_words_that_the_text_lacks_follow_the_other_texts_or_the_vocabulary(spelling, offered, shown):
    assert pool([leading(offered, None, str.lower)], "", spelling).phrases == shown


def test_a_capital_that_only_opens_a_sentence_is_not_shown():
    spelling = Spelling(language="fi", texts=["Vanha kirkko"])
    assert pool([{"kirkko": "kirkko"}], "Kirkko on vanha.", spelling).phrases == ["kirkko"]


def test_a_word_seen_only_at_the_start_of_a_sentence_is_spelled_like_one_that_the_text_lacks():
    body = "Öljyn hinta laskee. Turun satama kasvaa. Sauli Niinistö puhui. OPEC kokoontuu - 'pian'."
    spelling = Spelling(language="fi", texts=[body, "Hän asuu Turussa ja Lontoossa."])
    shown = ["öljy", "öljyn hinta", "Turun satama", "Lontoon", "Sauli Niinistö", "OPEC"]
    assert [spelling.spell(phrase.upper(), spelling.words_of(body)) for phrase in shown] == shown


def test_the_ranker_reaches_its_figure_on_portuguese_news(public_data):
    news = load("portuguese")
    assert mean_f1(extract(news.texts), news.keyphrases, language="pt") >= 0.27
