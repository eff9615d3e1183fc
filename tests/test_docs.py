import re
import shlex
import urllib.request

import pytest
from markdown_it import MarkdownIt

from tests.support.installation import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def relative_links(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    targets = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    return [target for target in targets if target and ":" not in target]


def anchors(page):
    """The anchors that GitHub gives to the page's headings."""
    found = tokens(page)
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def follow(page, link):
    path, _, anchor = link.partition("#")
    return (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    for link in relative_links(page):
        target, anchor = follow(page, link)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_is_listed_in_a_table_of_contents():
    contents = [ROOT / "README.md", ROOT / "docs" / "evidence" / "README.md"]
    listed = {follow(page, link)[0] for page in contents for link in relative_links(page)}
    assert set(ROOT.glob("docs/**/*.md")) - listed == set()


def test_the_tutorial_runs(installation):
    tutorial = ROOT / "docs" / "tutorial.md"
    (installation.home / "fixtures").symlink_to(ROOT / "fixtures")
    printed = {}
    for line in "".join(token.content for token in tokens(tutorial) if token.type == "fence").splitlines():
        program, *arguments = shlex.split(line.partition(" > ")[0])
        assert program == "keyjury"
        if arguments == ["createsuperuser"]:  # This command would wait for someone to type.
            installation.add_researcher()
        elif arguments == ["serve"]:
            with installation.serve("--workers", 1) as server:
                for path in re.findall(r"<http://127\.0\.0\.1:8000(.*?)>", tutorial.read_text("utf-8")):
                    with urllib.request.urlopen(server.url + path) as response:
                        printed[path] = response.read().decode()
        else:
            printed[" ".join(arguments)] = installation.run(*arguments).stdout

    assert re.search(r"author +random .* author is better", printed["report trial"])
    assert 'id="document-id"' in printed["/s/first/"]
    assert 'type="password"' in printed["/studies/first/"]
    assert printed["export_votes first"].startswith("submission,judge,document,source,phrase,value")
    assert "first" in (installation.home / "report.html").read_text("utf-8")
