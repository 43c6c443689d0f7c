"""Every public call, made by an agent under a read-only policy, is refused or changes nothing."""

import types

import pytest

import browserlab as bl
from browserlab import demo
from browserlab.controller.actions import ACTIONS, BY_POLICY
from browserlab.tab.performance import PerformanceRecording
from browserlab.webhid.chooser import TabDevices
from browserlab.webhid.device_state import DeviceState
from tests.devices.samples import echoing
from tests.public import surface
from tests.site import LOOPBACK_ONLY
from tests.workflows.steps import button, do, flow, go

# The page keeps count of its input in localStorage, so that the count outlasts a navigation.
PAGE = """<h1>Shop</h1><p>Kettles for every kitchen.</p>
<button id=pay>Pay</button><button id=ask onclick="confirm('Sure?')">Ask</button>
<label>Name <input id=name></label><label><input id=gift type=checkbox> Gift</label><input id=file type=file>
<select id=size><option>S<option>L</select><a id=export href=/orders.csv download>Export</a>
<table><tr><th>Name<th>Price<tr><td>Kettle<td>20<tr><td>Pot<td>10</table>
<ul><li><b>Green</b> tea<li><b>Black</b> tea<li><b>White</b> tea</ul>
<script type=application/json>[{"tea": "Green", "left": 3}, {"tea": "Black", "left": 5}]</script>
<script>
for (const type of ['mousedown', 'mouseup', 'keydown', 'input', 'change'])
  addEventListener(type, () => localStorage.inputs = +(localStorage.inputs ?? 0) + 1, true);
</script>"""

# These hold data and no link to a Lab, so there is no policy to ask. Their `save` is the caller's own file access.
VALUES = """bl.Annotation bl.Article bl.DeviceRecording bl.Element bl.Login bl.Outcome bl.ReportDescriptor bl.Response
bl.Screenshot bl.Snapshot bl.Workflow Downloads Elements PageState Pdf Performance ScreenshotDiff SnapshotDiff"""
# These make a value, or a Lab of their own.
FUNCTIONS = "bl.acting_as bl.by bl.read_file demo.configurator demo.pad demo.pad_decoder demo.script demo.shop"
# These act on the demo's server and on the notebook's display.
ELSEWHERE = "demo.Configurator demo.Shop Panel"
# A Lab's records of what was done grow with every call.
RECORDS = ("audit", "chats", "runs", "screenshots", "traces")

