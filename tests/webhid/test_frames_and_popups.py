"""Pages as people write them, in frames, popups and files, and what happens to them midway."""

import signal
import threading

import pytest

import browserlab as bl
from browserlab import assets
from browserlab.webhid.bridge import Bridge
from tests.browsers.rig import signal_renderers
from tests.devices.samples import PAGE, UNNUMBERED, echoing
from tests.everyday import paired_lab, until

both = pytest.mark.parametrize("lab", ["shared_lab", "relayed_lab"], indirect=True, ids=["own", "relayed"])

ECHO = "await d.sendReport(2, U(7)); return bytesOf((await next(d, 'inputreport')).data)"
USE = """<script>window.used = (async () => {
  await opened(); const reply = next(d, 'inputreport'); await d.sendReport(2, U(7)); return bytesOf((await reply).data);
})().catch(String)</script>"""
QUEUE = """<script>
let last = Promise.resolve();
const command = (...bytes) => last = last.then(async () => {
  const data = new Uint8Array(32); data.set(bytes);
  await d.sendReport(0, data);
  return new Promise(resolve => d.oninputreport = event => resolve(bytesOf(event.data)));
});
</script>"""


@both
def test_a_command_queue_reads_a_keymap_and_survives_a_jump_to_the_bootloader(tab, show):
    show(PAGE + QUEUE)
    tab.hid.attach(board := bl.VirtualDevice(UNNUMBERED, name="Board"))

    @board.on_output
    def firmware(_, data):
        board.send_input(0, [*data[:2], data[1] + 4])
        if data[0] == 0x0B:
            board.unplug()

    keymap = "await opened(); return Promise.all(Array.from({length: 100}, (_, key) => command(4, key)))"
    assert tab.eval(keymap) == [[4, key, key + 4] for key in range(100)]
    assert tab.eval("command(0x0b)") == [0x0B, 0, 4]
    tab.wait(js="events.at(-1) == 'disconnect Board'")


@both
def test_a_page_that_only_listens_for_connect_gets_the_greeting(tab, show):
    show(
        "<script>navigator.hid.onconnect = ({device}) => { device.oninputreport = e => document.body.append('got ' + e.data.getUint8(0)); device.open() }</script><body>"
    )
    pad = echoing()
    pad.on_open(lambda: pad.send_input(1, [9]))
    tab.hid.attach(pad)
    tab.wait(text="got 9")
    pad.unplug()
    pad.plug()
    tab.wait(text="got 9got 9")


@both
@pytest.mark.parametrize("kind", ["src", "srcdoc", "blob", "written"])
def test_a_frame_of_the_same_origin_has_the_device_until_it_is_removed(tab, site, kind):
    tab.hid.attach(pad := echoing())
    add = """async ([kind, html, url]) => {
      const frame = document.createElement('iframe'), loaded = next(frame, 'load');
      if (kind == 'src') frame.src = url;
      if (kind == 'srcdoc') frame.srcdoc = html;
      if (kind == 'blob') frame.src = URL.createObjectURL(new Blob([html], {type: 'text/html'}));
      document.body.append(frame);
      if (kind == 'written') { frame.contentDocument.write(html); frame.contentDocument.close() }
      await loaded;
      return frame.contentWindow.used;
    }"""
    assert tab.eval(add, [kind, PAGE + USE, site.page(PAGE + USE)]) == [7]
    tab.eval("document.querySelector('iframe').remove()")
    until(lambda: not pad._wire.users)


def test_a_popup_has_the_device_from_its_first_script(tab, site):
    tab.hid.attach(pad := echoing())
    tab.eval(
        "url => { document.querySelector('button').onclick = () => window.popup = open(url) }", site.page(PAGE + USE)
    )
    tab.click("button")
    tab.wait(js="!!popup.used")
    assert tab.eval("popup.used") == [7]
    tab.eval("popup.close()")
    until(lambda: not pad._wire.users)


def test_a_local_file_can_ask_for_a_device(tab, tmp_path):
    (path := tmp_path / "tool.html").write_text(PAGE)
    tab.goto(path.as_uri())
    tab.hid.attach(echoing())
    assert tab.eval("await opened(); " + ECHO) == [7]
    tab.click("button")
    assert tab.eval("(await asked).map(each => each.productName)") == ["Pad"]


@both
def test_two_tabs_share_a_device_and_one_outlasts_the_other(lab, tab, pad):
    other = lab.open(tab.url)
    other.hid.observe()
    other.eval("await opened(); window.heard = next(d, 'inputreport'); 0")
    assert tab.eval(ECHO) == other.eval("bytesOf((await heard).data)") == [7]
    other.close()
    assert tab.eval(ECHO) == [7]


@both
def test_unplugging_rejects_the_request_that_the_device_is_working_on(tab, pad):
    began, may_end = threading.Event(), threading.Event()
    pad.on_get_feature(lambda _: (began.set(), may_end.wait(), b"a")[-1])
    tab.eval("void (window.pending = verdict(d.receiveFeatureReport(3)))")
    began.wait()
    pad.unplug()
    assert tab.eval("pending").startswith("NotAllowedError")
    pad.plug()
    may_end.set()
    assert tab.eval("await opened(); " + ECHO) == [7]


