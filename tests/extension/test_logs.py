import pytest

pytestmark = pytest.mark.slow


def test_an_unread_failure_has_its_body_and_logged_objects_their_previews(lab, user, site):
    url = site.add('{"error": "no tea"}', status=500, headers={"Cache-Control": "no-store"})
    user.switch("Allow input")
    tab = lab.extension.use()
    tab.eval("url => fetch(url).then(r => console.log({status: r.status, cart: {}}, new Map([['a', 1]])))", url)
    assert tab.response(url).json() == {"error": "no tea"}
    assert tab.console()["text"].tolist() == ['{status: 500, cart: {…}} Map(1) {"a": 1}']
