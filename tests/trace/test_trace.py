import asyncio
import re

import pytest
from PIL import Image, ImageSequence

import browserlab as bl
from browserlab import demo, loop
from browserlab.trace.recorder import Limits
from browserlab.trace.trace import Trace
from tests.devices.samples import PAGE, echoing
from tests.trace.saved import PAINTS, colour_at

slow = pytest.mark.slow


def paint_all(tab):
    for colour in ("red", "lime", "blue"):
        tab.click(f"#{colour}")


@pytest.mark.parametrize("lab", ["shared_lab", "relayed_lab"], indirect=True, ids=["own", "relayed"])
def test_each_step_has_the_page_before_and_after_it_and_its_own_events(lab, show, saved):
    tab = show(PAINTS)
    box = list(tab.inspect("#lime").box)
    with lab.trace() as trace:
        tab.click("#red")
        tab.click("#lime")
        tab.wait(network_idle=0.05)
        tab.console(clear=True)
        tab.click("#blue")
    frame, file = trace.to_frame(), saved(trace)
    assert frame["action"].tolist() == ["click", "click", "wait", "console", "click"]
    assert frame["target"][0].startswith('button "Make red"')
    assert frame["console"].tolist() == [1, 1, 0, 0, 1]
    assert file.colours("before") == ["white", "red", "lime", "lime", "lime"]
    assert file.colours("after") == ["red", "lime", "lime", "lime", "blue"]
    assert file.steps[1]["before"]["box"] == file.steps[1]["after"]["box"] == box
    assert file.events(1, "console") == ["log: now lime"]
    assert any(each.endswith("/missing 404") for each in file.events(1, "requests"))
    assert (repr(trace), file.data["format"]) == ("<Trace of 5 steps>", 1)


@slow
@pytest.mark.parametrize("every_step", [False, True])
def test_a_picture_shows_its_own_step_or_says_that_it_does_not(lab, show, saved, every_step):
    tab = show(
        "<button onclick='document.body.style.background = `rgb(${8 * ++n} 0 0)`'>Go</button><script>n = 0</script>"
    )
    stop_watching = loop.call(lambda: tab._state.page.screencast.watch(lambda _: None))  # As a live view does.
    with lab.trace(every_step=every_step) as trace:
        for _ in range(30):
            tab.click("button")
    loop.call(stop_watching)
    file = saved(trace)
    for step in file.steps:
        clicks = round(file.image(step["after"]).getpixel((600, 400))[0] / 8)
        assert clicks >= step["step"] if step["after"]["note"] and not every_step else clicks == step["step"]


@slow
def test_a_block_that_raises_keeps_its_steps_in_every_tab(lab, site, saved):
    popup = site.page("<body style='background: blue'><button>Close</button><script>console.log('popped')</script>")
    with pytest.raises(bl.NotFoundError), lab.trace(every_step=True) as trace:
        tab = lab.open(site.page(f"<body style='background: red'><a href={popup} target=_blank>More</a>"))
        other = tab.click("a", expect="popup").popup
        other.hover("button")
        other.close()
        tab.click("#absent", timeout=2)
    tab.reload()
    file = saved(trace)
    assert [each["action"] for each in file.steps] == ["open", "goto", "click", "hover", "close", "click"]
    assert file.colours("after")[1:] == ["red", "red", "blue", None, "red"]
    assert "log: popped" in file.events(2, "console") + file.events(3, "console")
    assert file.steps[-1]["error"].startswith("NotFoundError")
    assert file.data["error"].startswith("NotFoundError")


@slow
def test_steps_are_named_as_they_were_called_and_a_failed_one_keeps_its_cause(lab, show, saved):
    tab = show("""<label>Password: <input type=password></label><label>Old password: <input disabled></label>
        <table><tr><th>Tea<th>Price<tr><td>Assam<td>3<tr><td>Sencha<td>4</table>""")
    with lab.trace(every_step=True) as trace:
        tab.fill({"Password:": "sesame-4711"})
        tab.table("table", next=True)
        with pytest.raises(bl.BrowserlabError):
            tab.type(bl.by(label="Old password:"), "sesame-0815", timeout=1.5)
    file = saved(trace)
    typed, filled, read, *_, failed = file.steps
    assert re.fullmatch(r'textbox "Password:" \(e\d+\)', typed["target"])
    assert filled["target"] == "Password:"
    assert read["arguments"]["next"] is True
    assert failed["arguments"]["target"] == 'bl.by(label="Old password:")'
    assert "disabled" in failed["error"]
    assert failed["before"]["note"] is None
    assert "sesame" not in file.text


@slow
def test_fast_steps_keep_a_picture_of_each_page_that_they_pass_through(lab, site, show, saved):
    colours = ["red", "lime", "blue"] * 3
    urls = [site.page(f"<body style='background: {colour}'>Page {at}") for at, colour in enumerate(colours)]
    tab = show(PAINTS)
    with lab.trace() as trace:
        paint_all(tab)
        paint_all(tab)
        for url in urls:
            tab.goto(url)
    assert saved(trace).colours("after")[6:] == colours


@slow
def test_a_dialog_does_not_hold_up_a_trace(lab, show, saved):
    tab = show("<button onclick='confirm(`Sure?`) && (document.body.style.background = `red`)'>Go</button>")
    with lab.trace(every_step=True) as trace:
        tab.click("button").dialog.accept()
    assert saved(trace).colours("after")[-1] == "red"