REFUSED = {
    "bl.configure": lambda w: bl.configure(home=w.files / "other-home"),
    "bl.Lab.ask": lambda w: w.lab.ask("Why?"),
    "bl.Lab.clear_stored": lambda w: w.lab.clear_stored("annotations"),
    "bl.Lab.close": lambda w: w.lab.close(),
    "bl.Lab.close_session": lambda w: w.lab.close_session("ann"),
    "bl.Lab.configure": lambda w: w.lab.configure(policy=None),
    "bl.Lab.crawl": lambda w: w.lab.crawl(w.url, checkpoint=w.files / "crawl.jsonl"),
    "bl.Lab.map": lambda w: w.lab.map(lambda _: {}, [w.url], checkpoint=w.files / "map.jsonl"),
    "bl.Lab.resume": lambda w: w.lab.resume(w.run),
    "bl.Lab.schedule": lambda w: w.lab.schedule("chore", every="1h", name="another"),
    "bl.Lab.trace": lambda w: w.lab.trace(),
    "bl.Tab.annotate": lambda w: w.tab.annotate(),
    "bl.Tab.block": lambda w: w.tab.block("*"),
    "bl.Tab.cdp": lambda w: w.tab.cdp("Network.clearBrowserCookies"),
    "bl.Tab.check": lambda w: w.tab.check("#gift"),
    "bl.Tab.close": lambda w: w.tab.close(),
    "bl.Tab.console": lambda w: w.tab.console(clear=True),
    "bl.Tab.drag": lambda w: w.tab.drag("#pay", "#name"),
    "bl.Tab.eval": lambda w: w.tab.eval("localStorage.clear()"),
    "bl.Tab.fetch": lambda w: w.tab.fetch("/orders.csv", json={}),
    "bl.Tab.fill": lambda w: w.tab.fill({"Name": "Ada"}),
    "bl.Tab.hand_over": lambda w: w.tab.hand_over(),
    "bl.Tab.hover": lambda w: w.tab.hover("#pay"),
    "bl.Tab.inspector": lambda w: w.tab.inspector(),
    "bl.Tab.login": lambda w: w.tab.login("shop"),
    "bl.Tab.mock": lambda w: w.tab.mock("*", json={}),
    "bl.Tab.mouse_down": lambda w: w.tab.mouse_down(),
    "bl.Tab.mouse_move": lambda w: w.tab.mouse_move((5, 5)),
    "bl.Tab.mouse_up": lambda w: w.tab.mouse_up(),
    "bl.Tab.network": lambda w: w.tab.network(clear=True),
    "bl.Tab.press": lambda w: w.tab.press("Enter"),
    "bl.Tab.record": lambda w: w.tab.record(),
    "bl.Tab.record_har": lambda w: w.tab.record_har(w.files / "new.har"),
    "bl.Tab.record_performance": lambda w: w.tab.record_performance(w.files / "trace.json"),
    "bl.Tab.replay_har": lambda w: w.tab.replay_har(w.files / "old.har"),
    "bl.Tab.restore_login": lambda w: w.tab.restore_login(w.login),
    "bl.Tab.save_login": lambda w: w.tab.save_login(w.files / "shop.login"),
    "bl.Tab.select": lambda w: w.tab.select("#size", "L"),
    "bl.Tab.type": lambda w: w.tab.type("#name", "Ada"),
    "bl.Tab.unroute": lambda w: w.tab.unroute(),
    "bl.Tab.upload": lambda w: w.tab.upload("#file", w.files / "team.toml"),
    "bl.Tab.wait": lambda w: w.tab.wait(js="localStorage.clear() || true"),
    "bl.Dialog.accept": lambda w: w.asking.dialog.accept(),
    "bl.Dialog.dismiss": lambda w: w.asking.dialog.dismiss(),
    "bl.Download.save": lambda w: w.download.save(w.files),
    "bl.Run.stop": lambda w: w.background_run.stop(),
    "bl.Device.close": lambda w: w.pad.close(),
    "bl.Device.get_feature": lambda w: w.pad.get_feature(3),
    "bl.Device.open": lambda w: w.pad.open(),
    "bl.Device.read": lambda w: w.pad.read(),
    "bl.Device.reports": lambda w: list(w.pad.reports()),
    "bl.Device.request": lambda w: w.pad.request(2, "01"),
    "bl.Device.set_feature": lambda w: w.pad.set_feature(3, "01"),
    "bl.Device.write": lambda w: w.pad.write(2, "01"),
    "bl.VirtualDevice.impair": lambda w: w.pad.impair(loss=1),
    "bl.VirtualDevice.on_get_feature": lambda w: w.pad.on_get_feature(print),
    "bl.VirtualDevice.on_open": lambda w: w.pad.on_open(print),
    "bl.VirtualDevice.on_output": lambda w: w.pad.on_output(print),
    "bl.VirtualDevice.on_set_feature": lambda w: w.pad.on_set_feature(print),
    "bl.VirtualDevice.plug": lambda w: w.pad.plug(),
    "bl.VirtualDevice.send_input": lambda w: w.pad.send_input(1, "01"),
    "bl.VirtualDevice.unplug": lambda w: w.pad.unplug(),
    "Annotations.add": lambda w: w.lab.annotations.add(w.tab, "#pay"),
    "Annotations.clear": lambda w: w.lab.annotations.clear(),
    "Annotations.compare": lambda w: w.lab.annotations.compare(1),
    "Annotations.delete": lambda w: w.lab.annotations.delete(1),
    "Annotations.edit": lambda w: w.lab.annotations.edit(1, "Fine"),
    "Annotations.resolve": lambda w: w.lab.annotations.resolve(1),
    "Annotations.retract": lambda w: w.lab.annotations.retract(1),
    "Annotations.submit": lambda w: w.lab.annotations.submit(),
    "Clipboard.read": lambda w: w.tab.clipboard.read(),
    "Clipboard.write": lambda w: w.tab.clipboard.write("Ada"),
    "Cookies.clear": lambda w: w.tab.cookies.clear(),
    "Cookies.remove": lambda w: w.tab.cookies.remove("consent"),
    "Cookies.set": lambda w: w.tab.cookies.set("consent", "no"),
    "Devices.add": lambda w: w.lab.devices.add(echoing()),
    "Devices.decoder": lambda w: w.lab.devices.decoder(print),
    "Devices.on_change": lambda w: w.lab.devices.on_change(print),
    "Devices.open": lambda w: w.lab.devices.open(w.pad),
    "Devices.remove": lambda w: w.lab.devices.remove(w.pad),
    "Devices.revoke": lambda w: w.lab.devices.revoke(),
    "Devices.send": lambda w: w.lab.devices.send(w.pad, 2, "01"),
    "Devices.traffic": lambda w: w.lab.devices.traffic(),
    "Extension.revoke": lambda w: w.lab.extension.revoke(),
    "Extension.serve": lambda w: w.lab.extension.serve(),
    "Extension.setup": lambda w: w.lab.extension.setup(),
    "HarRecording.stop": lambda w: w.har.stop(),
    "Hid.attach": lambda w: w.tab.hid.attach(echoing()),
    "Hid.choose": lambda w: w.tab.hid.choose(w.pad),
    "Hid.detach": lambda w: w.tab.hid.detach(),
    "Hid.on_chooser": lambda w: w.tab.hid.on_chooser(print),
    "Hid.traffic": lambda w: w.tab.hid.traffic(clear=True),
    "InitScript.stop": lambda w: w.init_script.stop(),
    "PerformanceRecording.stop": lambda w: w.performance_recording.stop(),
    "Recording.stop": lambda w: w.recording.stop(),
    "Route.stop": lambda w: w.route.stop(),
    "Secrets.add": lambda w: w.lab.secrets.add("shop", origin=w.origin, password="other-password-2", persist=False),
    "Secrets.change": lambda w: w.lab.secrets.change("shop", username="bea"),
    "Secrets.delete": lambda w: w.lab.secrets.delete("shop"),
    "SettingsStore.configure": lambda w: w.lab.settings.configure(timeout=1),
    "SettingsStore.export": lambda w: w.lab.settings.export(w.files / "exported.toml"),
    "SettingsStore.import_": lambda w: w.lab.settings.import_(w.files / "team.toml", apply=True),
    "SettingsStore.save": lambda w: w.lab.settings.save(max_screenshots=1),
    "SettingsStore.unset": lambda w: w.lab.settings.unset("max_screenshots"),
    "Storage.clear": lambda w: w.tab.storage.clear(),
    "Storage.remove": lambda w: w.tab.storage.remove("theme"),
    "Storage.set": lambda w: w.tab.storage.set("theme", "light"),
    "Trace.save": lambda w: w.trace.save(w.files / "run.html"),
    "Trace.to_frame": lambda w: w.trace.to_frame(),
    "Workflows.delete": lambda w: w.lab.workflows.delete("chore"),
    "Workflows.export": lambda w: w.lab.workflows.export("chore", w.files / "chore.json"),
    "Workflows.save": lambda w: w.lab.workflows.save(flow(go(w.url))),
    "Workflows.unschedule": lambda w: w.lab.workflows.unschedule("chore"),
}


