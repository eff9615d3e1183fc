import gettext
import re

import pytest
from django.conf import settings

from extraction.errors import UserError
from judging.designs import DESIGNS
from judging.designs.scales import with_order
from judging.setup.options import PAGE_LANGUAGES, Options
from tests.support.factories import make_corpus, make_study
from tests.support.installation import ROOT
from tests.support.judges import Visitor

LOCALE = ROOT / "judging/locale"
MESSAGE = re.compile(r'(?:\b_|gettext|gettext_noop)\(\s*"([^"]+)"')
PLACEHOLDER = re.compile(r"%\(\w+\)s")


def test_every_language_on_offer_has_a_catalogue():
    assert {"en", *(folder.name for folder in LOCALE.iterdir())} == set(PAGE_LANGUAGES) == set(dict(settings.LANGUAGES))


@pytest.mark.parametrize("language", PAGE_LANGUAGES[1:])
def test_every_sentence_that_judges_see_is_translated_and_compiled(language):
    catalogue = LOCALE / language / "LC_MESSAGES/django"
    files = [*ROOT.glob("judging/**/*.py"), *ROOT.glob("templates/judging/*")]
    used = {message for file in files for message in MESSAGE.findall(file.read_text())}
    written = dict(re.findall(r'msgid "(.+)"\nmsgstr "(.+)"', catalogue.with_suffix(".po").read_text()))
    with catalogue.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert used == written.keys()
    assert {message: compiled.gettext(message) for message in used} == written
    assert all(PLACEHOLDER.findall(english) == PLACEHOLDER.findall(other) for english, other in written.items())


@pytest.mark.parametrize("scale", ["Bueno,Regular,Malo", "Très bon,Moyen,Mauvais", "Bom,Médio,Ruim", "Hyvä,Huono"])
def test_labels_that_start_with_the_best_are_noticed_in_each_language(scale):
    with pytest.raises(UserError, match="may be better than"):
        with_order(Options(design="set-rating", scale=scale))
    assert with_order(Options(design="set-rating", scale=",".join(scale.split(",")[::-1]))).scale_order == "worst-first"


@pytest.mark.django_db
@pytest.mark.parametrize("design", DESIGNS)
def test_the_text_and_its_phrases_are_marked_with_their_own_language(design):
    corpus = make_corpus()
    corpus.language = "pl"
    corpus.save()
    page = Visitor(make_study(corpus=corpus, design=design, language="de")).open()

    def languages(words):
        return set(page.all(f"//*[contains(text(), '{words}')]/ancestor-or-self::*[@lang][1]/@lang"))

    assert languages("Story") == languages(f"{page.document}n0") == {"pl"}
    assert languages("Dokument") == languages("Absenden") == {"de"}


@pytest.mark.django_db
@pytest.mark.parametrize("criteria", [[], ["Fit: Does it fit?", "Tone: Is it polite?"]])
def test_two_sets_are_not_named_by_their_side_because_a_phone_can_stack_them(criteria):
    judge = Visitor(make_study(design="set-preference", criterion=criteria))
    page = judge.open()
    text = judge.send(page, page.form()).text.lower()
    assert "the first set, the second set or neither" in text and "left" not in text and "right" not in text
