import threading

import pytest

import browserlab as bl

CSV = "Code;Preis\n007;1.234\n008;2.500\n"


def attachment(site, name, body=CSV):
    return site.add(body, headers={"Content-Type": "text/csv", "Content-Disposition": f'attachment; filename="{name}"'})


@pytest.mark.parametrize(
    "control",
    [
        "<a href={url}>Get</a>",
        "<a href={url} target=_blank>Get</a>",
        "<a href={url} download>Get</a>",
        "<form action={url} method=post><button>Get</button></form>",
        "<button onclick='window.open(`{url}`)'>Get</button>",
        "<button onclick='Object.assign(document.createElement(`a`), {{download: `p.csv`, href: window.URL.createObjectURL(new Blob([`{csv}`]))}}).click()'>Get</button>",
        "<iframe src={frame}></iframe>",
    ],
)
def test_a_download_is_the_outcome_however_it_starts(lab, site, control):
    url = attachment(site, "p.csv")
    tab = lab.open(
        site.page("<html lang=de>" + control.format(url=url, csv=CSV, frame=site.cross_site(f"<a href={url}>Get</a>")))
    )
    outcome = tab.click(bl.by(name="Get"))
    assert (outcome.download.name, outcome.navigated, outcome.popup) == ("p.csv", False, None)
    assert outcome.download.path.read_text() == CSV
    assert outcome.download.to_frame().to_dict("list") == {"Code": ["007", "008"], "Preis": [1234, 2500]}
    assert tab.downloads() == [outcome.download]


def test_files_of_one_name_are_all_kept_inside_the_folder(lab, site, tmp_path):
    tab = lab.open(site.page(""))
    first, second = (tab.goto(attachment(site, "../../same.txt", body)).download for body in ("1", "2"))
    assert [each.path.read_text() for each in (first, second)] == ["1", "2"]
    assert first.path.parent == second.path.parent == lab.home / "downloads"
    assert second.save(tmp_path / "copy/b.txt").read_text() == "2"
    assert tab.downloads().to_frame()["state"].tolist() == ["completed"] * 2


@pytest.mark.parametrize("whole", [True, False])
def test_a_slow_download_is_waited_for_and_a_broken_one_is_an_error(lab, site, whole):
    go = threading.Event()

    def trickle(request):
        request.reply(b"x" * 5000, headers={"Content-Length": 5001, "Content-Disposition": "attachment"})
        go.wait()
        request.wfile.write(b"x" * whole)

    tab = lab.open(
        site.page(f"<button onclick='setTimeout(() => location = `{site.route(trickle)}`, 200)'>Get</button>")
    )
    with pytest.raises(bl.DeadlineError, match="no download has begun"):
        tab.downloads(wait=True, timeout=0)
    download = tab.click("button", expect="download").download
    with pytest.raises(bl.DeadlineError, match="stalled"):
        download.wait(timeout=0.3)
    go.set()
    if whole:
        assert tab.downloads(wait=True)[0].path.stat().st_size == 5001
    else:
        with pytest.raises(bl.NavigationError, match="broke off"):
            download.wait()
