import json
import socket
import subprocess
import sys

import pytest
from django.core.management import get_commands

from keyphrase_site.cli import APPS
from tests.support.installation import ROOT, SAMPLE, Installation

OURS = sorted(name for name, app in get_commands().items() if app in APPS)


def test_help_lists_our_commands_first_and_loads_no_heavy_library(installation):
    result = installation.run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert sorted(line.split()[0] for line in result.stdout.splitlines() if line.startswith("  ")) == OURS
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "django" in loaded and not loaded & {"numpy", "pandas", "scipy", "nltk", "sklearn", "matplotlib", "ninja"}


def test_every_command_is_in_the_docs():
    docs = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    assert [name for name in OURS if f"keyjury {name}" not in docs] == []


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["report", "nothing"], {}, "no study named"),
        (["study"], {"KEYJURY_URL": "example.org"}, "KEYJURY_URL must"),
        (["study"], {"KEYJURY_RATE_LIMIT": "many"}, "KEYJURY_RATE_LIMIT must"),
        (["study"], {"DATABASE_URL": "mysql://x"}, "DATABASE_URL must"),
        (["study"], {"DATABASE_URL": "postgresql://%2Fno%2Fsuch%2Ffolder/x"}, "database"),
        (["simulate", "x", "--submissions", "0", "--judges", "1"], {}, "1 or more"),
    ],
)
@pytest.mark.slow
def test_a_mistake_gets_a_line_or_two_and_no_traceback(tmp_path, arguments, variables, message):
    result = Installation(tmp_path).run(*arguments, check=False, **variables)
    assert result.returncode and not result.stdout
    assert message in result.stderr and len(result.stderr.splitlines()) <= 2


@pytest.mark.slow
def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = Installation(tmp_path).run("serve", "--port", taken.getsockname()[1], check=False)
    assert "Choose another --port" in result.stderr


@pytest.mark.slow
def test_the_key_and_the_database_are_private_and_each_installations_own(tmp_path):
    homes = [tmp_path / "a", tmp_path / "b"]
    for home in homes:
        Installation(home).run("study")
        assert {(home / name).stat().st_mode & 0o077 for name in ("secret_key", "keyjury.sqlite3")} == {0}
    assert len({(home / "secret_key").read_text() for home in homes}) == 2


@pytest.mark.parametrize("command", ["methods", "migrate", "makemigrations --dry-run"])
@pytest.mark.slow
def test_the_database_is_private_whichever_command_comes_first(tmp_path, command):
    Installation(tmp_path).run(*command.split())
    assert (tmp_path / "keyjury.sqlite3").stat().st_mode & 0o777 == 0o600


def test_a_database_that_all_can_read_becomes_private_with_its_log(tmp_path):
    files = [tmp_path / f"keyjury.sqlite3{ending}" for ending in ("", "-wal", "-shm")]
    for file in files:
        file.touch()
        file.chmod(0o644)
    Installation(tmp_path).run("--version")
    assert [file.stat().st_mode & 0o777 for file in files] == [0o600] * 3


def run_after(change, installation, *arguments, **variables):
    """The command, in a Python that describes itself as another."""
    installation.program = [sys.executable, "-c", f"{change}; from keyphrase_site.cli import main; main()"]
    return installation.run(*arguments, check=False, PYTHONPATH=str(ROOT), **variables)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("import sys; sys.version_info = (3, 10, 13)", "needs Python 3.11 or later"),
        ("import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1)", "needs SQLite 3.35 or later"),
    ],
)
def test_a_python_or_sqlite_that_is_too_old_is_named(tmp_path, change, cause):
    result = run_after(change, Installation(tmp_path), "study")
    assert result.returncode and cause in result.stderr and len(result.stderr.splitlines()) == 1


def test_postgresql_is_reached_without_kerberos_on_macos(tmp_path):
    script = "import os, sys, django_stubs_ext, environ, keyphrase_site.home; sys.platform = 'darwin'"
    script += "; import keyphrase_site.settings; sys.exit(os.environ['PGGSSENCMODE'])"
    assert run_after(script, Installation(tmp_path), DATABASE_URL="postgresql:///x").stderr == "disable\n"


def test_serving_judges_loads_no_heavy_library(tmp_path):
    script = "from keyphrase_site import wsgi, urls; import sys; print(*{'pandas', 'scipy', 'nltk'} & set(sys.modules))"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=Installation(tmp_path).env, capture_output=True
    )
    assert (result.returncode, result.stdout.strip()) == (0, b"")


def test_a_study_is_made_from_files_of_ids_and_practice_items(installation):
    ids = [json.loads(line)["id"] for line in SAMPLE.read_text().splitlines()[:3]]
    (installation.home / "ids.txt").write_text("\r\n".join(ids) + "\r\n\r\n", encoding="utf-16")
    (installation.home / "practice.csv").write_text(
        "Text,Suitable,Unsuitable\nFrost hit coffee.,frost; coffee,tennis\n"
    )
    installation.run("import_corpus", SAMPLE, "--name", "news")
    installation.run("extract", "news")
    files = ["--documents", "ids.txt", "--practice", "practice.csv"]
    made = installation.run(
        "create_study", "x", "--corpus", "news", "--preset", "hussey", "--recruiter", "invitation", *files
    )
    assert "3 of 40 documents qualify" in made.stderr and made.stdout == "http://127.0.0.1:8000/s/x/\n"
    assert "/s/x/?invitation=" in installation.run("invite", "x", "Expert A").stdout
    assert "\tpaused\t" in installation.run("study", "x", "pause").stdout


def test_the_second_test_of_hussey_et_al_runs_on_reuters(installation, public_data):
    installation.run("import_corpus", public_data / "data/reuters21578.tar.gz", "--name", "reuters")
    installation.run("extract", "reuters", "--methods", "synonym,random")
    sources = ["--sources", "author,synonym,random", "--min-author-keyphrases", 5]
    assert "125 of 21,578" in installation.run("create_study", "second", "--corpus", "reuters", *sources).stderr
    installation.run("simulate", "second", "--submissions", 176, "--judges", 20)
    selections = json.loads(installation.run("report", "second", "--format", "json").stdout)["tables"]["selections"]
    assert [(row["available"], row["possible"]) for row in selections] == [(625, 880)] * 3
