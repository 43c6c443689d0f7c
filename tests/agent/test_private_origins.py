"""A public page cannot lead an agent to a private origin. Every "public" name here is mapped to loopback."""

import asyncio
import json
import sys
import time

import pytest
from mcp import Client, StdioServerParameters

import browserlab as bl
from browserlab.controller.private_origins import PrivateOrigins
from browserlab.guard.address_space import AddressSpace
from tests.site import LOOPBACK_ONLY, Site

MAPPED = LOOPBACK_ONLY.replace("=", "=MAP *.example.com 127.0.0.1, ", 1)


@pytest.fixture(scope="module")
def mapped_lab(tmp_path_factory):
    with bl.Lab(tmp_path_factory.mktemp("home"), args=[MAPPED], timeout=20) as lab:
        yield lab


@pytest.fixture
def lab(mapped_lab):
    yield mapped_lab
    for tab in mapped_lab.tabs():
        tab.close()
    mapped_lab.configure(policy=None, approve=None)
    mapped_lab._state.private_origins = PrivateOrigins(mapped_lab._state)
    mapped_lab._state.user_origins.clear()


@pytest.fixture
def intranet():
    """Another server on this machine, with `home` and the requests for it in `hits`."""
    server = Site()
    server.hits = []
    server.home = server.route(
        lambda request: (server.hits.append(request.command), request.reply("<title>Payroll</title>Pay slips"))
    )
    yield server
    server.close()


def public(url, name="shop"):
    return url.replace("127.0.0.1", f"{name}.example.com")


def lure(site, target):
    redirect = public(site.add("", status=302, headers={"Location": target}))
    return public(
        site.page(f"""<a id=link href={target}>A</a><a id=redirect href={redirect}>B</a>
        <a id=popup href={target} target=_blank>C</a><form method=post action={target}><button id=form>D</button></form>""")
    )


def test_an_agent_that_keeps_to_localhost_or_to_public_sites_is_never_asked(call, restrict, site, intranet):
    asked = restrict()
    call("open", error="navigation", url="http://unknown.example.org")
    call("navigate", url=site.page(f"<a href={intranet.home}>On</a>"))
    assert call("click", target="a")["title"] == "Payroll"
    call("navigate", url=public(site.page(f"<a href={public(intranet.home, 'news')}>On</a>")))
    assert call("click", target="a")["title"] == "Payroll"
    assert asked == []


def test_no_route_from_a_public_page_reaches_a_private_origin_and_the_person_is_asked_once(
    lab, call, restrict, site, intranet
):
    asked = restrict()
    call("open", url=lure(site, intranet.home))
    for tool in ("open", "navigate"):
        assert intranet.url in call(tool, error="denied", url=intranet.home)["message"]
    for target in ("#link", "#redirect", "#popup", "#form"):
        call("click", error="denied", target=target)
    with bl.acting_as("agent"), pytest.raises(bl.DeniedError, match="private address"):
        lab.active.fetch(intranet.home)
    assert intranet.hits == []
    assert [(each.actor, each.url) for each in asked] == [("agent", intranet.home)]


def test_the_first_public_page_cannot_bring_a_private_one_with_it(call, restrict, site, intranet):
    restrict()
    call("open", error="denied", url=public(site.add("", status=302, headers={"Location": intranet.home})))
    assert "not loaded" in call("open", url=public(site.page(f"<iframe src={intranet.home}></iframe>")))["events"]
    assert intranet.hits == []


@pytest.mark.parametrize(("target", "method"), [("#redirect", "GET"), ("#popup", "GET"), ("#form", "POST")])
def test_an_approved_request_goes_on_and_the_approval_lasts(lab, call, restrict, site, intranet, target, method):
    asked = restrict(answer=True)
    call("open", url=lure(site, intranet.home))
    call("click", target=target)
    lab.tabs()[-1].wait(text="Pay slips")
    call("open", url=intranet.home)
    assert (intranet.hits, len(asked)) == ([method, "GET"], 1)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["#link", "#popup"])
def test_the_clock_stops_while_the_person_decides(lab, call, site, intranet, target):
    call("open", url=lure(site, intranet.home))
    lab.configure(approve=lambda _: time.sleep(4) or True)
    with bl.acting_as("agent"):
        lab.active.click(target, timeout=3)
    lab.tabs()[-1].wait(text="Pay slips")
    assert intranet.hits == ["GET"]


@pytest.mark.parametrize("how", ["opened", "clicked", "allowed"])
def test_an_origin_that_the_user_chose_needs_no_approval(lab, call, restrict, site, intranet, how):
    asked = restrict(allow=[public(site.url), intranet.url] if how == "allowed" else None)
    if how == "opened":
        lab.open(intranet.home).close()
    elif how == "clicked":
        lab.open(lure(site, intranet.home)).click("#link")
    call("open", url=lure(site, intranet.home))
    assert call("click", target="#link")["title"] == "Payroll"
    assert asked == []


