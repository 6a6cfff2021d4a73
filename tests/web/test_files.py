from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect


def test_files_download_in_place_with_their_refusals_and_warnings(evening, person):
    gm = person(evening.gm, timezone_id="Pacific/Kiritimati")
    evening.cli("edit gero career=\U0010fffd")
    gm.tap("Menu", "Paper and files")
    with gm.page.expect_download() as printed:
        gm.tap("Get the PDF")
    assert printed.value.suggested_filename == "Alien Invasion.pdf"
    assert printed.value.path().read_bytes().startswith(b"%PDF")
    expect(gm.panel.locator(".problem").first).to_contain_text("\U0010fffd")
    with gm.page.expect_download() as story:
        gm.tap("Web page")
    moment = datetime.fromisoformat(evening.table.log()[0].at).astimezone(ZoneInfo("Pacific/Kiritimati"))
    assert f">{moment:%H:%M}</time>" in story.value.path().read_text("utf-8")
    evening.cli("hide gero")
    gm.tap("Get the PDF")
    expect(gm.panel.locator(".problem").first).to_contain_text("The party is empty")


def test_a_file_of_the_wrong_type_is_named_for_what_it_is(evening, served):
    def refusal(link, what, filename, content):
        return served.http.post(f"{link}/import/{what}", params={"filename": filename}, content=content).json()["error"]

    sheet = served.http.get(f"{evening.gm}/file/sheet?who=gero").content
    assert "--" not in refusal(evening.gm, "sheet", "gero.toml", sheet)
    assert "is a picture" in refusal(evening.gm, "sheet", "me.jpg", b"\xff\xd8\xff\xe0")
    assert "is a PDF" in refusal(evening.host, "campaign", "a.json", b"%PDF-1.7")
    assert "not a campaign" in refusal(evening.host, "campaign", "gero.toml", sheet)
