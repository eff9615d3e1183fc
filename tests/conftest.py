import os
import shutil

import pytest
from hypothesis import settings

from tests.support.data import DATA, NO_DATA, data_folder
from tests.support.installation import Installation, scratch_database

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SLOW_FIXTURES = {"browser", "installation", "public_data"}
SLOW_FOLDERS = ("tests/deploy/", "tests/faults/")


@pytest.fixture(scope="session")
def public_data():
    if not DATA:
        pytest.skip(NO_DATA)
    return data_folder()


@pytest.fixture
def installation(tmp_path):
    """A fresh KeyJury driven through its command, on the kind of database that the suite runs on."""
    with scratch_database(os.environ.get("DATABASE_URL")) as url:
        yield Installation(tmp_path / "home", url)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop running in this thread, which Django would mistake for asynchronous code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or item.nodeid.startswith(SLOW_FOLDERS):
            item.add_marker(pytest.mark.slow)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail if a test skips, unless it lacks the public data.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and NO_DATA not in report.longrepr[-1]:
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report
