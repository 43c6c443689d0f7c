"""A row is done only if the site has taken it."""

import json
from urllib.parse import parse_qs

import pytest

import browserlab as bl
from tests.everyday import until
from tests.workflows.steps import button, do, flow, go, names
from tests.workflows.test_recorder import PersonInput, words

JSON = {"Content-Type": "application/json"}
FORM = '<form method=post>{}<label>Name <input name=name value="{}"></label><button>Save</button></form>'
SIGN_IN = """<form method=post>{}<label>Benutzer <input name=user></label>
<label>Kennwort <input type=password name=key></label><button>Weiter</button></form>"""
APP = """<label>Name <input id=n></label><button onclick="save()">Save</button><p id=m></p><script>
const post = (url, body = {name: n.value}) => fetch(url, {method: "POST", body: JSON.stringify(body)});
const toast = (text, style = "") => {
  document.body.insertAdjacentHTML("beforeend", `<div role=status style="${style}">${text}</div>`);
  setTimeout((box) => box.remove(), 600, document.body.lastChild);
};
async function save() { SCRIPT }</script>"""


def body_of(request):
    return request.rfile.read(int(request.headers["Content-Length"])).decode()


def entry(url, *more, click=None, **fields):
    steps = [go(url), do("type", {"label": "Name"}, "${name}"), do("click", button("Save"), **click or {}), *more]
    return flow(*steps, parameters=["name"], **fields)


def app(site, script, answer):
    """`answer(name)` gives the status and the JSON of a save."""

    def save(request):
        status, content = answer(json.loads(body_of(request))["name"])
        request.reply(json.dumps(content), status, JSON)

    return site.page(APP.replace("SCRIPT", script.replace("SAVE", repr(site.route(save)))))


def outcome(lab, workflow, *rows):
    frame = lab.run(workflow, rows=names(*rows), progress=False).to_frame()
    return frame["status"].tolist(), " ".join(frame["error"].dropna())


def record(lab, url, name="Adalbert"):
    tab = lab.open()
    with tab.record() as recording:
        tab.goto(url)
        tab.type(bl.by(label="Name"), name)
        tab.click(bl.by(name="Save"))
    return recording.workflow.parameterize()


OPTIMISTIC = "m.textContent = 'Saved'; await (await post(SAVE)).text()"
TOASTING = "const {text, style} = await (await post(SAVE)).json(); toast(text, style)"


@pytest.mark.parametrize(
    ("script", "answer", "status", "said"),
    [
        (OPTIMISTIC, (500, {"message": "Disk full"}), "failed", "Disk full"),
        (OPTIMISTIC, (422, {"name": ["Занято"]}), "failed", "Занято"),
        (OPTIMISTIC, (401, {}), "failed", "login was lost"),
        (OPTIMISTIC, (200, {"success": False, "msg": "名称重复"}), "failed", "名称重复"),
        (OPTIMISTIC, (200, {"data": {"add": None}, "errors": [{"message": "Taken"}]}), "failed", "Taken"),
        (OPTIMISTIC, (200, {"data": {"add": {"userErrors": [{"message": "Taken"}]}}}), "failed", "Taken"),
        (OPTIMISTIC, (200, {"data": {"add": {"id": 1}}, "errors": [{"message": "No mail"}]}), "in doubt", "No mail"),
        (TOASTING, (200, {"text": "Nimi on varattu", "style": "background: #d32f2f"}), "failed", "Nimi on varattu"),
        ("m.textContent = 'Saved'; post(SAVE)", (200, {"ok": False, "error": "Unread"}), "failed", "Unread"),
        (TOASTING, (200, {"text": "Could not save"}), "in doubt", "Could not save"),
        (f"await new Promise((go) => setTimeout(go, 400)); {OPTIMISTIC}", (409, {}), "failed", "409"),
        ("if (n.value == 'bad') return toast('Zu kurz', 'color: red'); post(SAVE)", None, "failed", "Zu kurz"),
    ],
)
@pytest.mark.slow
def test_an_app_s_refusal_fails_the_row_with_its_message(lab, site, script, answer, status, said):
    url = app(site, script, lambda name: answer if name == "bad" else (200, {"text": "OK", "errors": []}))
    statuses, error = outcome(lab, entry(url), "bad", "good")
    assert statuses == [status, "done"]
    assert said in error


