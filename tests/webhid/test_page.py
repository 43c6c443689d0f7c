"""The bridge, in the lab's browser and over the extension."""

import json

import pytest

import browserlab as bl
from browserlab import demo
from tests.devices.samples import FIDO, KEYBOARD, NATIVE, NUMBERED, PAGE, echoing
from tests.everyday import until
from tests.frames import rows

BEHAVIOUR = """async ([id, feature, size]) => {
  const [d] = await navigator.hid.getDevices(), seen = {'send closed': await verdict(d.sendReport(id, U(1)))};
  await d.open();
  seen['open twice'] = await verdict(d.open());
  await d.sendReport(id, new Uint8Array(size).fill(7));
  const {reportId, data} = await next(d, 'inputreport');
  seen.echo = [reportId, data.byteOffset, data.buffer.byteLength, bytesOf(data).slice(0, 4)];
  seen.feature = bytesOf(await d.receiveFeatureReport(feature));
  seen['wrong id'] = await verdict(d.sendReport(id ? 0 : 5, U(1)));
  seen['too long'] = await verdict(d.sendReport(id, new Uint8Array(size + 1)));
  seen.short = await verdict(d.sendReport(id, U(1)));
  return seen;
}"""


def asked(tab, **options):
    tab.eval("options => void (window.options = options)", {"filters": []} | options)
    tab.click("button")
    return tab.eval("asked.then(devices => devices.map(each => each.productName))")


@pytest.mark.parametrize(("name", "ids"), [("vendor_numbered", [2, 3, 8]), ("vendor_unnumbered", [0, 0, 32])])
def test_it_behaves_as_native_chromium_was_seen_to(tab, name, ids):
    tab.hid.attach(echoing(NATIVE[name]["descriptor"]))
    assert tab.eval(BEHAVIOUR, ids) == NATIVE[name]["behaviour"]


def test_the_blocklist_hides_keys_and_keyboards_and_empties_mice(tab):
    with pytest.warns(bl.BrowserlabWarning, match="blocklist"):
        for name, each in NATIVE.items():
            tab.hid.attach(bl.VirtualDevice(each["descriptor"], name=name))
        tab.hid.attach(echoing(name="Yubico", vendor_id=0x1050))
    seen = tab.eval("(await navigator.hid.getDevices()).map(each => [each.productName, each.collections])")
    assert dict(seen) == {name: each["collections"] for name, each in NATIVE.items() if each["collections"]}
    assert asked(tab, filters=[{"usagePage": 0xF1D0}]) == []


def test_a_keyboard_with_a_vendor_collection_gives_away_no_keys(tab):
    both = KEYBOARD[:6] + b"\x85\x09" + KEYBOARD[6:] + FIDO[:7] + b"\x85\x0a" + FIDO[7:] + NUMBERED
    tab.hid.attach(pad := bl.VirtualDevice(both))
    tab.eval("await opened(); window.first = next(d, 'inputreport'); 0")
    for report_id in (9, 10, 77, 1):
        pad.send_input(report_id, b"a")
    assert tab.eval("(await first).reportId") == 1
    assert all(
        "NotAllowed" in each for each in tab.eval("Promise.all([9, 10].map(id => verdict(d.sendReport(id, U(1)))))")
    )
    assert tab.hid.traffic().query("direction == 'in'")["report_id"].tolist() == [1]


def test_nothing_is_granted_by_default_and_a_grant_is_for_one_origin(lab, tab, site):
    pad = lab.devices.add(echoing())
    assert (tab.eval("names()"), asked(tab)) == ([], [])
    tab.hid.attach(pad)
    tab.reload()
    assert (tab.eval("names()"), asked(tab)) == (["Pad"], ["Pad"])
    assert rows(lab.devices.grants())[1:] == [[pad.id, "Pad", site.url, "code"]]
    tab.goto(site.cross_site(PAGE))
    assert (tab.eval("names()"), asked(tab)) == ([], [])


def test_a_frame_has_the_grants_of_its_own_origin_whatever_it_tells_the_binding(tab, pad, site):
    forge = """async () => {
      for (const type of ['list', 'open', 'write']) for (const key of [0, 1, 2])
        browserlabChannel.tell({type, key, id: 2, data: 'Bw==', origin: %s, number: 1e6});
      for (const junk of [null, {type: 'passed'}, {type: 'source', key: 1, api: 'hid', collections: [1]}, {type: 'write', key: {}}])
        browserlabChannel.tell(junk);
      return names().catch(error => error.name);
    }""" % json.dumps(site.url)  # noqa: UP031
    frames = [
        (site.cross_site, "allow=hid"),
        (site.page, "sandbox=allow-scripts allow=hid"),
        (site.cross_site, ""),
        (site.page, ""),
    ]
    script = f"{PAGE}<script>({forge})().then(seen => parent.postMessage(seen, '*'))</script>"
    add = "html => { const told = next(window, 'message'); document.body.insertAdjacentHTML('beforeend', html); return told.then(event => event.data) }"
    seen = [tab.eval(add, f"<iframe src={serve(script)} {more}></iframe>") for serve, more in frames[:3]]
    assert [each for each in seen if each not in ([], "SecurityError")] == []
    assert tab.hid.traffic().empty
    assert tab.eval(add, f"<iframe src={site.page(script)}></iframe>") == ["Pad"]


