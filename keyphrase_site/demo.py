"""What `keyjury demo` sets up. Each step is skipped when it is done already, so running it again keeps the votes."""

import hashlib
import secrets
import shutil
import urllib.request
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User

from extraction import importing, pipeline
from extraction.errors import UserError
from extraction.models import Corpus
from extraction.options import Extraction
from judging import lifecycle, simulation
from judging.models import Study
from judging.setup import creation
from judging.setup.presets import PRESETS
from keyphrase_site.home import private_file

REUTERS_URL = "https://kdd.ics.uci.edu/databases/reuters21578/reuters21578.tar.gz"
REUTERS_SHA256 = "3bae43c9b14e387f76a61b6d82bf98a4fb5d3ef99ef7e7075ff2ccbcf59f9d30"
STUDY, SIMULATED, RESEARCHER = "demo", "demo-simulated", "researcher"
PRESET = PRESETS["hussey"]

Say = Callable[[str], None]


def download_reuters(say: Say) -> Path:
    path = settings.KEYJURY_HOME / "reuters21578.tar.gz"
    if path.exists():
        return path
    say(f"Downloading {REUTERS_URL} (8 MB; Reuters allows its use for research only).")
    way_out = "Get the archive yourself, and run `keyjury demo --reuters PATH`."
    partial = path.with_suffix(".part")
    try:
        with urllib.request.urlopen(REUTERS_URL, timeout=60) as response, partial.open("wb") as file:
            shutil.copyfileobj(response, file)
        if hashlib.sha256(partial.read_bytes()).hexdigest() != REUTERS_SHA256:
            raise UserError(f"The download does not have the official checksum, and was discarded. {way_out}")
        return partial.rename(path)
    except OSError as error:
        raise UserError(f"Reuters-21578 could not be downloaded: {error}. {way_out}") from None
    finally:
        partial.unlink(missing_ok=True)


def ensure_corpus(name: str, path: Callable[[], Path], say: Say) -> Corpus:
    if not Corpus.objects.filter(name=name, ready=True).exists():
        file = path()
        say(f"Importing the corpus {name}.")
        importing.import_corpus(file, name)
    corpus = Corpus.named(name)
    if missing := [source for source in PRESET.sources[1:] if source not in corpus.sources()]:
        say(f"Extracting {' and '.join(missing)} keyphrases.")
        pipeline.extract(corpus, Extraction(tuple(missing)))
    return corpus


def ensure_study(slug: str, corpus: Corpus, say: Say) -> Study:
    """A demo on another corpus makes way, and is kept under another name if it holds real votes."""
    old = Study.objects.ready().filter(slug=slug).first()
    if old and old.corpus == corpus:
        return old
    if old and old.answers.filter(judge__simulated=False).exists():
        old.change(slug=f"{slug}-{old.pk}")
        say(f"The earlier {slug} study and its votes are kept as {old.slug}.")
    elif old:
        lifecycle.delete_study(old)
    return creation.create_study(slug, corpus, PRESET.sources, PRESET.options).study


def set_up(reuters: Path | bool, say: Say) -> None:
    """`reuters` is the corpus's path, True to download it, or False for the sample."""
    earlier = Study.objects.filter(slug=STUDY).first()
    if reuters:
        corpus = ensure_corpus("reuters", lambda: reuters if isinstance(reuters, Path) else download_reuters(say), say)
    elif earlier:
        corpus = earlier.corpus
    else:
        corpus = ensure_corpus("sample", lambda: settings.ASSETS / "fixtures" / "sample.jsonl", say)
    ensure_study(STUDY, corpus, say)
    simulated = ensure_study(SIMULATED, corpus, say)
    if not simulated.answers.exists():
        # The size and the tick rates of the second test of Hussey et al.
        rates = {"author": 0.37, "synonym": 0.09, "random": 0.11}
        simulation.simulate(simulated, submissions=min(176, 22 * simulated.size), judges=22, rates=rates)


def password() -> str | None:
    """The demo researcher's generated password; None once someone has chosen their own."""
    file = private_file(settings.KEYJURY_HOME / "demo_password")
    user = User.objects.filter(username=RESEARCHER).first()
    if user is None:
        file.write_text(file.read_text() or secrets.token_hex(8))
        user = User.objects.create_superuser(RESEARCHER, password=file.read_text())
    return file.read_text() if user.check_password(file.read_text()) else None
