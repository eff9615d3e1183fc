"""A design or an option is added in one place, as docs/architecture.md says."""

import subprocess
import sys

import pytest

from judging.setup.options import Options


@pytest.mark.slow
def test_a_toy_design_and_a_toy_option_work_everywhere(pytestconfig):
    """In a new process, because the command, the form and the API read the designs and options when they load."""
    arguments = ["-q", "-p", "tests.judging.designs.toy_catalogue", "tests/judging/designs/toy_study.py"]
    command = [sys.executable, "-m", "pytest", *arguments]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_secret_options_are_listed_only_when_asked_for():
    options = Options(shuffle=True, completion_code="C0DE", return_url="https://example.org/done")
    assert [value for _, value in options.chosen()] == ["Yes"]
    assert [value for _, value in options.chosen(secrets=True)] == ["Yes", "C0DE", "https://example.org/done"]
