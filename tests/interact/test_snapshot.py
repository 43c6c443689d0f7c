import re

import pytest

import browserlab as bl


def outline(tab, **options):
    return re.sub(r" \[e\d+\]", "", tab.snapshot(**options).text)


def refs(tab):
    return {each.name: each.ref for each in tab.snapshot().elements}


def test_an_outline_has_landmarks_headings_text_values_and_states(show):
    tab = show(
        "<nav aria-label=Site><a href=/a>Home</a></nav><main><h1>Order</h1><p>Fresh <b>tea</b> daily.</p>"
        "<label>Town <input value=Graz required></label><label><input type=checkbox checked> Wrap</label>"
        "<select aria-label=Size><option>S<option selected>M</select><button disabled>Pay</button></main>"
    )
    assert outline(tab).split("\n") == [
        'navigation "Site"',
        '  link "Home"',
        "main",
        '  heading "Order" level=1',
        "  text: Fresh tea daily.",
        '  textbox "Town" value="Graz" required',
        '  checkbox "Wrap" checked',
        '  combobox "Size" value="M" options=["S", "M"]',
        '  button "Pay" disabled',
    ]
    frame = tab.snapshot().to_frame().set_index("name")
    assert frame.loc["Pay", "width"] == pytest.approx(tab.eval("document.querySelector('button').offsetWidth"), abs=1)


@pytest.mark.parametrize(
    "wrap",
    [
        "<div hidden>{}</div>",
        "<div style='visibility:hidden'>{}</div>",
        "<div inert>{}</div>",
        "<details><summary></summary>{}</details>",
        "<dialog>{}</dialog>",
        "<template>{}</template>",
    ],
)
def test_what_is_hidden_or_inert_is_left_out(show, wrap):
    text = show("<button>Shown</button>" + wrap.format("Unseen <button id=b>Unseen</button>")).snapshot().text
    assert "Shown" in text
    assert "Unseen" not in text


def test_what_is_covered_is_marked(show):
    tab = show(
        "<button>Buy</button><div style='position:fixed;inset:0'><button style='margin:99px'>Agree</button></div>"
    )
    assert outline(tab) == 'button "Buy" covered\nbutton "Agree"'


def test_repeated_names_get_context(show):
    tab = show("<ul><li><h3>Kettle</h3><button>Add</button><li><h3>Teapot</h3><button>Add</button></ul>")
    assert [each.context for each in tab.snapshot().elements if each.name == "Add"] == ["Kettle", "Teapot"]
    with pytest.raises(bl.AmbiguousTargetError, match=r"(?s)Kettle.*Teapot"):
        tab.click(bl.by(name="Add"))


def test_controls_in_shadows_and_frames_and_bare_listeners_are_there_and_usable(show, site):
    def part(where):
        return (
            f"<div id=host></div><span id=bare>Bare {where}</span><script>const root = host.attachShadow({{mode: 'closed'}});"
            f"root.innerHTML = '<button>Closed {where}</button>'; for (const each of [bare, root.firstChild])"
            "each.addEventListener('click', () => top.postMessage(each.textContent, '*'))</script>"
        )

    frames = f"<iframe src={site.page(part('near'))}></iframe><iframe src={site.cross_site(part('far'))}></iframe>"
    tab = show(f"<script>hits = []; onmessage = e => hits.push(e.data)</script>{part('top')}{frames}")
    for element in tab.snapshot().elements:
        if element.is_control:
            tab.click(element.ref)
    tab.wait(js="hits.length === 6")
    assert tab.eval("hits") == [f"{kind} {where}" for where in ("top", "near", "far") for kind in ("Closed", "Bare")]


def test_a_password_is_in_no_result_even_once_revealed(show):
    tab = show(
        "<input id=p type=password value=sesame><input aria-label='API key' value=sesame><button aria-labelledby=p></button>"
    )
    seen = [tab.snapshot()]
    tab.eval("p.type = 'text'")
    seen += [tab.snapshot(), tab.inspect("#p"), tab.find("sesame")]
    assert "sesame" not in "".join(repr(each) + each.to_frame().to_csv() for each in seen)


