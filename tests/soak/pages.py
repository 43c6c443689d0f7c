"""The page that every tab shows. Its number is in its address, its title, its table and its frame."""

from http.server import BaseHTTPRequestHandler

from tests.site import Site

FRUITS = ("Apple", "Fig", "Lime", "Pear")
ROWS = 12
_FORM = """<!doctype html><title>Page {number}</title><link rel=icon href="data:,">
<style>body {{ height: 3000px }} #source, #bin, #spot {{ display: inline-block; padding: 20px; border: solid }}</style>
<h1>Page {number}</h1>
<button id=add onclick="this.dataset.clicks++" data-clicks=0>Add</button>
<button id=ask onclick="window.answer = prompt('Which?')">Ask</button>
<button id=later onclick="setTimeout(() => late.textContent = word.value, 30)">Later</button> <output id=late></output>
<label>Word <input id=word></label> <label><input id=agree type=checkbox> Agree</label>
<select id=fruit aria-label=Fruit>{options}</select>
<a id=next href="/form?{next}">Next</a> <a id=popup href="/plain?{number}" target=_blank>Popup</a>
<p><span id=spot onmousemove="window.hovered = true">Spot</span>
<span id=source draggable=true ondragstart="event.dataTransfer.setData('text', 'cargo')">Source</span>
<span id=bin ondragover="event.preventDefault()" ondrop="window.dropped = event.dataTransfer.getData('text')">Bin</span></p>
<script>onmessage = event => window.heard = event.data</script>
<iframe src="{frame_site}/frame?{number}" height=50></iframe>
<table><tr><th>Row<th>Page</tr>{rows}</table>"""
_FRAME = """<!doctype html><button onclick="parent.postMessage({number}, '*')">Framed</button>"""


def serve(site: Site) -> None:
    def form(request: BaseHTTPRequestHandler) -> None:
        number = _number(request)
        options = "".join(f"<option>{fruit}" for fruit in FRUITS)
        rows = "".join(f"<tr><td>{row}<td>{number}" for row in range(ROWS))
        # Half of the frames are of the other site, and so in another process.
        frame_site = site.other_url if number % 2 else site.url
        request.reply(_FORM.format(number=number, next=number + 1, options=options, rows=rows, frame_site=frame_site))

    site.route(form, "/form")
    site.route(lambda request: request.reply(_FRAME.format(number=_number(request))), "/frame")
    site.route(lambda request: request.reply(f"<title>Plain {_number(request)}</title>"), "/plain")


def _number(request: BaseHTTPRequestHandler) -> int:
    return int(request.path.partition("?")[2])
