import contextlib
import sqlite3
import sys
from pathlib import Path

import pytest

import browserlab as bl
from tests.servers import free_port, start_server


@pytest.fixture
def admin(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/admin/"
    server = start_server([sys.executable, Path(__file__).with_name("django_site.py"), tmp_path / "db", str(port)], url)
    with contextlib.closing(sqlite3.connect(tmp_path / "db")) as database:
        yield url, lambda sql: database.execute(sql).fetchall()
    server.terminate()
    server.wait()


def test_log_in_then_add_and_edit_a_row(lab, admin):
    url, query = admin
    tab = lab.open(url)
    tab.type(bl.by(label="Username:"), "admin")
    tab.type(bl.by(label="Password:"), "sesame-1", submit=True)
    tab.click(bl.by(role="link", name="Add", within="tr.model-user"))
    tab.type(bl.by(label="Username:"), "clerk")
    tab.type(bl.by(label="Password:"), "sesame-2")
    tab.type(bl.by(label="Password confirmation:"), "sesame-2")
    tab.click(bl.by(role="button", name="Save"))
    tab.wait(text="was added successfully")
    assert query("select username, is_staff from auth_user where id = 2") == [("clerk", 0)]

    tab.type(bl.by(label="First name:"), "茶 Größe")
    tab.check(bl.by(label="Staff status"))
    tab.select("#id_user_permissions_from", "Authentication and Authorization | group | Can view group")
    tab.click("#id_user_permissions_add")
    popup = tab.click("#add_id_groups").popup
    popup.type(bl.by(label="Name:"), "Packers")
    popup.click(bl.by(role="button", name="Save"))
    tab.expect("#id_groups_to option", count=1)
    tab.click(bl.by(role="button", name="Save"))
    assert query("select first_name, is_staff from auth_user where id = 2") == [("茶 Größe", 1)]
    assert query("select codename from auth_permission p join auth_user_user_permissions on p.id = permission_id") == [
        ("view_group",)
    ]
    assert query("select name from auth_group g join auth_user_groups on g.id = group_id") == [("Packers",)]
    assert tab.table()["Username"].tolist() == ["admin", "clerk"]
    assert "sesame-" not in lab.audit.to_frame().query(f"tab == {tab.id!r}").to_csv()
