"""The emulated clock, network, processor, place and permissions."""

from datetime import UTC, date, datetime

import pytest

import browserlab as bl

NOON = "2031-04-09T12:00:00Z"
YEARS = """[
  new Date().getFullYear(), new Date(Date.now()).getFullYear(), +Date().split(' ')[3],
  +new Intl.DateTimeFormat('en', {year: 'numeric'}).format(),
  +new Intl.DateTimeFormat('en', {year: 'numeric'}).formatToParts()[0].value,
  Temporal.Now.plainDateISO().year, Temporal.Now.instant().toZonedDateTimeISO('UTC').year,
]"""
YEAR_AT_START = "<script>const year = new Date().getFullYear()</script>"
WORKER = """<script>
const worker = new Worker(URL.createObjectURL(new Blob([
  "const year = new Date().getFullYear(); onmessage = async ({data}) => postMessage(await eval(data))"])));
const inWorker = (code) => new Promise((done) => { worker.onmessage = ({data}) => done(data); worker.postMessage(code) });
</script>"""
PLACE = """() => new Promise((done) => navigator.geolocation.getCurrentPosition(
  ({coords}) => done([coords.latitude, coords.longitude]), (error) => done(error.code)))"""
INSIDE = bl.by(name="In")


def framing(site, html="", inner=""):
    return site.page(f"{html}<iframe allow=geolocation src={site.cross_site(inner + '<button>In</button>')}></iframe>")


def state_of(tab, name):
    return tab.eval("async name => (await navigator.permissions.query({name})).state", name)


def test_the_clock_is_set_in_every_way_of_reading_it_and_reset(lab, site):
    tab = lab.open(framing(site))
    real = tab.eval(YEARS)
    assert repr(tab.emulate(time=NOON)) == "Screen(time='2031-04-09T12:00:00+00:00')"
    assert tab.eval(YEARS) == tab.eval(f"() => {YEARS}", target=INSIDE) == [2031] * 7
    dates = "[new Date(0).getTime(), new Date() instanceof Date, new Date().constructor === Date, Date.name]"
    assert tab.eval(dates) == [0, True, True, "Date"]
    assert tab.eval("new (class extends Date { own = 1 })().own") == 1
    tab.wait(js=f"Date.now() > {tab.eval('Date.now()')}")
    tab.emulate(reset=True)
    assert tab.eval(YEARS) == tab.eval(f"() => {YEARS}", target=INSIDE) == real
    tab.reload()
    assert tab.eval(YEARS) == real


@pytest.mark.slow
def test_the_clock_holds_from_the_start_of_later_pages_frames_workers_and_popups(lab, site):
    tab = lab.open()
    tab.emulate(time=datetime(2001, 4, 9, tzinfo=UTC))
    tab.emulate(color_scheme="dark")
    tab.goto(framing(site, f"{YEAR_AT_START}{WORKER}<a href='' target=_blank>New</a>", YEAR_AT_START))
    assert [tab.eval("year"), tab.eval("() => year", target=INSIDE), tab.eval("inWorker('year')")] == [2001] * 3
    popup = tab.click("a").popup
    popup.wait(target="a")
    assert popup.eval("year") == 2001
    tab.emulate(time=date(2040, 6, 1))
    tab.wait(js="async () => await inWorker('new Date().getFullYear()') === 2040")
    tab.reload()
    assert tab.eval("year") == 2040


@pytest.mark.slow
def test_a_time_without_an_offset_is_one_in_the_emulated_zone(lab):
    tab = lab.open()
    tab.emulate(time="2031-04-09 12:00", timezone="Asia/Tokyo")
    assert tab.eval("[new Date().getHours(), new Date().getUTCHours()]") == [12, 3]


@pytest.mark.slow
def test_offline_fails_the_requests_of_pages_frames_and_workers(lab, site):
    tab = lab.open(framing(site, f"{WORKER}<body onoffline='document.title = `Gone`'>"))
    fetch = f"fetch('{site.add('1')}', {{mode: 'no-cors'}}).then(() => true, () => false)"

    def reached():
        in_frame = tab.eval(f"() => {fetch}", target=INSIDE)
        return [tab.eval("navigator.onLine"), tab.eval(fetch), in_frame, tab.eval("code => inWorker(code)", fetch)]

    assert reached() == [True] * 4
    tab.emulate(offline=True)
    tab.emulate(cpu=1.5)
    tab.wait(js="document.title === 'Gone'")
    assert reached() == [False] * 4
    tab.emulate(offline=False)
    assert reached() == [True] * 4
    tab.emulate(network="offline")
    with pytest.raises(bl.NavigationError, match="offline"):
        tab.reload()
    tab.emulate(reset=True)
    tab.goto(site.page(""))
    assert tab.eval("navigator.onLine")


