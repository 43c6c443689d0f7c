import datetime as dt
import json

import pytest

import browserlab as bl
from browserlab import demo


@pytest.mark.parametrize("area", ["local", "session"])
def test_storage_is_got_set_removed_and_cleared(show, area):
    tab = show(f"<script>{area}Storage.clear(); {area}Storage.setItem('authToken', 'sesame')</script>")
    storage = getattr(tab.storage, area)
    storage.set("length", "'\"</script>")
    storage["cart"] = {"tea": 2}
    assert tab.eval(f"['length', 'cart'].map(key => {area}Storage.getItem(key))") == ["'\"</script>", '{"tea": 2}']
    assert (storage["authToken"], storage.get("nothing"), "cart" in storage) == ("sesame", None, True)
    assert "sesame" not in repr(storage) + storage.to_frame().to_csv()
    storage.remove("cart")
    assert list(storage) == ["authToken", "length"]
    with pytest.raises(bl.TooLargeError, match="full"):
        storage.set("big", "x" * 6_000_000)
    storage.clear()
    assert tab.eval(f"Object.keys({area}Storage)") == []


def test_a_blank_tab_has_no_site_data(lab):
    tab = lab.open()
    for call in (tab.storage.to_dict, tab.cookies.clear, tab.save_login):
        with pytest.raises(bl.InvalidArgumentError, match="Go to"):
            call()


def test_cookies_are_got_set_removed_and_cleared_for_the_site_alone(new_lab, site):
    lab = new_lab()
    other = lab.open(site.cross_site("<script>document.cookie = 'theirs=1'</script>"))
    tab = lab.open(site.add("in", headers={"Set-Cookie": "sid=sesame-1; HttpOnly; Path=/deep"}))
    tomorrow = dt.datetime.now(dt.UTC).replace(microsecond=0) + dt.timedelta(1)
    tab.cookies.set("hidden", "sesame-2", http_only=True, expires=tomorrow, same_site="strict")
    tab.cookies["plain"] = "1"
    assert tab.cookies.to_dict() == {"hidden": "sesame-2", "plain": "1", "sid": "sesame-1"}
    assert tab.eval("document.cookie") == "plain=1"
    frame = tab.cookies.to_frame()
    assert (frame["http_only"].tolist(), frame["expires"][0]) == ([True, False, True], tomorrow)
    assert "sesame" not in frame.to_csv() + repr(tab.cookies) + lab.audit.to_frame().to_csv()
    with pytest.raises(bl.InvalidArgumentError, match="refuses"):
        tab.cookies.set("a", "b;c")
    tab.cookies.remove("sid")
    assert dict(tab.cookies) == dict(tab.cookies.items()) == {"hidden": "sesame-2", "plain": "1"}
    tab.cookies.clear()
    assert (list(tab.cookies), list(other.cookies)) == ([], ["theirs"])
    tab.cookies.clear(all_sites=True)
    assert list(other.cookies) == []


@pytest.mark.slow
def test_a_saved_login_works_in_another_browser(new_lab, lab, tmp_path):
    with demo.Shop() as shop:
        tab = lab.open(f"{shop.url}/login")
        tab.type("[name=username]", "guest")
        tab.type("[name=password]", shop.password, submit=True)
        tab.storage["token"], tab.storage.session["step"] = "sesame", "2"
        assert repr(tab.save_login(tmp_path / "shop.login")) == "<Login for 127.0.0.1>"
        assert (tmp_path / "shop.login").stat().st_mode & 0o077 == 0
        with bl.acting_as("agent"), pytest.raises(bl.DeniedError):
            tab.save_login()

        tab = new_lab().open()
        assert tab.restore_login(tmp_path / "shop.login").url == f"{shop.url}/orders"
        assert (tab.storage["token"], tab.storage.session["step"], len(tab.table())) == ("sesame", "2", 10)


@pytest.mark.parametrize(("content", "words"), [([], "not a saved login"), ({"format": 2}, "newer")])
def test_another_file_is_not_taken_for_a_login(show, tmp_path, content, words):
    (tmp_path / "file").write_text(json.dumps(content))
    with pytest.raises(bl.StorageError, match=words):
        show("").restore_login(tmp_path / "file")
