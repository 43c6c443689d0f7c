import functools
import shutil

import pytest
from playwright.sync_api import expect

from browserlab.guard.audit import AuditLog
from tests.ui.jupyter import opening

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_logs_view_follows_filters_and_details_requests_and_messages(notebook, site):
    headers = {"Cache-Control": "no-store", "Content-Type": "application/json", "X-Shelf": "three"}
    site.add(f'{{"error": "{MARKUP}", "access_token": "sesame-1"}}', "/api/pay", 500, headers)
    site.add("[]", "/api/teas", headers=headers)
    url = site.page("<link rel=icon href=data:,><script>console.log('ready', {cart: {teas: ['Assam']}})</script>")
    script = f"""() => {{
        fetch('/api/teas').then(r => r.text());
        fetch('/api/pay?token=sesame-2', {{method: 'POST', headers: {{Authorization: 'sesame-3'}}, body: 'q=tea'}});
        console.error('{MARKUP}', {{user: {{password: 'sesame-4'}}}}) }}"""
    book = notebook(opening(url, "tab.logs()"))
    book.run(0)
    view = book.output(0).locator(".bl-logs")
    rows, details = view.locator("tbody tr"), view.get_by_role("region", name="Details")
    expect(rows).to_have_count(1)
    book.value(f"tab.eval({script!r})")
    expect(rows).to_have_count(3)
    expect(view.get_by_role("status")).to_have_text("Failed requests: 1. Console errors: 1.")
    view.get_by_label("Type").select_option("fetch")
    expect(view).to_contain_text("1–2 of 2 (3 in all)")
    view.get_by_label("Status").select_option("2xx")
    expect(rows).to_contain_text(["/api/teas"])
    view.get_by_label("Status").select_option("")
    view.get_by_label("Filter rows").fill("post API")
    expect(rows).to_contain_text(["/api/pay"])
    expect(rows).to_have_count(1)
    view.get_by_label("Filter rows").fill("")
    expect(rows).to_have_count(2)
    view.get_by_label("Failed").check()
    expect(rows).to_have_count(1)
    rows.click()
    expect(details.get_by_label("Response body")).to_contain_text(f'"error": "{MARKUP}"')
    expect(details.get_by_label("Request body")).to_contain_text("q=tea")
    expect(details.get_by_label("Response headers")).to_contain_text("x-shelfthree")
    assert "sesame" not in view.inner_html()
    book.page.keyboard.press("Escape")
    expect(details).to_be_hidden()

    book.button("Console").click()
    expect(rows).to_contain_text([MARKUP, '{cart: {teas: ["Assam"]}}'])
    view.get_by_label("Level").select_option("error")
    expect(rows).to_have_count(1)
    rows.press("Enter")
    expect(details).to_contain_text("{user: {password: [redacted]}}")
    saved = book.saved().cells[0].outputs[-1].data["text/html"]
    assert ("/api/pay" in saved, "&lt;img" in saved, "sesame" in book.path.read_text()) == (True, True, False)

    book.value("tab.eval('() => { for (let n = 0; n < 2100; n++) console.log(n) }')")
    expect(view).to_contain_text("dropped 102 of its older rows")
    expect(view).to_contain_text("1–1 of 1 (2,000 in all)")
    book.value("len(tab.console(clear=True))")
    expect(details).to_contain_text("no longer in the log")
    book.button("Close").click()
    expect(details).to_be_hidden()
    book.value("tab.close()")
    expect(view).to_contain_text("The tab is closed.")


def write_records(home, count, element):
    log = AuditLog(home)
    blank = dict.fromkeys(["cell", "tab", "url_before", "url_after"])
    append = functools.partial(log.append, actor="code", browser="lab", action="fill", duration=0.25, **blank)
    for number in range(count - 1):
        append(element=f"{element} {number}", arguments={"fields": {"Town": "Évora"}}, outcome="ok")
    append(element=element, arguments={"keys": [MARKUP]}, outcome="error", error="it is covered")
    log.close()
    return max((home / "audit").glob("*.jsonl"))


def test_the_audit_table_searches_values_and_follows_whatever_happens_to_the_files(notebook, tmp_path):
    path = write_records(tmp_path / "home", 60, "first")
    book = notebook(f"import browserlab as bl\nlab = bl.Lab({str(tmp_path / 'home')!r})\nlab.audit.view()")
    book.run(0)
    view = book.output(0).locator(".bl-audit")
    rows, details = view.locator("tbody tr"), view.get_by_role("region", name="Record")
    search = view.get_by_label("Filter records")
    for text, shown in {"ÉVORA": "1–50 of 59 (", "town": "0 of 0 (", "error": "1–1 of 1 (60 in all)"}.items():
        search.fill(text)
        expect(view).to_contain_text(shown)
    rows.click()
    expect(details.locator("dd")).to_contain_text(["error", "it is covered", "250 ms", MARKUP])
    book.button("Close").click()
    expect(details).to_be_hidden()
    rows.click()
    expect(details).to_contain_text("Record 60: fill")
    search.press("Escape")
    expect(details).to_be_hidden()
    rows.click()
    search.fill("")

    with path.open("ab") as file:
        file.write(b'{"version":1,"seq":61,"ti')
    write_records(tmp_path / "home", 2, "added")
    expect(view).to_contain_text("1–50 of 62")
    path.write_bytes(path.read_bytes().replace(b"added", b"other"))
    expect(rows.first).to_contain_text("other")
    expect(view.get_by_role("status")).to_have_attribute("data-colour", "bad")
    shutil.copyfile(write_records(tmp_path / "longer", 70, "second"), path)
    expect(view).to_contain_text("1–50 of 70")
    expect(rows.last).to_contain_text("second 20")
    expect(details).to_contain_text("no longer in the log")
    book.button("Older").click()
    expect(view).to_contain_text("51–70 of 70")
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:5]))
    expect(view).to_contain_text("1–5 of 5")
    path.rename(path.with_name("2020-01-01.jsonl"))
    write_records(tmp_path / "home", 1, "third")
    expect(view).to_contain_text("1–6 of 6")
    shutil.rmtree(path.parent)
    expect(view).to_contain_text("0 of 0")
    expect(rows).to_have_count(0)