@pytest.mark.parametrize(
    "beside",
    [
        "post('/collect')",
        "post('/i/e', {kind: 'click'})",
        "navigator.sendBeacon('/gone', n.value)",
        "post('http://tracker.invalid/e', {kind: 'click'})",
        "post('/graphql', {query: 'query { user(name: \"good\") { id } }'})",
        "fetch('/gone')",
    ],
)
def test_a_failure_beside_the_write_fails_nothing(lab, site, beside):
    site.routes |= dict.fromkeys(("/collect", "/i/e", "/graphql"), lambda request: request.reply("", 500))
    url = app(site, f"{beside}; await post(SAVE); m.textContent = 'Saved'", lambda _: (200, {}))
    assert outcome(lab, entry(url), "good") == (["done"], "")


def test_a_form_that_complains_once_it_is_saved_and_emptied_has_not_refused(lab, site):
    complain = "n.value = ''; n.ariaInvalid = true; n.setAttribute('aria-describedby', 'm'); m.textContent = 'Required'"
    assert outcome(lab, entry(app(site, f"await post(SAVE); {complain}", lambda _: (200, {}))), "good")[0] == ["done"]


@pytest.mark.slow
def test_a_slow_answer_is_waited_for_and_none_leaves_the_row_in_doubt(lab, site):
    def answer(name):
        site.stopping.wait(0.5 if name == "slow" else 30)
        return 422, {"detail": "Too late"}

    url = app(site, OPTIMISTIC, answer)
    assert outcome(lab, entry(url), "slow")[0] == ["failed"]
    statuses, error = outcome(lab, entry(url, click={"timeout": 1}), "never")
    assert (statuses, "got no answer" in error) == (["in doubt"], True)


@pytest.mark.slow
def test_a_field_that_saves_itself_is_a_write_unless_a_button_saves_it_after_all(lab, site):
    draft = site.route(lambda request: request.reply("", 500 if "bad" in body_of(request) else 200))
    url = app(
        site,
        f"post(SAVE) }} n.oninput = () => {{ clearTimeout(n.t); n.t = setTimeout(post, 200, {draft!r})",
        lambda _: (200, {}),
    )
    typing = flow(go(url), do("type", "input", "${name}"), parameters=["name"])
    assert outcome(lab, typing, "bad", "good")[0] == ["failed", "done"]
    paused = typing.to_dict()["steps"] + [{"kind": "wait", "seconds": 0.4}, do("click", "button")]
    assert outcome(lab, typing.changed(steps=paused), "bad")[0] == ["done"]


class Office:
    """A form behind a sign-in page. It refuses a name that it has, with `complaint`."""

    def __init__(self, site, complaint="<p class=errornote>Gibt es schon</p>", *, needs_login=False):
        self.names, self.complaint, self.is_signed_in, self.passwords = [], complaint, not needs_login, []
        self.after_save = lambda: None
        self.door, self.url = site.route(self._door), site.route(self._form)
        self._site = site

    def _door(self, request):
        if request.command == "POST":
            self.passwords.append(parse_qs(body_of(request))["key"][0])
            self.is_signed_in = self.passwords[-1] == "sesame-41"
        if self.is_signed_in:
            return request.reply("", 302, {"Location": self.url})
        return request.reply(SIGN_IN.format("<p>Das stimmt nicht</p>" if request.command == "POST" else ""))

    def _form(self, request):
        name = parse_qs(body_of(request))["name"][0] if request.command == "POST" else None
        if not self.is_signed_in:
            return request.reply("", 302, {"Location": self.door})
        if name is None or name in self.names:
            return request.reply(FORM.format(self.complaint if name else "", name or ""))
        self.names.append(name)
        self.after_save()
        number = len(self.names)
        page = self._site.page(
            f"<p role=status>{name.upper()} wurde als Nr. {number} angelegt</p>", f"/kunden/{number}"
        )
        return request.reply("", 303, {"Location": page})

    def workflow(self):
        sign_in = [do("type", "[name=user]", "bea"), do("login", "[name=key]", "office", options={"submit": True})]
        branch = {"kind": "branch", "if": {"target": "[name=key]", "timeout": 0}, "then": sign_in}
        return entry(self.url, setup=[go(self.door), branch])


