"""Firefox has its own rules for history, remembered ticks and Enter, so the judges' slips are tried there too."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from judging.models import Answer, Judge
from tests.support.factories import make_study

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    files = {"workspace": str(folder), "gecko_log": str(folder / "log")}
    # Firefox lets a driver switch JavaScript off only with this flag, which older drivers do not pass.
    driver = Marionette(bin=path, port=port, headless=True, app_args=["-remote-allow-system-access"], **files)
    driver.start_session()
    yield driver
    driver.cleanup()


@pytest.mark.parametrize("script", [True, False])
def test_enter_back_and_reload_keep_ticks_with_their_document(firefox, live_server, script):
    def find(selector):
        return firefox.find_elements(By.CSS_SELECTOR, selector)

    def state():
        return find("#document-id")[0].text, len(find("input:checked"))

    def tick():
        Wait(firefox).until(lambda _: not firefox.execute_script("return document.getAnimations().length"))
        find("[name=phrase]")[0].click()

    firefox.set_pref("javascript.enabled", script)
    firefox.navigate(live_server.url + make_study(f"trial-{script}".lower(), top="1").judges_path)
    assert bool(firefox.get_cookie("scripted")) == script
    tick()
    first = state()
    find("[name=phrase]")[0].send_keys(Keys.ENTER)
    assert state() == first and not Judge.objects.exists()
    find("button")[0].click()
    Wait(firefox, ignored_exceptions=Exception).until(lambda _: state()[0] != first[0])
    second = state()[0]
    firefox.go_back()
    assert state() == first
    firefox.refresh()
    assert state()[0] == first[0]
    firefox.go_forward()
    assert (state(), Answer.objects.count()) == ((second, 0), 1)
    tick()
    firefox.delete_cookie("judge")  # so the same address gives a new judge’s page
    firefox.refresh()
    assert state()[1] == 0
