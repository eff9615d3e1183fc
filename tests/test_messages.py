"""Advice about flags and commands reaches the command line, and no page or API response."""

import ast
import re
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from analysis.evaluation.settings import Settings
from extraction.errors import UserError
from extraction.models import Corpus
from tests.support.factories import make_corpus, store_corpus

ROOT = Path(__file__).parent.parent
ADVICE = re.compile(r"(?<![\w-])--[a-z]|\bkeyjury [a-z]")
# These modules run only under a command.
COMMAND_LINE = re.compile(r"/management/|extraction/common/command\.py")


def texts(node):
    """The strings in a piece of code, apart from docstrings, `command=` arguments and argparse's own."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (
        (isinstance(node, ast.keyword) and node.arg == "command")
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Call) and re.search("add_argument|ArgumentTypeError|Field", ast.unparse(node.func)))
    ):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


@pytest.mark.slow
@pytest.mark.parametrize("package", ["extraction", "judging", "analysis", "workspace"])
def test_shared_code_names_flags_and_commands_only_as_command_line_advice(package):
    files = [path for path in (ROOT / package).rglob("*.py") if not COMMAND_LINE.search(path.as_posix())]
    found = [(path.name, text) for path in files for text in texts(ast.parse(path.read_text("utf-8")))]
    assert found
    assert [(name, text) for name, text in found if ADVICE.search(text)] == []


def test_pages_name_commands_only_for_running_the_server():
    pages = " ".join(path.read_text("utf-8") for path in (ROOT / "templates").rglob("*.html"))
    named = set(re.findall(r"\bkeyjury (\w+)", pages))
    assert pages and named <= {"serve", "worker", "createsuperuser", "changepassword", "axes_reset_username"}


def test_only_a_command_adds_the_advice_of_an_error(db):
    with pytest.raises(UserError) as refusal:
        Corpus.named("absent")
    assert not ADVICE.search(str(refusal.value))
    with pytest.raises(CommandError, match=r"no corpus named 'absent'.* `keyjury import_corpus`"):
        call_command("extract", "absent")


def test_only_a_command_adds_the_advice_of_a_note(db):
    from workspace.browsing import scores

    lists = [{"author": ["oil"], "tf": ["oil"]}, {"author": ["gas"]}]
    corpus = store_corpus([{"key": f"d{n}", "text": "oil and gas", "lists": each} for n, each in enumerate(lists)])
    note = scores(corpus, Settings(top="5", match=("exact",)), None).tables[0].note
    assert "tf has no list for 1 of 2 documents" in note and not ADVICE.search(note)
    call_command("evaluate", "news", stdout=StringIO(), stderr=(said := StringIO()))
    assert "--covered" in said.getvalue()


def test_each_interface_shows_a_warning_in_its_own_way(db):
    from judging.setup.creation import create_study
    from judging.setup.options import Options
    from workspace.jobs.tasks import created

    corpus = make_corpus()
    call_command("create_study", "a", corpus="news", sources=["author"], stdout=StringIO(), stderr=(said := StringIO()))
    assert "Warning: With one source" in said.getvalue()
    outcome = created(create_study("b", corpus, ["author"], Options()))
    assert outcome["warnings"] == outcome["notes"] and outcome["warnings"][0].startswith("With one source")
