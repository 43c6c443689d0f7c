import pytest

from browserlab.workflows.writes.patterns import message_fits, message_pattern, path_fits, path_pattern


@pytest.mark.parametrize(
    ("recorded", "saved", "refused"),
    [
        ("Ada Li saved", "Bo saved", "Bo not saved"),
        ("Saved", "saved", "Not saved"),
        ("Order #A-17 placed on March 4, 2026", "Order #B-903 placed on May 12, 2027", "Order #B-903 refused"),
        ("Kunde „Li, Ada“ angelegt", "Kunde „Herr Bo“ angelegt", "Kunde „Herr Bo“ nicht angelegt"),
        ("已添加Ada Li，编号17", "已添加Bo，编号18", "未添加Bo，编号18"),
    ],
)
def test_a_recorded_message_fits_another_row_s_but_no_refusal(recorded, saved, refused):
    pattern = message_pattern(recorded, ["Ada Li"])
    assert [message_fits(pattern, each, ["Bo"]) for each in (saved, refused)] == [True, False]


@pytest.mark.parametrize("segment", ["17", "ada-li", "ada-li-2", "xKqPwLmz", "0b9e-44af"])
def test_an_id_or_a_slug_in_a_path_is_any_one_segment(segment):
    pattern = path_pattern(f"/people/{segment}/edit", ["Ada Li"])
    assert [path_fits(pattern, each) for each in ("/people/bo/edit/", "/people/new", "/people/a/b/edit")] == [
        True,
        False,
        False,
    ]