@pytest.mark.parametrize(
    "complaint", ["<ul class=errorlist><li>Déjà pris</ul>", "<p style='color: #c00'>Déjà pris</p>"]
)
@pytest.mark.slow
def test_a_form_that_comes_back_with_an_error_fails_and_resumes_without_doubt(lab, site, complaint):
    office = Office(site, complaint)
    run = lab.run(entry(office.url), rows=names("Ada", "Ada", "Bo"), progress=False)
    assert (run.to_frame()["status"].tolist(), "Déjà pris" in run.error) == (["done", "failed", "done"], True)
    assert "Déjà pris" in run._repr_html_().partition('<th style="text-align:left">error')[2]
    again = lab.resume(run, rows=run.to_frame().query("status != 'done'").assign(name="Cy"))
    assert (again.ok, office.names) == (True, ["Ada", "Bo", "Cy"])
    stored = lab.workflows.get_run(run.id).to_frame()
    assert (stored["name"].tolist(), "Déjà pris" in stored["notes"][1]) == (["Ada", "Cy", "Bo"], True)


def test_a_form_that_comes_back_filled_in_with_plain_text_leaves_the_row_in_doubt(lab, site):
    statuses, error = outcome(lab, entry(Office(site, "<p>Nimi on varattu</p>").url), "Ada", "Ada")
    assert (statuses, "Nimi on varattu" in error) == (["done", "in doubt"], True)


def test_a_script_s_write_that_is_sent_on_to_a_sign_in_page_fails(lab, site):
    save = site.add("", status=302, headers={"Location": site.page(SIGN_IN)})
    url = site.page(APP.replace("SCRIPT", f"if ((await post({save!r})).ok) m.textContent = 'Saved'"))
    statuses, error = outcome(lab, entry(url), "Ada")
    assert (statuses, "login was lost" in error) == (["failed"], True)


@pytest.mark.slow
def test_a_write_behind_a_confirm_dialog_and_one_in_a_frame_are_judged(lab, site):
    url = app(site, f"if (confirm('Sure?')) {{ {OPTIMISTIC} }}", lambda name: (409 if name == "bad" else 200, {}))
    assert outcome(lab, entry(url, do("dialog")), "bad", "good")[0] == ["failed", "done"]
    framed = site.page(f"<iframe src={Office(site).url}></iframe>")
    assert outcome(lab, entry(framed), "Ada", "Ada")[0] == ["done", "failed"]


@pytest.mark.slow
def test_refusals_are_seen_in_the_user_s_own_browser(relayed_lab, site):
    tab = relayed_lab.open((office := Office(site)).url)
    url = app(site, OPTIMISTIC, lambda name: (200, {"ok": name != "Ada"}))
    for page, expected in ((office.url, ["done", "failed"]), (url, ["failed", "failed"])):
        run = relayed_lab.run(entry(page), rows=names("Ada", "Ada"), tab=tab, progress=False)
        assert run.to_frame()["status"].tolist() == expected
    tab.close()


def test_a_workflow_may_check_that_the_site_refuses(lab, site):
    (office := Office(site)).names.append("Ada")
    assert lab.run(entry(office.url, success=[{"text": "Gibt es schon"}]), {"name": "Ada"}).ok
    assert not lab.run(entry(office.url, success=[{"text": "Name"}]), {"name": "Ada"}).ok


