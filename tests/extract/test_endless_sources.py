"""`tab.data()` on an endless list whose markup shows no sign of it."""

import json
from urllib.parse import urlsplit

import pytest

pytestmark = pytest.mark.slow

BUNDLE = """let next = '';
const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && load());
async function load() {
  observer.disconnect();
  const answer = await (await fetch(`${document.body.dataset.api}?${next}`)).json();
  for (const { name, price } of answer.items)
    box.insertAdjacentHTML('beforeend', `<li style="height:HEIGHTpx"><b>${name}</b> <span>${price}</span>`);
  next = answer.next;
  if (next) observer.observe(box.lastChild);
}
load();"""


def feed(show, site, bundle):
    def answer(request):
        start = int(urlsplit(request.path).query.removeprefix("cursor=x") or 0)
        items = [{"name": f"Kettle {n}", "price": n + 0.5} for n in range(start, start + 10)]
        body = {"items": items, "next": f"cursor=x{start + 10}" if start < 20 else None}
        request.reply(json.dumps(body), headers={"Content-Type": "application/json"})

    script = site.add(bundle, headers={"Content-Type": "text/javascript"})
    tab = show(f"<body data-api='{site.route(answer)}'><ul id=box></ul><script src='{script}'></script>")
    return {source.kind: source for source in tab.data()}


@pytest.mark.parametrize("kind", ["list", "response"])
def test_a_cursor_in_the_answer_shows_that_a_long_list_goes_on(show, site, kind):
    source = feed(show, site, BUNDLE.replace("HEIGHT", "150"))[kind]
    assert len(source.to_frame(progress=False)) == 30


def test_a_short_excerpt_is_not_taken_for_an_endless_list(show, site):
    sources = feed(show, site, BUNDLE.replace("HEIGHT", "20").replace("if (next)", "if (false)"))
    assert [source.code for source in sources.values() if "next=" in source.code] == []
    assert len(sources["response"].to_frame(progress=False)) == 10
