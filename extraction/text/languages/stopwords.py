"""Function words only: a general stop list would remove words such as "interest" and "system", which are topics."""

from functools import cache

from extraction.text.languages.codes import ELISIONS, ENGLISH
from extraction.text.normal import normalise

_WORDS = """
    a an the this that these those each every either neither any some no none all both half several many much more most
    few fewer less least other others another such same own enough

    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
    herself it its itself they them their theirs themselves one ones who whom whose which what whoever whatever
    whichever anyone anybody anything someone somebody something everyone everybody everything nobody nothing

    aboard about above across after against along alongside amid among amongst around as at before behind below beneath
    beside besides between beyond by despite down during except for from in inside into like near of off on onto out
    outside over per since than through throughout till to toward towards under underneath unlike until unto up upon
    versus via vs with within without

    and or nor but yet so if unless because although though while whilst whereas whether when whenever where wherever
    whereby wherein why how and/or

    be am is are was were been being have has had having do does did doing done can cannot could may might must shall
    should will would ought said say says

    not yes again ago almost already also always else elsewhere even ever furthermore hence here however indeed instead
    just maybe meanwhile moreover namely never nevertheless nonetheless now often once only otherwise perhaps quite
    rather respectively sometimes somewhat soon still then there thereby therefore thereof thus together too very

    al cf e.g. eg et etc i.e. ie mr mrs ms

    ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't shouldn't wasn't weren't won't
    wouldn't i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's
    it'll they're they've they'd they'll that's there's here's what's who's let's
"""
STOP_WORDS = frozenset(_WORDS.split())

# In capitals, these name a country, a trade and an organisation.
_ACRONYMS = frozenset({"US", "IT", "WHO"})


# The other languages' lists come from stopwordsiso. They hold these nouns and adjectives too, which can be topics.
_TOPICS = {
    "de": "ag ei gott mann mensch menschen mittel ordnung recht rechte suche wissen zeit",
    "es": "acuerdo empleo estado estados general pais poder tiempo trabajo valor verdad",
    "fr": "droite effet essai force mine naturel naturelle naturelles parole valeur voie état",
    "it": "casa città consiglio governo lavoro ministro mondo nazionale paese persone stato tempo uomo vita",
    "pt": "apoio conselho direita estado grupo obra poder povo sistema tempo trabalho valor viagem área",
    "ru": "вода война город голова дело деньги дом дорога душа женщина жизнь земля книга машина мать мир мира народ "
    "отец работа россия русский свет сила слово стол страна труд человек",
}
# In a language without a list, words as short as this are taken for function words.
_SHORT = 2


@cache
def _listed(language: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    words = set(map(normalise, stopwords(language))) - set(_TOPICS.get(language, "").split())
    # Arabic joins "and" to the next word.
    return frozenset(words | {f"و{word}" for word in words if language == "ar"})


def is_stop_word(word: str, language: str = ENGLISH) -> bool:
    if language == ENGLISH:
        return normalise(word) in STOP_WORDS and word not in _ACRONYMS
    if language in ELISIONS and ELISIONS[language].fullmatch(word):
        return True
    if len(word) > 1 and word.isupper():  # "EU" is no pronoun, even in Portuguese
        return False
    listed = _listed(language)
    # Scripts without letter case, such as Korean, write whole words with one or two signs.
    is_short = len(word) <= (1 if listed else _SHORT) and word.lower() != word.upper()
    return is_short or normalise(word) in listed
