"""A page that draws its rows from a JSON API, in the ways that real ones do."""

import json
from urllib.parse import parse_qsl, urlsplit

ORDERS = [{"id": n, "customer": f"Customer {n:03}", "state": "open" if n % 2 else "paid"} for n in range(1, 36)]
IDS = [each["id"] for each in ORDERS]

# A test's own script may replace `address`, `get`, `rowsOf`, `load` and `start`.
PAGE = """<table><thead><tr><th>Customer<th>State<tbody id=rows></table><p id=count></p>
<button id=next onclick="load(++page)">Next</button>
<button id=paid onclick="state = 'paid'; load(page = 1)">Paid</button>
<button id=all onclick="state = ''; load(page = 1)">All</button>
<script>
let page = 1, state = "", last = 4, appends = false;
let address = (n) => `/api/orders?page=${n}&state=${state}`;
let get = async (n) => (await fetch(address(n))).json();
let rowsOf = (answer) => answer.results;
let draw = (list) => {
  const html = list.map((each) => `<tr style="height: 90px"><td>${each.customer}<td>${each.state}`).join("");
  appends ? rows.insertAdjacentHTML("beforeend", html) : (rows.innerHTML = html);
  next.disabled = page >= (state ? 2 : last);
};
let load = async (n) => draw(rowsOf(await get(n)));
let start = () => load(1);
</script>"""
CACHE = "const cache = {}, ask = get; get = (n) => (cache[address(n)] ??= ask(n));"
PREFETCH = CACHE + "load = async (n) => { draw(rowsOf(await get(n))); if (n < last) get(n + 1) };"


def serve_json(site, path, answer):
    """`answer` gets the query's and the body's parameters, and returns a document, or that and a status."""

    def handle(request):
        sent = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        result = answer(json.loads(sent) if sent else dict(parse_qsl(urlsplit(request.path).query)))
        document, status = result if isinstance(result, tuple) else (result, 200)
        request.reply(json.dumps(document), status, {"Content-Type": "application/json"})

    site.route(handle, path)


def page_of(query, orders=ORDERS, name="page"):
    wanted = [each for each in orders if query.get("state") in (None, each["state"])]
    start = (int(query.get(name, 1)) - 1) * 10
    return {"count": len(wanted), "results": wanted[start : start + 10]}


def without_total(query, orders=ORDERS, name="page"):
    return {"results": page_of(query, orders, name)["results"]}


def app(script="", html=""):
    return f"{html}{PAGE}<script>{script}; start()</script>"
