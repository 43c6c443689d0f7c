import pytest

VALUES = {
    "{a: {b: {c: [1, {d: null}]}}}": "{a: {b: {c: [1, {d: null}]}}}",
    "{a: 1, b: 2, c: 3, d: 4, e: 5, f: 'x', g: undefined}": '{a: 1, b: 2, c: 3, d: 4, e: 5, f: "x", g: undefined}',
    "[[1, [2n]], [], {}]": "[[1, [2n]], [], {}]",
    "new Map([['k', {v: [true]}], [2, new Set(['s', [3]])]])": 'Map(2) {"k": {v: [true]}, 2: Set(2) {"s", [3]}}',
    "new Map([...'abcdef'].map(k => [{k}, 0]))": "Map(6) {" + ", ".join(f'{{k: "{k}"}}: 0' for k in "abcdef") + "}",
    "new (class Cart { items = [{n: 1}]; pay() {} })": "Cart {items: [{n: 1}]}",
    "{e: new TypeError('no', {cause: {code: 7}})}": "{e: TypeError: no {cause: {code: 7}}}",
    "{long: 'x'.repeat(150), f() {}, r: /a/g}": f'{{long: "{"x" * 150}", f: (function), r: /a/g}}',
    "{bytes: new Uint8Array([1, 2]), node: document.body}": "{bytes: [1, 2], node: body}",
    "{user: {password: 'sesame', m: new Map([['token', 'sesame']])}}": (
        '{user: {password: [redacted], m: Map(1) {"token": [redacted]}}}'
    ),
}


@pytest.fixture
def logged(show):
    tab = show("<body>")

    def log(script):
        start = tab.mark()
        tab.eval(f"async () => {{ {script} }}")
        return tab, tab.console(since=start)["text"].tolist()

    return log


def test_nested_values_are_shown(logged):
    _, texts = logged(";".join(f"console.log({source})" for source in VALUES))
    assert texts == list(VALUES.values())


def test_an_error_has_its_stack_and_fields_and_a_thrown_object_its_content(logged, site):
    tab, [text] = logged("console.error(Object.assign(new Error('no'), {reply: {status: [409]}}))")
    assert text.startswith("Error: no\n    at ")
    assert text.endswith("\n{reply: {status: [409]}}")
    tab.goto(site.page("<script>throw {why: {stock: 0}}</script>"))
    assert tab.console()["text"].iloc[-1] == "{why: {stock: 0}}"


def test_no_getter_or_trap_of_the_page_runs(logged):
    tab, [text] = logged(
        """window.runs = [];
        const proxy = new Proxy({}, {ownKeys() { runs.push('keys'); return [] }, get() { runs.push('get') }});
        const map = new (class extends Map { get size() { runs.push('size') } })([[1, {get y() { runs.push('y') }}]]);
        const error = Object.defineProperty(new Error('e'), 'code', {get() { runs.push('code') }});
        console.log({a: {get x() { runs.push('x') }, toJSON() { runs.push('json') }, proxy, map, error}})"""
    )
    assert "x: (getter)" in text
    assert "y: (getter)" in text
    assert tab.eval("runs") == []


def test_cycles_and_large_values_are_cut_and_a_later_change_does_not_replace_what_was_logged(logged):
    _, [cycle, wide, changed] = logged(
        """const ring = {name: 'ring'}; ring.left = ring.right = ring; console.log(ring);
        console.log({rows: Array.from({length: 100_000}, (_, n) => n)});
        const cart = {count: 1, items: [1]}; console.log(cart); cart.count = 2; cart.later = true"""
    )
    assert cycle.startswith('{name: "ring", right: {name: "ring", ')
    assert len(cycle) < 2100
    assert wide.endswith("98, 99, …]}")
    assert changed == "{count: 1, items: [1]}"
