import pytest

from judging.models import Study
from tests.support.experts import Expert, amounts, field_study

PAGE = "/studies/trial/experts/"


@pytest.fixture
def study(ada):
    return field_study(owner=ada.user)


def table(page, name):
    return [
        [" ".join(" ".join(cell.itertext()).split()) for cell in row]
        for row in page.all(f"//*[@id='{name}']//tbody/tr")
    ]


def test_the_owner_invites_by_field_and_sees_who_has_done_what(ada, study):
    page = ada.press(ada.open(PAGE), "Create invitations", names="Ann\r\nBo", covers=["Physics"])
    assert "This field has too few experts: Law" in page.text
    assert table(page, "fields") == [["Law Too few experts for 4 documents", "0 of 4", "0"], ["Physics", "0 of 6", "2"]]
    ann = Expert(study, "Ann")
    assert page.all("//*[@id='link-1']/@value") == [f"http://testserver{ann.url}"]
    assert "Texts to judge: 3" in ann.open().text
    second = ann.answer(ann.start())
    ann.send(second, second.form(action="pass"))
    assert [row[:6] for row in table(ada.open(PAGE), "experts")] == [
        ["Ann Physics", "1", "1", "Working", "1", "0"],
        ["Bo Physics", "0", "4", "Not started", "0", "0"],
    ]


def test_what_is_left_is_handed_over_or_shared_with_a_latecomer(ada, study):
    ann = Expert(study, "Ann", "Physics")
    ann.answer(ann.answer(ann.start()))
    page = ada.press(ada.open(PAGE), "Create invitations", names="Bo", covers=["Physics"])
    assert "Bo has no documents yet" in page.text
    assert "This field is required" in ada.press(page, "Hand over").text
    page = ada.press(page, "Hand over", giver="Ann", recipients=["Ann", "Bo"])
    assert "Ann had 4 documents left. Bo gets 3." in page.text and amounts(study) == {"Ann": 1, "Bo": 3}
    ada.press(page, "Hand over", giver="Ann")
    assert amounts(study) == {"Ann": 0, "Bo": 4}


def test_a_name_leads_to_that_judge_and_colleagues_at_one_address_are_no_burst(ada, study):
    experts = [Expert(study, name) for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")]
    for expert in experts[:5]:
        expert.answer(expert.start())
    links = ada.open(PAGE).all("//*[@id='experts']//th/a/@href")
    assert links == [f"/studies/trial/judges/{judge.code}/" for judge in study.judges.order_by("pk")]
    assert "Exclude" in ada.open(links[0]).text and "burst" not in ada.open("/studies/trial/judges/").text


def test_the_api_does_the_same(ada, study):
    api = ada.api()
    assert api.post("studies/trial/invitations", names=["Ann"], covers=["Art"]).status_code == 422
    api.post("studies/trial/invitations", names=["Ann", "Bo"], covers=["law"])
    assert api.post("studies/trial/experts/hand-over", name="Ann", to=["Cy"]).status_code == 422
    moved = api.post("studies/trial/experts/hand-over", name="Ann", to=["Bo"]).json()
    assert moved == {"summary": "Ann had 2 documents left. Bo gets 2."}
    experts, fields = (api.get(f"studies/trial/{end}").json()["items"] for end in ("experts", "fields"))
    assert [(row["name"], row["covers"], row["to_do"]) for row in experts] == [("Ann", [], 0), ("Bo", ["Law"], 4)]
    assert [(row["field"], row["lacking_experts"]) for row in fields] == [("Law", 0), ("Physics", 6)]


def test_the_owner_gets_the_corrections_and_ends_them_once_the_study_is_complete(ada):
    ann = Expert(field_study(["Law"], owner=ada.user, comments=True), "=Ann")
    page = ann.start()
    first, second, *_ = page.phrases
    ann.send(page, page.tick(first))
    page = ann.reopen("d1")
    ann.send(page, page.tick(second, comment="A slip"))
    rows = ada.api().get("studies/trial/corrections").json()["items"]
    assert [(row["kind"], row["subject"], row["before"], row["after"]) for row in rows] == [
        ("vote", first, 1, 0),
        ("vote", second, 0, 1),
        ("comment", "", "", "A slip"),
    ]
    file = ada.client.get(ada.open(PAGE).all("//a[. = 'All corrections as CSV']/@href")[0]).text
    assert len(file.splitlines()) == 4 and ",'=Ann,d1," in file
    assert "End corrections" not in ada.press(ada.open("/studies/trial/settings/"), "End corrections").text
    assert "cannot change" in ann.answers().text and Study.named("trial").state == "closed"


def test_a_colleague_sees_neither_the_page_nor_its_tab(ada, ben, study):
    study.shared_with.add(ben.user)
    for url in (PAGE, f"{PAGE}corrections.csv", "/studies/trial/settings/invitations.csv"):
        assert ben.client.get(url).status_code == ben.client.post(url, {"names": "Eve"}).status_code == 403
    for url in ("/studies/trial/", "/studies/trial/judges/", "/studies/trial/settings/"):
        assert ada.open(url).all(f"//nav/a[@href='{PAGE}']") and not ben.open(url).all(f"//a[@href='{PAGE}']")