def test_request_device_goes_by_filters_and_exclusions(tab):
    tab.hid.attach(echoing(name="One", product_id=1))
    tab.hid.attach(echoing(NATIVE["vendor_unnumbered"]["descriptor"], name="Two", product_id=2))
    tab.hid.on_chooser(lambda chooser: offered.append([each.name for each in chooser.devices]))
    offered = []
    for options in (
        {},
        {"filters": [{"vendorId": 0x1209, "productId": 1}]},
        {"filters": [{"usagePage": 0xFF60, "usage": 0x61}, {"vendorId": 5}]},
        {"exclusionFilters": [{"usagePage": 0xFF60}]},
        {"filters": [{"usagePage": 0xFF60, "usage": 1}]},
    ):
        assert asked(tab, **options) == []
    assert offered == [["One", "Two"], ["One"], ["Two"], ["One"], []]


def test_code_answers_the_chooser_and_the_page_can_forget(lab, tab):
    lab.devices.add(echoing())
    tab.hid.on_chooser(lambda chooser: chooser.devices[0])
    assert asked(tab) == ["Pad"]
    assert tab.eval("(await asked)[0] === (await navigator.hid.getDevices())[0]")
    tab.eval("(await asked)[0].forget()")
    assert (tab.eval("names()"), len(lab.devices.grants()), tab.eval("events")) == ([], 0, [])
    tab.hid.on_chooser(lambda chooser: 1 / 0)
    with pytest.warns(bl.BrowserlabWarning, match="ZeroDivisionError"):
        assert asked(tab) == []


def test_plugging_and_revoking_reach_the_page(lab, tab, pad):
    pad.unplug()
    tab.wait(js="events.length == 2")
    assert tab.eval("[d.opened, await names(), await verdict(d.open())]") == [
        False,
        [],
        "NotAllowedError: Failed to open the device.",
    ]
    pad.plug()
    tab.eval("opened()")
    tab.hid.detach(pad)
    assert tab.eval("[events, d.opened, await names()]") == [["connect Pad", "disconnect Pad"] * 2, False, []]
    tab.hid.attach(pad)
    tab.eval("opened()")
    lab.devices.revoke(origin=tab.url)
    tab.wait(js="!d.opened")
    assert not pad._wire.users


def test_closing_rejects_what_is_pending_and_leaving_lets_go_of_the_device(tab, pad):
    assert tab.eval("(await Promise.all([verdict(d.receiveFeatureReport(3)), d.close()]))[0]").startswith("AbortError")
    tab.eval("d.open()")
    tab.reload()
    until(lambda: not pad._wire.users)


def test_a_burst_comes_whole_and_in_order_and_waits_out_a_dialog(tab, pad):
    tab.eval("""window.all = (async () => {
      for (let count = 0; count < 5000; count++) if ((await next(d, 'inputreport')).data.getUint16(0) != count) return count;
      return 'all';
    })(); document.querySelector('button').onclick = () => confirm(); 0""")
    tab.click("button")
    for number in range(5000):
        pad.send_input(1, number.to_bytes(2))
    tab.dialog.accept()
    assert tab.eval("all") == "all"


def test_traffic_survives_navigation_is_decoded_and_joins_the_timeline(lab, tab):
    tab.goto(demo.configurator().url)
    tab.hid.attach(pad := demo.pad())
    tab.wait(text="Steep Pad 1.4: brightness 40%")
    lab.devices.decoder(demo.pad_decoder)
    tab.press("ArrowRight", target="#brightness")
    tab.wait(text="brightness 41%")
    pad.send_input(4, {"button_2": 1, "dial": -3})
    tab.expect("#dial", text="-3")
    timeline = lab.timeline()
    slid = timeline[timeline["step"] == timeline.query("action == 'press'")["step"].max()].query("kind == 'hid'")
    assert slid["detail"].iloc[0] == "Steep Pad out output 2: 02 29 00 00 00 00 00 00"
    tab.goto("about:blank")
    traffic = tab.hid.traffic()
    assert rows(traffic[["direction", "api", "device", "kind", "report_id"]].head(3))[1:] == [
        ["in", "hid", "Steep Pad", "feature", 3],
        ["out", "hid", "Steep Pad", "output", 2],
        ["in", "hid", "Steep Pad", "input", 1],
    ]
    assert (traffic["data"][3], traffic["fields"][3], traffic["fields"][5]["dial"]) == (
        b"\2)" + bytes(6),
        {"brightness": 41},
        -3,
    )
    tab.hid.attach(tab.hid.recording().replay(), origin=demo.configurator().url)
    lab.devices.remove(pad)
    tab.goto(demo.configurator().url)
    tab.wait(text="Steep Pad 1.4: brightness 40%")
