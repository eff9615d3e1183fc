"""A researcher's whole way, in Chromium against a real server with its background worker."""

import re

from playwright.sync_api import expect

from tests.support.installation import PASSWORD, ROOT
from tests.support.researchers import ROWS, workbook

expect.set_options(timeout=60_000)


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def sign_in(page, url, name):
    page.goto(f"{url}/studies/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def upload(page, data):
    press(page, "Upload documents")
    page.get_by_label("File").set_input_files({"name": "news.xlsx", "mimeType": "application/zip", "buffer": data})
    press(page, "Upload and preview")


def create_study(page):
    press(page, "New study")
    page.get_by_label("Name", exact=True).fill("pilot")
    press(page, "Create and open")
    return page.get_by_label("Send this to your judges").input_value()


def make_token(page):
    press(page, "Account")
    page.get_by_label("Name of a new token").fill("notebook")
    press(page, "Create a token")
    return page.get_by_label("Your new token").input_value()


def judge_all(page, link, documents=3):
    page.goto(link)
    for _ in range(documents):
        page.locator("input[name=phrase]").first.check()
        with page.expect_navigation():
            page.get_by_role("button", name="Submit").click()


def test_a_button_ignores_a_double_click_and_works_again_after_stop(page):
    page.clock.install()
    page.set_content("<form method=post><button>Send</button></form>")
    page.add_script_tag(path=ROOT / "static" / "research.js")
    # Each form that would be sent is counted and held back, which leaves the page as Stop does.
    page.evaluate("sent = 0; addEventListener('submit', (e) => { sent += !e.defaultPrevented; e.preventDefault() })")
    click = "document.querySelector('button').click();"
    assert page.evaluate(f"{click} {click} sent") == 1
    page.clock.fast_forward(2000)
    assert page.evaluate(f"{click} sent") == 2


def test_a_workbook_becomes_a_judged_study_and_a_latex_table(installation, page, browser):
    installation.add_researcher()
    with installation.serve("--workers", 1) as server, browser.new_context() as judge:
        sign_in(page, server.url, "researcher")
        upload(page, workbook(Notes=[["Collected in May"]], News=[["My documents"], [], *ROWS]))
        press(page, "Import 3 documents")
        press(page, "Extract keyphrases")
        page.get_by_role("checkbox", name="random").check()
        press(page, "Extract")
        expect(page.get_by_role("status")).to_have_text("Added random.")  # the job's page has moved on by itself

        link = create_study(page)
        expect(page.get_by_text("Only this computer can open this link")).to_be_visible()
        judge_all(judge.new_page(), link)
        press(page, "Results")
        expect(page.locator("#count-submissions")).to_have_text("3")
        press(page, "Details")
        with page.expect_download() as download:
            page.locator("#selections").get_by_role("link", name="LaTeX").click()
        table = download.value.path().read_text()
        header, *rows = [line.split(" & ") for line in table.splitlines() if " & " in line]
        selected = {row[0]: int(row[header.index("Selected")]) for row in rows}
        assert r"\toprule" in table and list(selected) == ["author", "my system", "random"]
        assert sum(selected.values()) == 3


def test_neither_a_judge_nor_a_second_researcher_reaches_any_of_it(installation, page, browser):
    installation.add_researcher()
    with installation.serve("--workers", 1) as server, browser.new_context() as other:
        sign_in(page, server.url, "researcher")
        upload(page, workbook(News=ROWS))
        press(page, "Import 3 documents")
        stranger = other.new_page()
        judge_all(stranger, create_study(page))

        # Whatever the owner's pages link to under the study, the corpus and the jobs.
        pages = set()
        for path in (
            "/studies/pilot/",
            "/studies/pilot/settings/",
            "/studies/pilot/judges/",
            "/corpora/news/",
            "/jobs/",
        ):
            page.goto(server.url + path)
            links = page.eval_on_selector_all("main a[href]", "links => links.map(link => link.href.split('#')[0])")
            pages |= {link for link in links if re.search(r"/(pilot|news|jobs/\d+)/", link) and "/s/" not in link}
        ends = ["", "/report", "/votes", "/votes.csv"]
        calls = [f"studies/pilot{end}" for end in ends] + ["corpora/news", "corpora/news/documents", "jobs/1"]
        calls = [f"{server.url}/api/{call}" for call in calls]
        assert len(pages) > 20

        def statuses(urls, token=""):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            return {other.request.get(url, headers=headers, max_redirects=0).status for url in urls}

        assert statuses(calls, make_token(page)) == {200}
        assert (statuses(pages), statuses(calls)) == ({302}, {401})

        press(page, "Add researchers")
        page.get_by_label("Username").fill("second")
        for field in page.get_by_label("Password").all():
            field.fill(PASSWORD)
        press(page, "Add researcher")
        sign_in(stranger, server.url, "second")
        expect(stranger.get_by_text("No studies yet")).to_be_visible()
        assert (statuses(pages), statuses(calls, make_token(stranger))) == ({404}, {404})


def test_the_notebook_in_the_docs_runs(installation, page, monkeypatch):
    *setting_up, reading = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)
    installation.add_researcher()
    with installation.serve("--workers", 1) as server:
        sign_in(page, server.url, "researcher")
        monkeypatch.setenv("KEYJURY_TOKEN", make_token(page))
        monkeypatch.setenv("KEYJURY_SERVER", server.url)
        notebook = {}
        exec("\n".join(setting_up), notebook)
        judge_all(page, f"{server.url}/s/pilot/")
        exec(reading, notebook)
    assert notebook["scores"].set_index("source").loc["mine", "precision"] == 1 / 6
    assert notebook["votes"]["submission"].nunique() == 3
    assert notebook["ticked"].to_dict() == dict(notebook["tables"]["selections"][["source", "judged_precision"]].values)
