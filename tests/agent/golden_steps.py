"""A page, and typical steps on it. What an agent reads after each is pinned in golden/."""

import json

PAGE = """<title>Orders</title><link rel=icon href=data:,>
<main><h1>Orders</h1>
<label>Customer <input id=customer></label>
<label>Shipping <select id=shipping><option>Standard<option>Express</select></label>
<label><input id=gift type=checkbox> Gift</label>
<button id=save onclick="post('/golden/orders')">Save</button>
<button id=pay onclick="post('/golden/payments').then(answer => answer.receipt.id)">Pay</button>
<button id=stock onclick="fetch('/golden/stock').then(answer => answer.text())">Stock</button>
<button id=idle>Help</button>
<button id=sort onclick="rows.append(...[...rows.children].reverse())">Sort</button>
<button id=date onclick="picker.hidden = !picker.hidden">Date</button>
<button disabled id=send>Send</button>
<div id=picker role=dialog aria-label="Choose a day" hidden></div>
<table><thead><tr><th>Item<th>Price<tbody id=rows>
<tr><td>Kettle<td>30<tr><td>Lamp<td>45<tr><td>Mug<td>8<tr><td>Rug<td>120</table>
<form method=post action=/golden/close><button id=finish>Finish</button></form></main>
<script>
const post = url => fetch(url, {method: "POST", body: customer.value}).then(answer => answer.json());
for (let day = 1; day <= 28; day++) picker.innerHTML += `<button>${day} February</button>`;
</script>"""

STEPS = {
    "open": ("open", {"url": "{site}/golden/page"}),
    "type": ("type", {"target": "#customer", "text": "Ada"}),
    "select": ("select", {"target": "#shipping", "option": "Express"}),
    "check": ("check", {"target": "#gift"}),
    "click-that-saves": ("click", {"target": "#save"}),
    "click-that-is-refused": ("click", {"target": "#pay"}),
    "click-whose-request-fails": ("click", {"target": "#stock"}),
    "click-without-effect": ("click", {"target": "#idle"}),
    "click-that-sorts": ("click", {"target": "#sort"}),
    "click-that-opens-a-picker": ("click", {"target": "#date"}),
    "click-that-closes-a-picker": ("click", {"target": "#date"}),
    "unknown-ref": ("click", {"target": "e999"}),
    "click-that-posts-a-form": ("click", {"target": "#finish"}),
}


def take_steps(tools, site):
    """Yields each step's name and answer."""
    as_json = {"Content-Type": "application/json"}
    site.page(PAGE, "/golden/page")
    site.add("{}", "/golden/orders", 201, as_json)
    site.add(json.dumps({"error": "The card has expired"}), "/golden/payments", 422, as_json)
    site.add("<h1>Down</h1>", "/golden/stock", 503)
    site.add("", "/golden/close", 303, {"Location": "/golden/done"})
    site.page("<title>Done</title><link rel=icon href=data:,><h1>Thank you</h1>", "/golden/done")
    for name, (tool, arguments) in STEPS.items():
        given = {key: value.format(site=site.url) for key, value in arguments.items()}
        yield name, tools.call(f"browser_{tool}", given)