def test_a_page_cannot_forge_a_line_or_markup(show):
    snapshot = show("<button aria-label='a\" [e1]&#10;button \"Pay'></button><p>&lt;img src=x&gt;").snapshot()
    assert len(snapshot.text.split("\n")) == 2
    assert "<img" not in snapshot._repr_html_()


def test_a_ref_survives_reordering_and_dies_with_its_element(show, lab):
    tab = show("<ul id=list><li><button>A</button><li><button>B</button></ul>")
    before = refs(tab)
    tab.eval("list.append(list.firstChild)")
    assert refs(tab) == before
    tab.eval("list.lastChild.innerHTML = '<button>A</button>'")
    assert (refs(tab)["A"] != before["A"], refs(tab)["B"]) == (True, before["B"])
    with pytest.raises(bl.StaleRefError, match="removed"):
        tab.click(before["A"])
    tab.reload()
    assert not set(refs(tab).values()) & set(before.values())
    assert not set(refs(lab.open(tab.url)).values()) & set(refs(tab).values())
    with pytest.raises(bl.StaleRefError):
        tab.click(before["B"])


def test_viewport_and_within_narrow_it(show):
    tab = show("<button>Top</button><form style='margin-top:2000px'><input aria-label=Low><button>Send</button></form>")
    assert outline(tab, viewport=True) == 'button "Top"\n… 2 more controls outside the viewport'
    assert [each.name for each in tab.snapshot(within="form").elements if each.is_control] == ["Low", "Send"]


def test_a_diff_says_what_was_added_removed_and_changed(show):
    tab = show("<button id=a>Old</button><input id=b aria-label=Town><p id=c>Empty</p>")
    before = tab.snapshot()
    assert not tab.snapshot().diff(before)
    tab.eval("a.outerHTML = '<a href=#>New</a>'; b.value = 'Graz'; c.textContent = 'Full'")
    diff = tab.snapshot().diff(before)
    assert diff.to_frame()[["change", "name"]].values.tolist() == [
        ["added", "New"],
        ["removed", "Old"],
        ["changed", "Town"],
    ]
    assert {"- text: Empty", "+ text: Full"} < set(diff.text.split("\n"))


def test_find_gives_elements_text_or_links(show):
    tab = show("<button>Checkout now</button><p>Free checkout today</p><a href=/checkout.pdf>Terms</a>")

    def found(kind):
        return [each.name for each in tab.find("CHECKOUT", kind=kind)]

    assert (found("elements"), found("text"), found("links")) == (
        ["Checkout now"],
        ["Checkout now", "Free checkout today"],
        ["Terms"],
    )
    assert tab.find("nothing") == []


def test_inspect_takes_a_hidden_element_and_agrees_with_the_snapshot(show):
    tab = show("<a id=a href=#><img alt=Home></a><button id=b hidden>Later</button>")
    assert tab.inspect("#a") == tab.snapshot().elements[0]
    hidden = tab.inspect("#b")
    assert (hidden.role, hidden.name, "hidden" in hidden.states) == ("button", "Later", True)


def test_state_has_history_scroll_and_focus(lab, site):
    first, second = site.page(""), site.page("<title>Two</title><input aria-label=Town><div style='height:3000px'>")
    tab = lab.open(first)
    tab.goto(second)
    tab.click("input")
    tab.eval("scrollTo(0, 500)")
    state = tab.state()
    assert (state.title, state.loading, state.history, state.can_go_back) == ("Two", False, (first, second), True)
    size = (1280, tab.eval("innerHeight") if tab._state.page.browser.is_users_browser else 720)
    assert (state.viewport, state.scroll, state.focus.name) == (size, (0, 500), "Town")