@pytest.mark.slow
def test_an_origin_that_the_task_names_needs_no_approval(lab, restrict, site, intranet, scripted):
    asked = restrict()
    visits = [("browser_open", {"url": url}) for url in (public(site.page("Hi")), intranet.home, site.other_url)]
    task = f"Copy the price to {intranet.url.removeprefix('http://')}."
    lab.agent("script", base_url=scripted(*visits, "Done.").url).run(task)
    assert (intranet.hits, [each.url for each in asked]) == (["GET"], [site.other_url])


def test_a_workflow_is_bound_when_an_agent_starts_it_and_free_when_the_user_does(lab, call, restrict, site, intranet):
    restrict()
    workflow = {"format": 1, "name": "pay", "steps": [{"kind": "navigate", "url": intranet.home}]}
    lab.workflows.save(bl.Workflow.from_dict(workflow))
    call("open", url=public(site.page("Hi")))
    answer = lab.tools("all").call("browser_workflow_run", {"name": "pay"})
    assert ("private address" in str(answer), intranet.hits) == (True, [])
    assert (lab.run("pay").status, intranet.hits) == ("done", ["GET"])


def test_a_private_page_that_loaded_by_itself_is_not_shown(lab, call, restrict, site, intranet):
    restrict()
    tab = lab.open(public(site.page(f"<iframe src={intranet.home}></iframe>Hello")))
    answers = [call("snapshot"), call("network")]
    tab.eval(f"location = '{intranet.home}'")
    tab.wait(url=intranet.home)
    answers += call("snapshot", error="denied"), call("tabs")
    assert "Pay" not in str(answers)
    assert intranet.url not in str(answers[:2])


def test_a_local_app_with_a_public_frame_stays_open(call, restrict, site, intranet):
    asked = restrict()
    app = site.page(f"<iframe src={public(site.page('Advert'))}></iframe>")
    assert "Advert" in call("open", url=app)["text"]
    call("navigate", url=app)
    assert asked == []
    call("navigate", error="denied", url=intranet.home)


@pytest.mark.slow
def test_a_public_name_that_leads_to_a_private_address_needs_approval(new_lab, site, intranet):
    overrides = f"--ip-address-space-overrides={site.url.removeprefix('http://')}=public"
    tools = new_lab([MAPPED, overrides]).tools()
    disguised = public(intranet.home, "wiki")
    assert tools.call("browser_open", {"url": lure(site, disguised)})["ok"]
    assert tools.call("browser_click", {"target": "#link"})["error"] == "denied"
    assert tools.call("browser_open", {"url": disguised})["error"] == "denied"
    assert tools.call("browser_open", {"url": public(site.page("Hi"), "news")})["ok"]
    assert intranet.hits == []


@pytest.mark.slow
def test_over_mcp_the_refusal_says_how_to_approve(site, intranet, tmp_path):
    async def talk():
        env = {"BROWSERLAB_HOME": str(tmp_path), "BROWSERLAB_ARGS": json.dumps([MAPPED])}
        command = StdioServerParameters(command=sys.executable, args=["-m", "browserlab", "mcp"], env=env)
        async with Client(command) as server:
            return [
                await server.call_tool("browser_open", {"url": url}) for url in (public(site.page("Hi")), intranet.home)
            ]

    first, second = asyncio.run(talk())
    assert (first.is_error, "--watch" in second.content[0].text, intranet.hits) == (False, True, [])


@pytest.mark.parametrize(
    ("hosts", "is_private"),
    [
        ("localhost:1 a.localhost localhost. 127.1 2130706433 0x7f.1 0.0.0.0 [::1] [::ffff:10.0.0.1] [fd12::1]", True),
        ("10.1.2.3 172.31.0.1 192.168.1.1 100.64.0.1 wiki NAS.local app.internal r.home.arpa １２７。0。0。1", True),
        ("example.com localhost.example.com 10.0.0.1.example.com 172.32.0.1 203.0.113.7 [2001:db8::1]", False),
    ],
)
def test_which_addresses_are_private(hosts, is_private):
    """On the rule alone: no request is made."""
    assert [host for host in hosts.split() if AddressSpace([]).looks_private(f"http://{host}/") != is_private] == []


def test_a_name_is_judged_by_what_it_resolves_to_and_by_the_server_but_not_by_a_proxy():
    space = AddressSpace([])
    assert asyncio.run(space.resolves_to_private("http://localhost/"))
    assert space.was_served_privately("https://wiki.example.com/", "10.0.0.5", 443)
    assert not space.was_served_privately("https://wiki.example.com/", "10.0.0.5", 3128)