@pytest.mark.parametrize("actor", ["person", "code"])
@pytest.mark.slow
def test_a_recording_keeps_what_followed_its_write(lab, site, actor):
    office = Office(site, "<p>Gibt es schon</p>")
    tab = lab.open(office.url)
    with tab.record() as recording:
        tab.type("input", "Ada Lovelace")
        (PersonInput(tab) if actor == "person" else tab).click("button")
        until(lambda: "kunden" in tab.url)
    workflow = bl.Workflow.from_dict(recording.workflow.parameterize().to_dict())
    assert words(workflow)[3:] == [
        "Check that the site answers POST /* with 303",
        "Check that it leads to /kunden/*",
        'Check that the message "* wurde als Nr. * angelegt" appears',
    ]
    assert workflow.to_dict()["format"] == 2
    statuses, error = outcome(lab, workflow, "Bo", "Bo", "Größe & Co")
    assert (statuses, "Gibt es schon" in error) == (["done", "failed", "done"], True)


@pytest.mark.slow
def test_a_recorded_toast_tells_a_refusal_that_looks_the_same(lab, site):
    url = app(site, TOASTING, lambda name: (200, {"text": f"{name} {'ei ' if name == 'bad' else ''}tallennettu"}))
    workflow = record(lab, url)
    checks = [each | {"timeout": 0} for each in workflow.to_dict()["success"]]
    assert checks[-1]["message"] == "* tallennettu"
    statuses, error = outcome(lab, workflow.changed(success=checks), "bad", "Bo Li")
    assert (statuses, "bad ei tallennettu" in error) == (["in doubt", "done"], True)


def test_an_alert_is_a_message(lab, site):
    url = app(site, "alert((await (await post(SAVE)).json()).text)", lambda name: (200, {"text": f"Kiitos {name}"}))
    assert record(lab, url).success[-1].message == "Kiitos *"


@pytest.mark.slow
def test_setup_runs_again_after_a_lost_login(lab, site):
    office = Office(site, needs_login=True)
    lab.secrets.add("office", origin=site.url, password="sesame-41", persist=False)
    office.after_save = lambda: setattr(office, "is_signed_in", len(office.names) != 1)
    assert outcome(lab, office.workflow(), "a", "b", "c") == (["done"] * 3, "")
    assert (office.names, len(office.passwords)) == (["a", "b", "c"], 2)


@pytest.mark.slow
def test_a_write_that_meets_a_sign_in_page_fails(lab, site):
    office = Office(site, needs_login=True)
    lab.secrets.add("office", origin=site.url, password="sesame-41", persist=False)
    expire = site.route(lambda request: request.reply(setattr(office, "is_signed_in", "=b" not in request.path) or ""))
    steps = office.workflow().to_dict()["steps"]
    steps.insert(2, do("fetch", value=expire + "?name=${name}"))
    statuses, error = outcome(lab, office.workflow().changed(steps=steps), "a", "b", "c")
    assert (statuses, office.names, "login was lost" in error) == (["done", "failed", "done"], ["a", "c"], True)


def test_a_mistyped_password_is_asked_for_again(lab, site, person):
    office = Office(site, needs_login=True)
    asked = person("sesame-14", "sesame-41").asked
    assert outcome(lab, office.workflow(), "a")[0] == ["done"]
    assert (asked[1].text[:18], "Das stimmt nicht" in asked[1].facts["Cause"]) == ("The sign-in failed", True)


def test_a_wrong_stored_password_is_a_failed_sign_in_and_is_tried_once(lab, site):
    office = Office(site, needs_login=True)
    lab.secrets.add("office", origin=site.url, password="sesame-14", persist=False)
    statuses, error = outcome(lab, office.workflow(), "a", "b")
    assert (statuses, error[:18], len(office.passwords)) == (["failed", "pending"], "The sign-in failed", 1)