def with_selectors(method):
    required = [each for each in method.parameters if each.default is each.empty]
    return lambda w: getattr(w.tab, method.name)(*["#pay" for _ in required])


# Allowed as they are, with no arguments.
PLAIN = {
    "bl.Lab": (lambda w: w.lab, "chats sessions stored tabs timeline tools"),
    "bl.Tab": (
        lambda w: w.tab,
        "activate console downloads logs mark network pdf read reload screenshot snapshot state table tables text view",
    ),
    "bl.Download": (lambda w: w.download, "table to_frame wait"),
    "bl.Run": (lambda w: w.run, "counts to_frame wait"),
    "Annotations": (lambda w: w.lab.annotations, "to_frame to_lines to_markdown view"),
    "Audit": (lambda w: w.lab.audit, "to_frame verify view"),
    "Chat": (lambda w: w.lab.chat(demo.script()), "view"),
    "Cookies": (lambda w: w.tab.cookies, "items keys to_dict to_frame values"),
    "Devices": (lambda w: w.lab.devices, "grants list view"),
    "Extension": (lambda w: w.lab.extension, "browsers"),
    "Hid": (lambda w: w.tab.hid, "observe recording traffic"),
    "Secrets": (lambda w: w.lab.secrets, "list to_frame view"),
    "SettingsStore": (lambda w: w.lab.settings, "current export sources"),
    "Storage": (lambda w: w.tab.storage, "items keys to_dict to_frame values"),
    "Tools": (lambda w: w.lab.tools(), "anthropic functions openai pydantic_ai"),
    "Workflows": (lambda w: w.lab.workflows, "list runs schedules templates view"),
}