@pytest.mark.parametrize(
    ("target", "found"),
    [
        (bl.by(role="button", name="  save   DRAFT "), "a"),
        (bl.by(name=re.compile("^Save d")), "a"),
        (bl.by(label="Town"), "b"),
        (bl.by(text='It\'s "here"'), "c"),
        (bl.by(test_id='x"]'), "c"),
        (bl.by(role="button", nth=1), "d"),
        (bl.by(name="Save", within="form"), "d"),
        ("x-card i", "e"),
    ],
    ids=str,
)
def test_each_kind_of_target_finds_its_element(show, target, found):
    tab = show(
        "<button id=a>Save draft</button><label>Town <input id=b></label><p id=c data-testid='x\"]'>It's \"here\"</p>"
        "<form><button id=d>Save</button></form><x-card><template shadowrootmode=open><i id=e>In</i></template></x-card>"
    )
    assert tab.eval("each => each.id", target=target) == found


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<title>Just a moment...</title><p>Checking if the site connection is secure", "cloudflare"),
        ("<iframe src='https://www.google.com/recaptcha/api2/anchor?k=1'></iframe>", "recaptcha"),
        ("<div class=h-captcha data-sitekey=1 style='height:78px'></div>", "hcaptcha"),
        ("<div class=cf-turnstile data-sitekey=1 style='height:65px'></div>", "turnstile"),
        ("<h1>Please verify you are a human</h1>", "unbranded"),
        ("<p>请完成安全验证，拖动滑块", "unbranded"),
        ("<iframe src='https://www.google.com/recaptcha/api2/anchor?size=invisible'></iframe>", None),
        ("<h1>Why sites ask: are you a robot?</h1><p>" + "An essay on checks. " * 100, None),
        ("<h1>Teapots</h1>", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_check_for_robots_is_reported(show, html, kind):
    challenge = show(html).snapshot().challenge
    assert (challenge and challenge.kind) == kind


@pytest.mark.parametrize(
    "style", ["", ".a::before {content: 'Now '} .b {text-transform: uppercase} .c {visibility: hidden}"]
)
def test_what_lies_far_down_reads_as_it_does_at_the_top(show, style):
    part = (
        "<h2>Head</h2><p>Words <a href=/x class=a>link</a> more</p><button class=b disabled>Buy</button><button class=c>Maybe</button>"
        "<button hidden>No</button><label>Key <input type=password value=sesame></label><label class=a><input type=checkbox checked> Wrap</label>"
        "<label for=none>Loose <input></label><a href=/y aria-label=Other>Text</a><button aria-pressed=true>On</button><a>Anchor</a>"
        "<a href=/z style='position:absolute;left:-9999px'>Skip</a><div style='height:0;overflow:hidden'><button>Folded</button></div>"
        "<div><template shadowrootmode=open><style>::slotted(*) {text-transform: lowercase}</style><slot></slot></template><button>LOUD</button></div>"
    )
    top = outline(show(f"<style>{style}</style><h1>Top</h1>{part}"))
    assert outline(show(f"<style>{style}</style><h1 style='margin-top:3000px'>Top</h1>{part}")) == top
    assert ('button "loud"' in top, 'link "Now link"' in top, "Maybe" in top) == (True, bool(style), not style)


def test_a_modal_in_a_shadow_root_is_all_that_is_shown(show):
    tab = show(
        "<button>Behind</button><div id=host><template shadowrootmode=open><dialog><button>Agree</button></dialog></template></div>"
    )
    tab.snapshot()
    tab.eval("host.shadowRoot.firstChild.showModal()")
    assert outline(tab) == 'dialog modal\n  button "Agree" focused'


def test_a_later_snapshot_finds_a_new_listener_and_a_new_closed_root(show):
    tab = show("<span id=bare>Bare</span><div id=host></div>")
    tab.snapshot()
    tab.eval(
        "bare.addEventListener('click', () => 0); host.attachShadow({mode: 'closed'}).innerHTML = '<button>In</button>'"
    )
    assert outline(tab) == 'clickable "Bare"\nbutton "In"'


def test_what_only_wraps_or_labels_a_control_is_not_clickable(show):
    tab = show(
        "<div onclick=0><div role=tab>Teas</div></div>"
        "<div style='cursor:text' onclick=0><input aria-label=Town><i aria-hidden=true>Town</i><button>Open</button></div>"
        "<div><div id=size onclick=0>Size</div><div role=combobox aria-labelledby=size>\u200b</div></div>"
        "<div onclick=0>Kettle <button>Drop</button></div>"
    )
    assert outline(tab).split("\n") == [
        'tab "Teas"',
        'textbox "Town"',
        'button "Open"',
        "text: Size",
        'combobox "Size"',
        'clickable "Kettle Drop"',
        '  button "Drop"',
    ]


def test_a_grid_whose_every_part_listens_keeps_its_rows_and_tells_its_order(show):
    tab = show(
        "<div role=grid><div role=row onclick=0><b role=columnheader aria-sort=descending onclick=0>Tea</b></div>"
        "<div role=row onclick=0><i role=gridcell onclick=0>Green</i> <i role=gridcell onclick=0>3</i></div></div>"
    )
    assert outline(tab).split("\n") == [
        "grid",
        "  row",
        '    clickable "Tea" descending',
        "  row",
        '    clickable "Green"',
        '    clickable "3"',
    ]


def test_a_combobox_that_only_wards_off_autofill_is_not_secret(show):
    tab = show(
        "<input aria-label=A role=combobox autocomplete=new-password value=Graz>"
        "<input aria-label=B autocomplete=new-password value=hush>"
        "<input aria-label=C role=combobox autocomplete=new-password type=password value=hush>"
        "<input aria-label=D role=combobox autocomplete=current-password value=hush>"
    )
    assert [each.value for each in tab.snapshot().elements] == ["Graz", None, None, None]


def test_marks_that_say_nothing_need_not_be_written(show):
    tab = show("<label>* Name : <input id=f></label><button>get \u200b/api\u200b/teas</button>")
    assert tab.inspect(bl.by(label="Name")).tag == "input"
    assert tab.inspect("button").name == "get /api/teas"


def test_a_diff_tells_of_many_covered_controls_in_one_line(show):
    tab = show("<button>Tea</button>" * 5 + "<input id=town aria-label=Town><div id=veil></div>")
    before = tab.snapshot()
    tab.eval("veil.style = 'position:fixed; inset:0'; town.value = 'Graz'")
    after = tab.snapshot()
    town, rest = after.diff(before).text.split("\n")
    assert ('value="Graz"' in town, rest) == (True, "~ 5 controls are now covered")
    assert len(after.diff(before).changed) == 6
    assert before.diff(after).text.endswith("~ 5 controls are no longer covered")


def test_the_parts_of_a_control_and_the_grips_between_cells_are_no_controls(show):
    tab = show("""<div role=radio aria-checked=false><span style='cursor:pointer'>Large</span></div>
        <div role=grid><div role=row><span role=gridcell>Tea</span><span id=grip style='padding:3px'></span></div></div>
        <script>grip.addEventListener('mousedown', () => {})</script>""")
    assert [each.role for each in tab.snapshot().elements if each.is_control] == ["radio"]


def test_an_element_of_text_alone_shows_only_what_is_drawn(show):
    tab = show("""<div>Green <b>tea</b><i style='font-size:0'>tiny</i><i style='font-size:0'> </i>tin</div>
        <div style='content-visibility:hidden'>skipped</div><div style='visibility:hidden'>unseen</div>
        <div style='opacity:0'>faded</div><details>folded</details>
        <div><template shadowrootmode=open><slot>fallback</slot></template>Slotted</div>""")
    assert outline(tab) == "text: Green tea tin\ntext: Slotted"


def test_a_frame_that_failed_to_load_is_unreadable_beside_one_that_is_read(show, site):
    broken, whole = site.route(lambda request: None), site.page("<button>Go</button>")
    tab = show(f"<iframe title=Broken src={broken}></iframe><iframe title=Whole src={whole}></iframe>")
    assert outline(tab) == 'iframe "Broken" unreadable\niframe "Whole"\n  button "Go"'
