import asyncio
import math

import cdp
import pytest

import browserlab as bl


def test_expressions_statements_and_functions_give_json_values(show):
    tab = show("<title>T</title>")
    results = {
        "1 + 1": 2,
        "{a: [1, null, 'x']}": {"a": [1, None, "x"]},
        "const again = 1; again": 1,
        "const again = 2; again": 2,
        "() => document.title": "T",
        "// note\nasync function () { return 3 }": 3,
        "function twice(n) { return 2 * n }; twice(4)": 8,
        "(() => 5)()": 5,
        "Promise.resolve(6)": 6,
        "await Promise.resolve(7)": 7,
        "const n = await 4; return n * 2": 8,
        "undefined": None,
        "-1 / 0": -math.inf,
        "[new Set([1]), new Map([['k', 2n ** 64n]]), new Uint8Array(1)]": [[1], {"k": 2**64}, [0]],
        "new Date(0)": "1970-01-01T00:00:00.000Z",
        "document.body": "<body>",
    }
    assert {source: tab.eval(source) for source in results} == results


def test_a_function_that_is_only_assigned_is_not_called(show):
    tab = show("")
    tab.eval("window.handler = () => { window.called = true }")
    assert tab.eval("window.called") is None


def test_arguments_arrive_as_data(show):
    hostile = "'); throw 1; //\u2028</script>\ud83e"
    assert show("").eval("(text, more) => [text, more]", hostile, {"n": [1]}) == [hostile, {"n": [1]}]


def test_a_target_is_passed_in_its_own_frame(show, site):
    tab = show(f"<iframe src={site.cross_site('<title>Inner</title><button value=7>Go</button>')}></iframe>")
    assert tab.eval("(button, n) => [document.title, button.value * n]", 2, target=bl.by(name="Go")) == ["Inner", 14]


def test_it_works_under_a_strict_policy_and_with_built_ins_replaced(show):
    assert show("/cases/strict-csp-trusted-types.html").eval("({id: go.id})") == {"id": "go"}
    tab = show("<script>eval = JSON.stringify = Map = null; Array.prototype.toJSON = () => 'spoilt'</script>")
    assert tab.eval("({list: [1]})") == {"list": [1]}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("missing.x", "ReferenceError: missing is not defined"),
        ("1 +", "SyntaxError"),
        ("Promise.reject({code: 4})", '{"code":4}'),
        ("const a = {}; a.a = a; a", "not JSON"),
    ],
)
def test_a_failing_script_says_why(show, source, words):
    with pytest.raises(bl.ScriptError, match=words):
        show("").eval(source)


def test_an_argument_that_is_not_json_is_refused(show):
    with pytest.raises(bl.InvalidArgumentError, match="not JSON"):
        show("").eval("x => x", object())


def test_a_script_cut_short_by_its_navigation_is_not_run_again(show, site):
    tab = show("")
    script = (
        "url => { sessionStorage.runs = +(sessionStorage.runs ?? 0) + 1; location = url; return new Promise(() => {}) }"
    )
    with pytest.raises(bl.ScriptError, match="navigated"):
        tab.eval(script, site.page(""))
    assert tab.eval("sessionStorage.runs") == "1"


def test_20_megabytes_come_through_and_more_than_the_limit_is_refused(show):
    tab = show("")
    assert tab.eval("'x'.repeat(20e6)") == "x" * 20_000_000
    for source in ("'x'.repeat(4e8)", "Array(1e6).fill('x'.repeat(1e4))"):
        with pytest.raises(bl.TooLargeError, match="50,000,000"):
            tab.eval(source)
    with pytest.raises(bl.TooLargeError, match="64 MiB"):
        tab.eval("text => 1", "x" * 70_000_000)
    assert tab.eval("1") == 1


def test_protocol_commands_go_by_name_or_as_pycdp_commands(show):
    tab = show("<title>T</title>")
    assert tab.cdp("Runtime.evaluate", expression="document.title")["result"]["value"] == "T"
    remote, _ = tab.cdp(cdp.runtime.evaluate("6 * 7"))
    assert (type(remote), remote.value) == (cdp.runtime.RemoteObject, 42)
    with pytest.raises(bl.ProtocolError, match=r"Page\.nonsense"):
        tab.cdp("Page.nonsense")
    with pytest.raises(bl.InvalidArgumentError, match="PyCDP"):
        tab.cdp(cdp.page.reload)


def test_calls_at_once_work_in_a_document_that_has_some_of_their_scripts(lab, site):
    tab = lab.open(site.page("<h1>Tea</h1><table><tr><th>Kind<th>Tins<tr><td>Green<td>3</table>"))
    assert tab.text("h1") == "Tea"
    for command in ("Runtime.disable", "Runtime.enable"):  # Its worlds are announced again, as after going back.
        tab.cdp(command)

    async def at_once():
        return await asyncio.gather(tab.aio.table(), tab.aio.snapshot(), tab.aio.text("h1"))

    table, snapshot, text = asyncio.run(at_once())
    assert (table["Tins"].tolist(), "Green" in snapshot.text, text) == ([3], True, "Tea")