@slow
def test_device_reports_and_an_agents_words_go_with_their_step(lab, show, saved):
    tab = show(f"{PAGE}<button id=send onclick='opened().then(() => d.sendReport(2, U(7)))'>Send</button>")
    tab.hid.attach(echoing())
    with lab.trace() as trace:
        lab.agent(demo.script(("browser_click", {"target": "#send", "tab": tab.id}), "It is sent.")).run("Send it")
        tab.wait(js="window.d?.opened")
        lab.agent(demo.script(("browser_hover", {"target": "#send"}), "It is there."), groups="all").run("Find it")
    file, frame = saved(trace), trace.to_frame()
    (at,) = frame.index[frame["action"] == "click"]
    assert file.events(at, "reports")[0].startswith("Pad out output 2: 07")
    assert (frame["actor"][at], frame["words"][at]) == ("agent", "It is sent.")
    assert frame["words"].dropna().tolist() == ["It is sent.", "It is there."]


@slow
def test_no_secret_is_in_the_file_or_its_pictures(lab, site, show, saved):
    api = site.add('{"access_token": "given-71625"}', headers={"Content-Type": "application/json"})
    inner = site.cross_site("<input id=card autocomplete=cc-number value=4111111111111111>")
    tab = show(f"""<input id=word type=password><iframe src={inner}></iframe><p id=echo></p>
        <button id=reveal onclick="word.type = 'text'">Show</button>
        <button id=repeat onclick="echo.textContent = word.value">Repeat</button>
        <button id=send onclick="console.log(word.value); fetch('{api}?api_key=key-83746', {{method: 'POST',
          headers: {{Authorization: 'Bearer head-91827'}}, body: JSON.stringify({{note: word.value, token: 'body-56473'}})
        }}).then(each => each.text())">Send</button>""")
    boxes = [tab.inspect(each).box for each in ("#word", bl.by(css="#card"))]
    with lab.trace(every_step=True) as trace:
        tab.type("#word", "sesame-4471")
        tab.click("#reveal")
        tab.click("#send")
        tab.wait(network_idle=0.1)
        tab.click("#repeat")
    file = saved(trace)
    for secret in ("sesame-4471", "given-71625", "key-83746", "head-91827", "body-56473"):
        assert secret not in file.text + trace.to_frame().to_csv()
    assert "authorization: [redacted]" in file.text
    assert [file.colour_in(file.steps[1]["after"], box) for box in boxes] == ["grey", "grey"]
    assert file.steps[-1]["after"] == {"note": "The page showed a secret, so its picture is left out."}


@slow
def test_what_passes_the_size_limit_is_dropped_and_said(lab, show, saved):
    tab = show(PAINTS)
    with Trace(lab._state, Limits(steps=4, picture_bytes=len(tab.screenshot().data) + 20_000, first_waits=99)) as trace:
        paint_all(tab)
        paint_all(tab)
        tab.eval("for (let n = 0; n < 300; n++) console.log(n); console.error('The last')")
    file, dropped = saved(trace), " ".join(trace.to_frame().attrs["dropped"])
    assert [each["step"] for each in file.steps] == [4, 5, 6, 7]
    assert "first 3 steps were dropped" in dropped
    assert "oldest pictures were dropped" in dropped
    assert "101 console messages" in dropped
    assert "size limit" in file.steps[0]["before"]["note"]
    assert (file.colours("after")[-1], file.events(-1, "console")[-1]) == ("blue", "error: The last")


@slow
@pytest.mark.parametrize("name", ["run.gif", "run.WEBP"])
def test_a_moving_picture_shows_the_steps_in_order(lab, show, tmp_path, name):
    tab = show(PAINTS)
    with lab.trace() as trace:
        paint_all(tab)
    with Image.open(trace.save(tmp_path / name)) as animation:
        colours = [colour_at(each) for each in ImageSequence.Iterator(animation)]
    assert colours == ["white", "red", "red", "lime", "lime", "blue"]


def test_a_trace_that_is_misused_says_how(lab, tmp_path):
    trace = lab.trace()
    with pytest.raises(bl.InvalidArgumentError, match="has not begun"):
        trace.to_frame()

    async def record():
        async with trace:
            pass

    asyncio.run(record())
    assert trace.to_frame().empty
    with pytest.raises(bl.InvalidArgumentError, match=r"Use \.html, \.gif or \.webp"):
        trace.save(tmp_path / "run.zip")
    with pytest.raises(bl.InvalidArgumentError, match="no pictures"):
        trace.save(tmp_path / "run.gif")
    with pytest.raises(bl.InvalidArgumentError, match="one block"), trace:
        pass
    assert not list(tmp_path.iterdir())


@slow
def test_the_file_opens_from_disk_and_its_text_stays_text(lab, site, show, saved):
    markup = f"</script><!--<script><img src={site.url}/seen onerror=document.title='ran'>"
    tab = show(PAINTS)
    tab.eval("text => { blue.textContent = text; blue.addEventListener('click', () => console.warn(text)) }", markup)
    with lab.trace() as trace:
        paint_all(tab)
    viewer = lab.open(saved(trace).path)
    viewer.click("[role=option][title*='Make green']")
    viewer.expect("[aria-label=Console] code", text="log: now lime")
    viewer.wait(js="[...document.images].filter(each => each.naturalWidth === 1280).length === 5")
    assert viewer.eval("document.querySelectorAll('.bl-target').length") == 2
    viewer.press("ArrowDown")
    assert f"warning: {markup}" in viewer.eval("document.querySelector('.bl-step-detail').textContent")
    assert viewer.eval("document.title") == "Trace"
    assert viewer.console().empty
    assert set(viewer.network()["url"]) == {viewer.url}
    assert (
        viewer.eval("url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'refused')", site.url) == "refused"
    )