@both
def test_a_reload_in_a_stream_goes_on_in_order(tab, pad):
    stop = threading.Event()

    def stream():
        number = 0
        while not stop.wait(0.001):
            pad.send_input(1, (number := number + 1).to_bytes(4))

    threading.Thread(target=stream, daemon=True).start()
    take = "await opened(); const got = []; while (got.length < 20) got.push((await next(d, 'inputreport')).data.getUint32(0)); return got"
    try:
        for _ in range(3):
            tab.reload()
            got = tab.eval(take)
            assert got == list(range(got[0], got[0] + 20))
    finally:
        stop.set()


@both
def test_going_back_finds_the_device_again(tab, pad, site):
    tab.goto(site.page(PAGE))
    until(lambda: not pad._wire.users)
    tab.back()
    assert tab.eval("await opened(); " + ECHO) == [7]


@pytest.mark.slow
def test_closing_the_lab_lets_go_of_a_device_that_the_next_can_use(new_lab, site):
    pad = echoing()
    for _ in range(2):
        with new_lab() as lab:
            tab = lab.open(site.page(PAGE))
            tab.hid.attach(lab.devices.open(lab.devices.add(pad)))
            assert tab.eval("await opened(); " + ECHO) == [7]
        assert not pad._wire.users
        assert len(tab.hid.traffic()) == 2


@pytest.mark.slow
def test_turning_input_off_takes_the_device_and_turning_it_on_gives_it_back(tmp_path, site):
    with paired_lab(tmp_path) as (lab, user):
        user.switch("Allow all sites")
        tab = lab.open(site.page(PAGE), browser="user")
        with pytest.raises(bl.DeniedError, match="Allow input"):
            tab.hid.attach(pad := echoing())
        user.switch("Allow input")
        tab.hid.attach(pad)
        assert tab.eval("await opened(); " + ECHO) == [7]
        user.switch("Allow input", False)
        until(lambda: not pad._wire.users)
        pad.send_input(1, b"a")
        user.switch("Allow input")
        tab.wait(js="events.length == 3")
        assert tab.eval("[d.opened, events]") == [False, ["connect Pad", "disconnect Pad", "connect Pad"]]
        assert tab.eval("await opened(); " + ECHO) == [7]


@pytest.mark.slow
def test_a_new_tab_that_is_slow_to_start_has_its_hooks_from_the_first_script(new_lab, site, monkeypatch):
    lab, install = new_lab(), Bridge.install
    lab.open(site.page(PAGE)).hid.attach(echoing())

    def stall_and_install(bridge):
        signal_renderers(lab, signal.SIGSTOP)
        threading.Timer(1, signal_renderers, [lab, signal.SIGCONT]).start()
        install(bridge)

    monkeypatch.setattr(Bridge, "install", stall_and_install)
    tab = lab.open(site.page(PAGE + USE))
    assert (tab.eval("used"), list(tab.console().text)) == ([7], [])


def test_a_users_page_hears_no_error_and_has_its_device_when_it_is_used_again(relayed_lab, site):
    listening = "<script>errors = []; onerror = text => errors.push(text)</script><iframe srcdoc=Inner></iframe>"
    tab, pad = relayed_lab.open(site.page(PAGE + listening)), echoing()
    for again in range(3):
        tab.hid.attach(pad)
        assert tab.eval("await opened(); " + ECHO) == [7]
        assert (tab.eval("errors"), list(tab.console().text)) == ([], [])
        assert tab.eval("events") == ["connect Pad", *["disconnect Pad", "connect Pad"] * again]
        tab.detach()
        tab = relayed_lab.extension.use(relayed_lab.extension.tabs().query("url == @tab.url").id.iloc[0])
    tab.detach()
    relayed_lab.devices.remove(pad)


def test_a_page_may_name_its_own_globals_as_it_likes(tab, show):
    show(PAGE + "<script>const origin = 'null', parse = 0; class Map {}; class Set {}; var Event = 0</script>")
    tab.hid.attach(echoing())
    tab.click("button")
    assert tab.eval("(await asked).length") == 1
    assert tab.eval("await opened(); " + ECHO) == [7]


@pytest.mark.parametrize("is_old", [False, True])
def test_any_view_of_bytes_crosses_the_line_with_or_without_built_in_base64(tab, is_old):
    cross = """([source, isOld]) => {
      if (isOld) delete Uint8Array.fromBase64, delete Uint8Array.prototype.toBase64;
      const {packed, unpacked} = new Function(source + '; return browserlabChannel')(), all = U(1, 2, 254, 255);
      return [all, all.buffer, all.subarray(2), new DataView(all.buffer, 1, 2), new Uint16Array(all.buffer, 2), U()]
        .map(each => bytesOf(unpacked(packed(each))));
    }"""
    source = (assets.folder("extension") / "injected/devices/channel.js").read_text()
    assert tab.eval(cross, [source, is_old]) == [[1, 2, 254, 255]] * 2 + [[254, 255], [2, 254], [254, 255], []]