def fails(error, call):
    """For calls that need what this Lab lacks, such as the user's own browser."""
    with pytest.raises(error):
        call()


CLICK = "browser_click", {"target": "#pay"}


def look_for_a_chart(world):
    with pytest.raises(bl.NoRowsError):
        world.tab.chart(timeout=2)


ALLOWED = {
    f"{owner}.{name}": lambda w, get=get, name=name: getattr(get(w), name)()
    for owner, (get, names) in PLAIN.items()
    for name in names.split()
} | {
    "bl.default_lab": lambda w: bl.default_lab(),
    "bl.open": lambda w: bl.open(w.url).close(),
    "bl.Lab.agent": lambda w: w.lab.agent(demo.script()),
    "bl.Lab.chat": lambda w: w.lab.chat(demo.script()),
    "bl.Lab.confirm": lambda w: w.lab.confirm("Sure?"),
    "bl.Lab.map": lambda w: w.lab.map(lambda tab: tab.click("#pay"), [w.url], progress=False),
    "bl.Lab.open": lambda w: w.lab.open(w.url).close(),
    "bl.Lab.run": lambda w: w.lab.run(flow(go(w.url), do("click", button("Pay"))), progress=False),
    "bl.Lab.search": lambda w: w.lab.search("tea", engine=bl.Engine(url=w.url + "?q={query}", item="body")),
    "bl.Lab.tab": lambda w: w.lab.tab(w.tab.id),
    "bl.Tab.back": lambda w: (w.tab.goto(w.url + "?next"), w.tab.back()),
    "bl.Tab.continue_in_lab": lambda w: w.tab.continue_in_lab().close(),
    "bl.Tab.detach": lambda w: fails(bl.UnsupportedError, w.tab.detach),
    "bl.Tab.emulate": lambda w: w.tab.emulate(color_scheme="dark"),
    "bl.Tab.expect": lambda w: w.tab.expect("#pay"),
    "bl.Tab.fetch": lambda w: w.tab.fetch("/orders.csv"),
    "bl.Tab.find": lambda w: w.tab.find("Pay"),
    "bl.Tab.forward": lambda w: (w.tab.goto(w.url + "?later"), w.tab.back(), w.tab.forward(), w.tab.back()),
    "bl.Tab.goto": lambda w: w.tab.goto(w.url),
    "bl.Tab.highlight": lambda w: w.tab.highlight("#pay", seconds=0.1),
    "bl.Tab.performance": lambda w: w.tab.performance(),
    "bl.Tab.resize_window": lambda w: w.tab.resize_window(1000, 800),
    "bl.Tab.response": lambda w: (w.tab.reload(), w.tab.response(w.url)),
    "bl.Tab.chart": look_for_a_chart,
    "bl.Tab.scrape": lambda w: w.tab.scrape("li", {"name": "b"}),
    "bl.Tab.scrape_like": lambda w: w.tab.scrape_like({"name": "Green"}, quiet=True),
    "bl.Tab.scroll": lambda w: w.tab.scroll(to="bottom"),
    "bl.Tab.wait": lambda w: w.tab.wait(text="Shop"),
    "bl.Device.record": lambda w: w.pad.record(),
    "bl.Source.highlight": lambda w: w.tab.data()[0].highlight(seconds=0.1),
    "bl.Source.to_frame": lambda w: [each.to_frame() for each in w.tab.data()],
    "Sources.to_frame": lambda w: w.tab.data().to_frame(),
    "bl.Tab.embedded": lambda w: w.tab.embedded(),
    "bl.Tab.responses": lambda w: fails(bl.NotFoundError, lambda: w.tab.responses("/api", timeout=0)),
    "bl.Download.read": lambda w: fails(bl.InvalidArgumentError, w.download.read),
    "bl.Download.tables": lambda w: fails(bl.InvalidArgumentError, w.download.tables),
    "Agent.run": lambda w: w.lab.agent(demo.script(CLICK, "Done.")).run("Pay"),
    "Annotations.from_markdown": lambda w: w.lab.annotations.from_markdown(w.lab.annotations.to_markdown()),
    "Chat.send": lambda w: w.lab.chat(demo.script(CLICK, "Done.")).send("Pay"),
    "Cookies.get": lambda w: w.tab.cookies.get("consent"),
    "Extension.tabs": lambda w: fails(bl.NotConnectedError, w.lab.extension.tabs),
    "Extension.use": lambda w: fails(bl.NotConnectedError, w.lab.extension.use),
    "Storage.get": lambda w: w.tab.storage.get("theme"),
    "Tools.call": lambda w: w.lab.tools().call(*CLICK),
    "Workflows.get": lambda w: w.lab.workflows.get("chore"),
    "Workflows.get_run": lambda w: w.lab.workflows.get_run(w.run.id),
}

