"""`scrape()` on the card and list components of real libraries."""

import pytest

from tests.frames import columns

pytestmark = pytest.mark.slow
NAMES = ["Kettle", "Teapot", "Milk jug", "Sugar bowl", "Tray", "Strainer", "Caddy"]


@pytest.mark.parametrize("library", ["MuiCards", "MuiList", "AntList", "AntCards", "MantineCards", "ShoelaceCards"])
def test_each_librarys_cards_give_the_same_rows(form_page, library):
    frame = form_page(f"cards?library={library}").scrape(next=True, quiet=True)
    found = columns(frame)
    if library == "MuiCards":
        assert [stars[0] for stars in found.pop("rating")] == list("1234512")
    badge = found.pop("tag" if library == "AntList" else "badge", None)
    assert found == {
        "title": NAMES,
        "description": [f"A {name.lower()} that will last for many years" for name in NAMES],
        "price": [10.5 + at for at in range(7)],
    }, frame.attrs["call"]
    assert badge == [None, "New", None] * 2 + [None]
    assert "css-" not in frame.attrs["call"]