@pytest.mark.slow
def test_a_page_that_loads_while_offline_knows_that_it_is(lab, site):
    tab = lab.open(site.page(""))
    tab.emulate(offline=True)
    tab.mock(
        "/cached", body="<script>const wasOnline = navigator.onLine</script>", headers={"Content-Type": "text/html"}
    )
    for origin in (site.url, site.other_url):
        tab.goto(f"{origin}/cached")
        assert tab.eval("[wasOnline, navigator.onLine]") == [False, False]


@pytest.mark.slow
@pytest.mark.parametrize("network", ["slow-4g", {"latency": 500}, {"download": 800}])
def test_a_slow_network_delays_requests(lab, site, network):
    tab = lab.open(site.page(""))
    tab.emulate(network=network)
    timed = (
        "async url => { const t = performance.now(); await (await fetch(url)).text(); return performance.now() - t }"
    )
    assert tab.eval(timed, site.add("x" * 50_000)) > 400


@pytest.mark.slow
def test_a_place_comes_with_its_permission(lab, site):
    tab = lab.open(framing(site))
    tab.emulate(geolocation=(52.52, 13.4))
    assert tab.eval(PLACE) == tab.eval(PLACE, target=INSIDE) == [52.52, 13.4]
    tab.emulate(geolocation={"latitude": 0, "longitude": -70.5, "accuracy": 30})
    tab.goto(site.cross_site(""))
    assert tab.eval(PLACE) == [0, -70.5]
    tab.emulate(permissions={"geolocation": "denied"})
    assert tab.eval(PLACE) == 1
    tab.emulate(reset=True)
    assert state_of(tab, "geolocation") == "prompt"


@pytest.mark.slow
def test_permissions_add_up_and_each_tab_takes_back_only_its_own(lab, site):
    tab, other = (lab.open(site.page(""), session="permitted") for _ in range(2))
    tab.emulate(permissions=["notifications"])
    tab.emulate(permissions={"camera": False})
    other.emulate(permissions="microphone")
    with pytest.raises(bl.InvalidArgumentError, match="no permission 'flying'"):
        tab.emulate(permissions=["midi", "flying"])
    names = ("notifications", "camera", "microphone", "midi")
    assert [state_of(tab, name) for name in names] == ["granted", "denied", "granted", "prompt"]
    assert state_of(lab.open(site.page("")), "notifications") == "prompt"
    tab.emulate(reset=True)
    assert [state_of(tab, name) for name in names] == ["prompt", "prompt", "granted", "prompt"]
    other.close()
    tab.wait(js="async () => (await navigator.permissions.query({name: 'microphone'})).state === 'prompt'")


@pytest.mark.slow
def test_a_tabs_place_opens_no_position_to_other_tabs(lab, site):
    tab, earlier = lab.open(session="placed"), lab.open(site.page(""), session="placed")
    tab.emulate(geolocation=(1, 2))
    tab.goto(site.page(f"<script>const atStart = ({PLACE})()</script>"))
    assert tab.eval("atStart") == [1, 2]
    later = lab.open(site.page(""), session="placed")
    failure = "new Promise((done) => navigator.geolocation.watchPosition(done, (e) => done([e.code, e.message])))"
    assert earlier.eval(failure) == later.eval(failure) == [2, ""]  # A real look-up that fails gives a reason.
    later.goto(site.cross_site(""))
    assert state_of(later, "geolocation") == "prompt"


@pytest.mark.slow
def test_a_file_gets_its_tabs_place(lab, tmp_path):
    (tmp_path / "map.html").write_text("Map")
    tab = lab.open((tmp_path / "map.html").as_uri())
    tab.emulate(geolocation=(1, 2))
    assert tab.eval(PLACE) == [1, 2]


@pytest.mark.slow
def test_a_granted_clipboard_is_closed_to_other_sites_and_to_agents(lab, site):
    reads = """<body><script>
    navigator.permissions.query({name: 'clipboard-read'}).then(({state}) => document.body.append(state))</script>"""
    own, elsewhere = site.page(reads), site.cross_site(reads)
    tab, other = lab.open(own, session="copying"), lab.open(elsewhere, session="copying")
    tab.emulate(permissions=["clipboard-read"])
    assert [state_of(each, "clipboard-read") for each in (tab, other)] == ["granted", "prompt"]
    for used, url in ((other, own), (tab, own), (tab, elsewhere)):
        with bl.acting_as("agent"):
            used.goto(url)
        used.expect("body", text="denied")
        used.eval("1")  # The tab is its owner's again.
    assert state_of(tab, "clipboard-read") == "denied"
    tab.goto(own)
    tab.expect("body", text="granted")