@pytest.mark.filterwarnings("ignore:The workflow has a password")
@pytest.mark.parametrize("actor", ["person", "code"])
@pytest.mark.slow
def test_a_password_that_was_mistyped_while_recording_is_no_step(lab, site, actor):
    office = Office(site, needs_login=True)
    tab = lab.open(office.door)
    with tab.record() as recording:
        for password, next_page in (("sesame-14", "Das stimmt"), ("sesame-41", "Save")):
            if actor == "person":
                until(lambda: PersonInput(tab).click("[name=user]") or "focused" in tab.inspect("[name=user]").states)
                PersonInput(tab).keys(*"bea", "Tab", *password, "Enter")
            else:
                tab.type("[name=user]", "bea"), tab.type("[name=key]", password), tab.click("button")
            until(lambda next_page=next_page: next_page in tab.text())
        tab.type(bl.by(label="Name"), "Ada"), tab.click("button")
    assert [each.partition(",")[0] for each in words(recording.workflow) if "password" in each] == [
        'Type the password of the stored login "127.0.0.1 bea" into the field "Kennwort"'
    ]
    if actor == "code":
        office.is_signed_in, office.passwords = False, []
        assert outcome(lab, recording.workflow.parameterize(), "Bo")[0] == ["done"]
        assert office.passwords == ["sesame-41"]


def test_a_row_that_only_followed_a_link_is_not_in_doubt(lab, site):
    office = Office(site)
    steps = [
        go(site.page(f"<a href={office.url}>New</a>")),
        do("click", "a"),
        do("type", {"label": "${label}"}, "Ada", timeout=0),
        do("click", "button"),
    ]
    first = lab.run(flow(*steps, parameters=["label"]), rows=[{"label": "Nom"}])
    assert (lab.resume(first, rows=[{"label": "Name"}]).ok, office.names) == (True, ["Ada"])


@pytest.mark.slow
def test_three_bad_rows_stop_a_run_once(lab, site):
    (office := Office(site)).names.append("x")
    first = lab.run(entry(office.url), rows=names(*"xxxab"), progress=False)
    assert first.error.endswith(f"three rows failed in succession, with 2 left. Go on with lab.resume({first.id!r}).")
    assert (lab.resume(first, progress=False).counts(), office.names) == ({"failed": 3, "done": 2}, ["x", "a", "b"])


@pytest.mark.parametrize(("in_doubt", "status"), [("ask", "in doubt"), ("skip", "skipped")])
def test_a_row_keeps_its_reason(lab, ledger, in_doubt, status):
    ledger.before_answer = lambda name: 500
    first = lab.run(ledger.workflow(), {"name": "a"})
    [row] = lab.resume(first, in_doubt=in_doubt).to_frame().to_dict("records")
    assert (row["status"], "answered 500" in row["error"], row["step"][0]) == (status, True, "3")


@pytest.mark.parametrize("name", ["status", "Status"])
def test_a_run_s_frame_is_rows_though_a_field_is_named_status(lab, site, name):
    sent = []
    page = site.route(lambda request: request.reply(sent.append(request.path.partition("=")[2]) or "Noted"))
    workflow = flow(go(f"{page}?is=${{{name}}}"), parameters=[name])
    assert lab.run(workflow, rows=lab.run(workflow, rows=[{name: "open"}]).to_frame()).ok
    assert sent == ["open", "open"]


def test_an_empty_required_value_is_refused(lab, ledger):
    for given in ({"rows": [{"name": "a", "x": ""}, {"name": " ", "x": "1"}]}, {"params": {"name": ""}}):
        with pytest.raises(bl.InvalidArgumentError, match="name is empty, but required"):
            lab.run(ledger.workflow(parameters=["name", {"name": "x", "default": ""}]), **given)
    assert (lab.run(ledger.workflow().with_defaults(name=""), {"name": ""}).ok, ledger.names) == (True, [""])
