import pytest

from browserlab.extract.paging_rules import Awaited, Evidence, keeps_waiting


@pytest.mark.parametrize(
    ("awaited", "evidence", "waits"),
    [
        (Awaited.CONTROL, Evidence(0), False),
        (Awaited.CONTROL, Evidence(1, lacks_rows=True), True),
        (Awaited.CONTROL, Evidence(3, lacks_rows=True), False),
        (Awaited.CONTROL, Evidence(3, shows_spinner=True), True),
        (Awaited.CONTROL, Evidence(6, shows_spinner=True), False),
        (Awaited.PAGE, Evidence(1), True),
        (Awaited.PAGE, Evidence(3), False),
        (Awaited.PAGE, Evidence(3, has_control=True), True),
        (Awaited.PAGE, Evidence(3, has_control=True, request_failed=True), False),
        (Awaited.SCROLLED_ROWS, Evidence(9, awaits_answer=True, has_all_rows=True), True),
        (Awaited.SCROLLED_ROWS, Evidence(9, shows_spinner=True), True),
        (Awaited.SCROLLED_ROWS, Evidence(9, shows_spinner=True, request_failed=True), False),
    ],
)
def test_the_pager_waits_only_on_evidence(awaited, evidence, waits):
    assert keeps_waiting(awaited, evidence) is waits


@pytest.mark.parametrize("awaited", Awaited)
def test_nothing_is_awaited_once_all_rows_are_there_or_the_time_is_up(awaited):
    assert not keeps_waiting(awaited, Evidence(0, has_all_rows=True, shows_spinner=True))
    assert not keeps_waiting(awaited, Evidence(0, is_time_up=True, awaits_answer=True))