@pytest.mark.slow
def test_an_agent_gains_no_permission(lab, site):
    tab = lab.open(site.page(""))
    tab.emulate(permissions={"camera": "denied"}, offline=True)
    with bl.acting_as("agent"):
        for asked in ({"permissions": ["camera"]}, {"permissions": []}, {"geolocation": (1, 2)}):
            with pytest.raises(bl.DeniedError, match="Cannot set permissions"):
                tab.emulate(**asked)
        with pytest.raises(bl.DeniedError, match="owner has put the tab offline"):
            tab.emulate(offline=False)
        tab.emulate(reset=True)
    assert (state_of(tab, "camera"), tab.eval("navigator.onLine")) == ("denied", False)
    tab.emulate(offline=False)
    with bl.acting_as("agent"):
        assert [tab.emulate(offline=each).offline for each in (True, False)] == [True, False]


@pytest.mark.slow
def test_an_agent_removes_only_its_own_routes(lab, site):
    tab, url = lab.open(site.page("")), site.add("real")
    tab.mock(url, body="mocked")
    with bl.acting_as("agent"):
        tab.unroute()
    assert tab.eval("url => fetch(url).then(answer => answer.text())", url) == "mocked"


@pytest.mark.slow
def test_a_recording_replays_conditions(lab, site):
    tab = lab.open(site.page(""))
    with tab.record() as recording:
        tab.emulate(time=NOON, offline=True)
        tab.emulate(offline=False)
    fresh = lab.open()
    lab.run(recording.workflow, tab=fresh, progress=False)
    assert fresh.eval("[new Date().getFullYear(), navigator.onLine]") == [2031, True]


def test_a_bad_condition_is_refused_and_changes_nothing(lab):
    tab = lab.open()
    bad = {
        "time": ["tomorrow", 5, True],
        "offline": ["no"],
        "network": ["5G", 300, {"speed": 1}, {"latency": -1}, {"download": 0}],
        "cpu": [0, "fast", True, float("nan")],
        "geolocation": [(91, 0), (1,), "Berlin", {"latitude": 1}, (1, 2, 3, 4)],
        "permissions": [5, [5], {"camera": "maybe"}],
    }
    for name, values in bad.items():
        for value in values:
            with pytest.raises(bl.InvalidArgumentError, match=name.removesuffix("s")):
                tab.emulate(color_scheme="dark", **{name: value})
    assert repr(tab.emulate()) == "Screen()"


@pytest.mark.slow
def test_the_extension_emulates_the_network_and_names_what_it_cannot(relayed_lab, site):
    tab = relayed_lab.open(site.page(""))
    for name, value in {"time": NOON, "geolocation": (1, 2), "permissions": ["camera"]}.items():
        with pytest.raises(bl.UnsupportedError, match=f"{name}= .* lab's browser"):
            tab.emulate(**{name: value})
    tab.emulate(offline=True, cpu=2)
    assert tab.eval("fetch('/').then(() => 'answered', () => navigator.onLine)") is False
    tab.emulate(reset=True)
    assert tab.eval("fetch('/').then(() => navigator.onLine)")
    tab.close()


@pytest.mark.slow
def test_a_reset_of_permissions_leaves_a_mocked_page_its_access_to_loopback(lab, site):
    tab = lab.open()
    tab.mock("/mocked", body="Mocked", headers={"Content-Type": "text/html"})
    tab.goto(f"{site.other_url}/mocked")
    tab.emulate(permissions=["camera"])
    tab.emulate(reset=True)
    assert tab.eval("url => fetch(url, {mode: 'no-cors'}).then(() => true, () => false)", site.add("1"))


@pytest.mark.slow
def test_no_device_keeps_what_is_not_the_devices(lab):
    tab = lab.open()
    tab.emulate("Pixel 8", cpu=2, color_scheme="dark")
    assert repr(tab.emulate("none")) == "Screen(color_scheme='dark', cpu=2.0)"
    assert tab.eval("[innerWidth, navigator.userAgent.includes('Android')]") == [1280, False]
