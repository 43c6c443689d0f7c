"""The tabs of a map have collapsed windows, and give the results of other tabs."""

import pytest

import browserlab as bl

pytestmark = pytest.mark.slow

# Rows that come only after many frames and an intersection, as those of a virtual grid do.
LATE_ROWS = """<ul id=list></ul><script>
let frames = 0;
const addRow = () => list.insertAdjacentHTML("beforeend", "<li>Tea");
(function next() { ++frames < 40 ? requestAnimationFrame(next) : new IntersectionObserver(addRow).observe(list) })();
</script>"""
LARGEST_PAINT = """new Promise((done) =>
  new PerformanceObserver(() => done(true)).observe({type: "largest-contentful-paint", buffered: true}))"""
SEEN_BY_PAGE = """[document.visibilityState, document.hasFocus(), innerWidth, innerHeight, outerWidth,
  matchMedia("(display-mode: browser)").matches].join()"""


def test_a_page_has_its_usual_viewport_focus_and_frames(new_lab, site):
    def read(tab):
        return {"row": tab.text("li"), "seen": tab.eval(SEEN_BY_PAGE)}

    lab, url = new_lab(timeout=30), site.page(LATE_ROWS)
    assert lab.map(read, [url])[["row", "seen"]].to_dict("records") == [read(lab.open(url))]


def test_clicks_in_other_sites_frames_and_pictures_work(new_lab, site):
    frame = site.cross_site("<body style='background: blue'><button onclick='textContent = `Paid`'>Pay</button>")
    url = site.page(f"<body style='margin: 0'><iframe src={frame} style='border: 0'></iframe>")

    def pay(tab):
        tab.click(bl.by(name="Pay"), force=True)
        return {"text": tab.text(bl.by(role="button"))}

    def picture(tab):
        return {"pixel": tab.screenshot().to_image().getpixel((200, 100))[:3]}

    lab = new_lab()
    assert lab.map(pay, [url])["text"].tolist() == ["Paid"]
    assert lab.map(picture, [url])["pixel"].tolist() == [(0, 0, 255)]


def test_performance_is_never_given_without_its_paints(new_lab, site):
    def measure(tab):
        with pytest.raises(bl.UnsupportedError, match=r"reload\(hard=True\)"):
            tab.performance()
        tab.reload(hard=True)
        tab.eval(LARGEST_PAINT)
        return {"is_timed": tab.performance().lcp > 0}

    assert new_lab().map(measure, [site.page("<h1>Tea</h1>")])["is_timed"].tolist() == [True]


def test_pages_keep_their_size_when_they_fill_the_window(new_lab, site):
    lab, url = new_lab(viewport=None), site.page("Tea")
    assert lab.map(lambda tab: tab.eval("innerHeight"), [url])["value"][0] == lab.open(url).eval("innerHeight")
