import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import browserlab as bl
from tests.everyday import until
from tests.servers import free_port, start_server
from tests.site import LOOPBACK_ONLY


@pytest.fixture
def admin(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/admin/"
    server = start_server([sys.executable, Path(__file__).with_name("django_site.py"), tmp_path / "db", str(port)], url)
    with contextlib.closing(sqlite3.connect(tmp_path / "db")) as database:
        yield url, lambda sql: database.execute(sql).fetchall()
    server.terminate()
    server.wait()


@pytest.mark.slow
def test_a_list_is_paged_by_its_numbers(lab, admin):
    url, query = admin
    codes = [f"A{n:04}" for n in range(1150)]
    query("insert into auth_order (code, email, status) values " + ",".join(f"('{c}', '', 'Open')" for c in codes))
    query("commit")
    tab = lab.open(url + "auth/order/")
    tab.type(bl.by(label="Username:"), "admin")
    tab.type(bl.by(label="Password:"), "sesame-1", submit=True)
    assert (tab.pager().name, "…" in tab.text(".paginator")) == ("2", True)
    assert sorted(tab.table(next=True, progress=False)["Order"]) == [f"{code} (Open)" for code in codes]
    assert tab.pager() is None


@pytest.mark.slow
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


@pytest.mark.timeout(600)
@pytest.mark.filterwarnings("ignore:The workflow has a password")
@pytest.mark.slow
def test_a_recorded_flow_adds_50_rows_once_each_though_it_is_killed(new_lab, admin, tmp_path):
    url, query = admin
    tab = (lab := new_lab()).open(url)
    with tab.record() as recording:
        tab.type(bl.by(label="Username:"), "admin")
        tab.type(bl.by(label="Password:"), "sesame-1", submit=True)
        tab.goto(f"{url}auth/group/add/")
        tab.type(bl.by(label="Name:"), "Shown once")
        tab.click(bl.by(role="button", name="Save"))
        tab.wait(text="Shown once")
    done_if = {"navigate": f"{url}auth/group/?q=${{group}}", "target": {"role": "link", "name": "${group}"}}
    workflow = recording.workflow.parameterize(group="Shown once").changed(done_if=done_if)
    (tmp_path / "groups.csv").write_text("Group\n" + "".join(f"Team {at}\n" for at in range(50)), encoding="utf-8-sig")
    script = f"""import browserlab as bl
lab = bl.Lab({str(lab.home)!r}, args=[{LOOPBACK_ONLY!r}], timeout=20)
lab.secrets.add("127.0.0.1 admin", origin={url!r}, password="sesame-1", persist=False)
lab.run({str(workflow.save(tmp_path / "flow.json"))!r}, rows={str(tmp_path / "groups.csv")!r})"""

    def teams():
        return [name for (name,) in query("select name from auth_group where name like 'Team%' order by id")]

    with subprocess.Popen([sys.executable, "-c", script]) as kernel:
        for count in range(1, 16):  # Each row gets its own time, however slow the machine.
            until(lambda count=count: len(teams()) >= count or kernel.poll() is not None)
        kernel.kill()
    killed = lab.workflows.runs().iloc[0]
    assert (killed["status"], killed["done"] < 50) == ("interrupted", True)
    run = lab.resume(killed["id"])
    assert (run.counts(), teams()) == ({"done": 50}, [f"Team {at}" for at in range(50)])
    assert query("select count(*) from django_admin_log") == [(51,)]


@pytest.mark.timeout(600)
@pytest.mark.filterwarnings("ignore:The workflow has a password")
@pytest.mark.slow
def test_the_statuses_of_a_workbook_s_rows_equal_the_database(new_lab, admin, tmp_path):
    url, query = admin
    tab = (lab := new_lab()).open(url)
    with tab.record() as recording:
        tab.type(bl.by(label="Username:"), "admin")
        tab.type(bl.by(label="Password:"), "sesame-0", submit=True)
        tab.type(bl.by(label="Password:"), "sesame-1", submit=True)
        tab.click(bl.by(role="link", name="Add", within="tr.model-order"))
        tab.type(bl.by(label="Code:"), "Shown")
        tab.type(bl.by(label="Email:"), "ada@example.com")
        tab.select(bl.by(label="Status:"), "Open")
        tab.type("#id_line_set-0-product", "Kettle")
        tab.type("#id_line_set-0-quantity", "2")
        tab.click(bl.by(role="button", name="Save"))
    workflow = recording.workflow.parameterize()
    assert [each.name for each in workflow.parameters] == ["code", "email", "status", "product", "quantity"]
    assert workflow.to_dict()["success"] == [
        {"request": "POST /admin/auth/order/add/", "status": 302},
        {"address": "/admin/auth/order/"},
        {"message": "The order “*” was added successfully."},
    ]
    orders = pd.DataFrame({"Code": [f"A{at}" for at in range(30)], "Quantity": range(1, 31)})
    orders = orders.assign(Email="bo@example.com", Status="Paid", Product="Mug")
    orders.loc[4, "Code"], orders.loc[9, "Email"], orders.loc[12, "Quantity"] = "A3", "bo@nowhere", -1
    orders.to_excel(tmp_path / "orders.xlsx", index=False)
    # The session ends with the save of row 16, which the sign-in page confirms, and in row 23 before its save.
    query("""create trigger expiry after insert on auth_order when new.code = 'A15'
             begin delete from django_session; end""")

    def expire(request):
        if request.reason == "A22":
            with contextlib.closing(sqlite3.connect(tmp_path / "db")) as database, database:
                database.execute("delete from django_session")
        return True

    def saved():
        return [quantity for (quantity,) in query("select quantity from auth_line where product = 'Mug' order by 1")]

    steps = workflow.to_dict()["steps"]
    steps.insert(-1, {"kind": "approve", "reason": "${code}"})
    lab.configure(approve=expire)
    run = lab.run(workflow.changed(steps=steps), rows=tmp_path / "orders.xlsx", progress=False)
    frame = run.to_frame().set_index("row", drop=False)
    left = frame.query("status != 'done'")
    assert left["status"].to_dict() == {5: "failed", 10: "failed", 13: "failed", 23: "failed"}
    assert saved() == [at for at in range(1, 31) if at not in (5, 10, 13, 23)]
    reasons = ["already exists", "valid email address", "greater than or equal to 0", "login was lost"]
    assert [each for each, error in zip(reasons, left["error"], strict=True) if each not in error] == []

    lab.configure(approve=lambda _: True)
    frame.loc[5, "code"], frame.loc[10, "email"], frame.loc[13, "quantity"] = "A4", "bo@example.com", "13"
    again = lab.resume(run, rows=frame.query("status != 'done'"), progress=False)
    assert (again.counts(), saved()) == ({"done": 30}, list(range(1, 31)))
