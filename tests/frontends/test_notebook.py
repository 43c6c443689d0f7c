"""Notebook 7, and JupyterLab behind a base URL as on JupyterHub."""

import pytest
from playwright.sync_api import expect

from tests.frontends.person import ANSWERS, ASKING, PAGE, Person, write_notebook
from tests.ui.jupyter import RED, TOKEN, opening

BASE = "/user/ann/"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "base", "path"), [("notebook", "/", "notebooks"), ("jupyterlab", BASE, "doc/tree")]
)
def test_the_live_view_docks_and_questions_are_answered(serve, browser, site, tmp_path, program, base, path):
    write_notebook(tmp_path / "book.ipynb", opening(site.page(PAGE)), ASKING + "print(said)")
    options = ["--no-browser", "--ip=127.0.0.1", "--allow-root", f"--IdentityProvider.token={TOKEN}"]
    options += [f"--ServerApp.base_url={base}", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.expose_app_in_browser=True", "--JupyterNotebookApp.expose_app_in_browser=True"]
    page = browser.new_page()
    page.goto(f"{serve(program, *options, ready=f'{base}api')}{base}{path}/book.ipynb?token={TOKEN}")
    person = Person(page)
    person.wait_for_kernel()
    person.run(0)
    person.shows(RED)
    expect(person.output(0).locator("img:visible")).to_have_count(0)
    person.check_dock(person.cell(0))
    person.start(1)
    Person(page, person.output(1)).answer_everything()
    person.finish(1)
    expect(person.output(1)).to_contain_text(ANSWERS)