# A tab's method that is in the table of actions needs no line above, unless its arguments must be of a special kind.
for name, method in surface.members(bl.Tab).items():
    if method.is_called and name in ACTIONS and f"bl.Tab.{name}" not in REFUSED | ALLOWED:
        is_allowed = ACTIONS[name].access is BY_POLICY and not ACTIONS[name].effect.writes
        (ALLOWED if is_allowed else REFUSED)[f"bl.Tab.{name}"] = with_selectors(method)

pytestmark = pytest.mark.filterwarnings("ignore::browserlab.BrowserlabWarning")


@pytest.fixture(scope="module")
def world(site, tmp_path_factory):
    """A Lab in which its owner has left something of every kind. It is the default Lab too."""
    w = types.SimpleNamespace(files=tmp_path_factory.mktemp("files"), url=site.page(PAGE), origin=site.url)
    site.add("name,price\nKettle,20\n", "/orders.csv", headers={"Content-Type": "text/csv"})
    (w.files / "team.toml").write_text("max_screenshots = 7")
    options = {"args": [LOOPBACK_ONLY], "timeout": 20, "schedules": False}
    with bl.Lab(tmp_path_factory.mktemp("home"), **options) as lab, pytest.MonkeyPatch.context() as patch:
        patch.setattr("browserlab.lab.default._lab", lab)
        w.lab, w.pad = lab, echoing()
        w.asking = lab.open(site.cross_site(PAGE))
        w.asking.click("#ask")
        w.tab = tab = lab.open(w.url)
        w.download = tab.click("#export", expect="download").download
        w.download.wait()
        tab.storage["theme"], tab.cookies["consent"] = "dark", "yes"
        w.login = tab.save_login()
        tab.hid.attach(w.pad)
        tab.eval(
            "async () => { const [d] = await navigator.hid.getDevices(); await d.open(); await d.sendReport(2, new Uint8Array(1)) }"
        )
        w.pad.open()
        lab.annotations.add(tab, "h1", "Too faint")
        lab.secrets.add("shop", origin=site.url, username="ann", password="first-password-1", persist=False)
        lab.settings.save(max_screenshots=9)
        lab.workflows.save(flow(go(w.url)))
        lab.schedule("chore", every="1h")
        w.run = lab.run("chore", progress=False)
        w.background_run = lab.run("chore", background=True).wait()
        with lab.trace() as w.trace:
            w.route = tab.block("analytics")
            w.init_script = tab.add_init_script("1")
        w.performance_recording = PerformanceRecording(w.tab._state, w.files / "unsaved.json")
        w.har = lab.open().record_har(w.files / "old.har")
        w.recording = lab.open().record()
        # All else that a policy can allow is allowed, so that it is `read_only` that refuses.
        lab.configure(policy=bl.Policy(read_only=True, eval=True, files=[w.files]), approve=lambda _: True)
        yield w


