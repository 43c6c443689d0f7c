"""What a person does in the same way in every front end."""

import nbformat
from playwright.sync_api import expect

from tests.ui.jupyter import GREEN, RED, Notebook, at, paint, red_page

PAGE = red_page(
    f"<title>Red</title><button {at(200, 100)} onclick='{paint(GREEN)}; window.pressed = 1'>A</button>"
    "<table style='margin-top: 300px'><tr><th>Name<th>Price<tr><td>Kettle<td>3<tr><td>Pot<td>4<tr><td>Pan<td>5</table>"
)
ASKING = """
answers = [lab.confirm("Send it?"), lab.confirm("Delete it?"), lab.ask("Which code?")]
tab.hand_over("Press it, then hand back")
said = f"answers: {answers} {tab.eval('pressed')}"
"""
ANSWERS = "answers: [True, False, '7351'] 1"


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


class Person(Notebook):
    """At a page with widgets, or at the part of it that is `within` a locator."""

    def __init__(self, page, within=None):
        self.page, self.within = page, within or page

    def button(self, name):
        return self.within.locator(".bl-widget").get_by_role("button", name=name, exact=True).last

    @property
    def canvas(self):
        return self.within.get_by_role("img", name="Live browser view").last

    def card(self, text):
        return self.within.locator(".bl-widget", has_text=text).last

    def answer_everything(self):
        """The questions of ASKING."""
        self.card("Send it?").get_by_role("button", name="Approve").click()
        self.card("Delete it?").get_by_role("button", name="Deny").click()
        field = self.card("Which code?").get_by_role("textbox")
        field.press_sequentially("7351")
        field.press("Enter")
        self.press_and_hand_back()

    def press_and_hand_back(self):
        expect(self.card("Press it, then hand back")).to_be_visible()
        self.canvas.scroll_into_view_if_needed()
        self.shows(RED)
        self.click(200, 100)
        self.shows(GREEN)
        self.button("Hand back").click()

    def check_dock(self, content):
        """The docked view has room of its own beside `content`, and gives it back."""
        width = content.bounding_box()["width"]
        self.button("Dock beside the notebook").click()
        docked = self.page.locator(".bl-docked").bounding_box()
        self.page.wait_for_function(
            "([content, edge]) => content.getBoundingClientRect().right <= edge + 1",
            arg=[content.element_handle(), docked["x"]],
        )
        self.button("Bring back").click()
        self.page.wait_for_function(
            "([content, width]) => content.getBoundingClientRect().width === width",
            arg=[content.element_handle(), width],
        )
