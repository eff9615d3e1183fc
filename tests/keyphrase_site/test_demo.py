import hashlib
import random
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from extraction.errors import UserError
from judging.models import Study
from keyphrase_site import demo
from tests.support.http_judges import Judge
from tests.support.judges import Visitor

ARTICLE = """<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" NEWID="1">
<TOPICS><D>grain</D><D>wheat</D><D>corn</D><D>oat</D><D>ship</D></TOPICS>
<TEXT><TITLE>HARBOUR LOADS GRAIN</TITLE><BODY>The harbour loaded wheat, corn and oats onto ships.</BODY></TEXT>
</REUTERS>
"""


def test_ticks_made_in_the_demo_reach_its_dashboard_and_survive_a_second_run(installation, page):
    with installation.serve(command="demo") as server:
        printed = dict(re.findall(r"^([\w' ]+): +(\S+)$", server.log.read_text(), re.MULTILINE))
        page.goto(printed["Judges' link"])
        page.locator("[name=phrase]").first.check()
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_text("1 done")).to_be_visible()

        page.goto(printed["Live results"])
        page.locator("[name=username]").fill(printed["User name"])
        page.locator("[name=password]").fill(printed["Password"])
        page.keyboard.press("Enter")
        submissions = page.locator("#count-submissions")
        expect(submissions).to_have_text("1", timeout=30_000)
        Judge(server.port, "/s/demo/", random.Random(0)).judge()
        expect(submissions).to_have_text("2", timeout=30_000)
        page.goto(printed["Simulated study"])
        expect(page.locator("main")).to_contain_text("imulated")

    with installation.serve(command="demo") as server:
        assert printed["Password"] in server.log.read_text()
    assert "demo\topen\t2 submissions" in installation.run("study").stdout


@pytest.fixture
def mirror(tmp_path, settings, monkeypatch):
    """The official address, moved to a local server."""
    settings.KEYJURY_HOME = tmp_path
    (tmp_path / "served").write_text(ARTICLE)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(demo, "REUTERS_URL", f"http://127.0.0.1:{server.server_port}/served")
        yield tmp_path
        server.shutdown()


def test_a_download_is_kept_only_with_the_right_checksum(mirror, monkeypatch):
    with pytest.raises(UserError, match="checksum"):
        demo.download_reuters(print)
    assert not list(mirror.glob("reuters*"))
    monkeypatch.setattr(demo, "REUTERS_SHA256", hashlib.sha256(ARTICLE.encode()).hexdigest())
    assert demo.download_reuters(print).read_text() == ARTICLE


def test_a_failed_download_names_the_way_out(mirror):
    (mirror / "served").unlink()
    with pytest.raises(UserError, match="demo --reuters PATH"):
        demo.download_reuters(print)


@pytest.mark.django_db
def test_moving_the_demo_to_reuters_keeps_the_samples_votes(mirror):
    demo.set_up(False, print)
    judge = Visitor(Study.named("demo"))
    judge.answer(judge.open())
    (mirror / "reut2-000.sgm").write_text(ARTICLE)
    demo.set_up(mirror / "reut2-000.sgm", print)
    demo.set_up(False, print)
    assert Study.named("demo").corpus.name == "reuters"
    assert Study.objects.get(corpus__name="sample").answers.count() == 1
    assert not list(mirror.glob("reuters21578*"))