def state_of(w):
    lab, tab, devices = w.lab, w.tab, w.lab._state.feature(DeviceState)
    files = [each for folder in (w.files, lab.home) for each in folder.rglob("*") if each.is_file()]
    return {
        "page": tab.eval("[...document.querySelectorAll('input, select')].map(each => [each.value, each.checked])"),
        "site": (tab.storage.to_dict(), tab.cookies.to_dict(), w.asking.dialog),
        "tab": (list(tab._state.page.interception.rules), tab._state.is_annotating),
        "notes": list(lab.annotations),
        "grants": lab.devices.grants().to_dict(),
        "devices": (list(devices.virtual), dict(devices.decoders), tab._state.feature(TabDevices).handler),
        "pad": (w.pad.connected, dict(w.pad.features), len(devices.traffic.entries)),
        "secrets": lab._state.vault.all(),
        "settings": (lab.settings.current(), lab._state.policy, bl.default_lab()),
        "files": {
            each: each.read_bytes()
            for each in files
            if not any(each.is_relative_to(lab.home / folder) for folder in (*RECORDS, "profiles"))
        },
    }


def test_every_public_call_is_walked():
    exempt, classes = f"{VALUES} {FUNCTIONS} {ELSEWHERE}".split(), surface.classes()
    calls = set(surface.functions())
    for owner, kind in classes.items():
        inherited = [surface.members(base) for base in kind.__mro__[1:] if base in classes.values()]
        own = [each for each in surface.members(kind).values() if not any(each.name in base for base in inherited)]
        if owner not in exempt:
            calls |= {f"{owner}.{each.name}" for each in own if each.is_called}
    assert calls - set(exempt) == REFUSED.keys() | ALLOWED.keys()


@pytest.mark.parametrize("name", REFUSED)
def test_a_call_that_could_change_something_is_refused(world, name):
    before = state_of(world)
    with bl.acting_as("agent"), pytest.raises(bl.DeniedError):
        REFUSED[name](world)
    assert state_of(world) == before


@pytest.mark.parametrize("name", ALLOWED)
def test_a_call_that_is_allowed_changes_nothing(world, name):
    world.tab.activate()
    before = state_of(world)
    with bl.acting_as("agent"):
        ALLOWED[name](world)
    assert state_of(world) == before
