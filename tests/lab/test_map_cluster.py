import contextlib
import importlib
import os
import signal
import sys
import threading

import pytest
from distributed import Client, LocalCluster

import browserlab as bl
from browserlab.lab.mapping import cluster as cluster_runner
from tests.browsers.test_secret_headers import SECRET, Server

pytestmark = pytest.mark.slow


@contextlib.contextmanager
def new_client(n_workers=1):
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1", "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=n_workers, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def client():
    with new_client() as client:
        yield client


def test_workers_send_secret_headers_to_the_user_s_origins_alone(new_lab, client):
    with contextlib.ExitStack() as stack:
        mapped, opened, third = (stack.enter_context(contextlib.closing(Server())) for _ in range(3))
        lab = new_lab(headers=SECRET)
        lab.open(opened.page(""))
        page = mapped.page(f"<img src={opened.add('', '/image')}><img src={third.add('', '/image')}>", "/page")
        urls = [page, mapped.redirect(third.page("", "/moved"))]
        lab.map(lambda tab: tab.title, urls, client=client, progress=False)
    assert [mapped.secrets_at("/page"), opened.secrets_at("/image")] == [SECRET, SECRET]
    assert [third.secrets_at("/image"), third.secrets_at("/moved")] == [{}, {}]


def test_workers_get_the_login_of_a_session(lab, site, client):
    url = site.page("<p>Hello")
    for name in ("ann", "bob"):
        lab.open(url, session=name).cookies["who"] = name
    frame = lab.map(lambda tab: {"who": tab.cookies["who"]}, [url], client=client, session="ann", progress=False)
    for name in ("ann", "bob"):
        lab.close_session(name)
    assert list(frame["who"]) == ["ann"]


def test_workers_fire_no_schedules_and_have_the_caller_s_policy(new_lab, site, client):
    def look(tab):
        with bl.Lab() as own:
            firing = [tab._state.lab.fires_schedules, own._state.fires_schedules]
        try:
            with bl.acting_as("agent"):
                tab.click("button")
        except bl.DeniedError as error:
            return {"firing": firing, "refusal": str(error)}

    lab = new_lab(policy=bl.Policy(read_only=True))
    [row] = lab.map(look, [site.page("<button>Go</button>")], client=client, progress=False).to_dict("records")
    assert (row["firing"], "read-only" in row["refusal"]) == ([False, False], True)


def test_a_module_that_the_workers_lack_is_named(lab, site, client, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("def title(tab):\n    return tab.title\n")
    monkeypatch.syspath_prepend(tmp_path)
    function, workers = importlib.import_module("only_here").title, client.run(os.getpid)
    with pytest.raises(bl.InvalidArgumentError, match=r"No module named 'only_here'.*upload_file"):
        lab.map(function, [site.page("a")], client=client, progress=False)
    assert client.run(os.getpid) == workers
    client.upload_file(str(tmp_path / "only_here.py"))
    assert lab.map(function, [site.page("<title>a</title>")], client=client, progress=False)["value"][0] == "a"


def test_a_worker_without_browserlab_is_named_and_lives_on(lab, site):
    with new_client() as client:
        client.run(lambda: sys.modules.update({"browserlab.lab.mapping.cluster": None}))
        workers = client.run(os.getpid)
        with pytest.raises(bl.InvalidArgumentError, match="cannot load browserlab"):
            lab.map(lambda tab: tab.title, [site.page("a")], client=client, progress=False)
        assert client.run(os.getpid) == workers


def test_a_function_that_cannot_be_sent_is_refused(lab, site, client):
    lock = threading.Lock()
    with pytest.raises(bl.InvalidArgumentError, match="cannot be sent"):
        lab.map(lambda tab: lock.locked(), [site.page("a")], client=client, progress=False)


def test_it_ends_with_its_rows_when_the_last_worker_dies(lab, site, monkeypatch):
    monkeypatch.setattr(cluster_runner, "NO_WORKER_SECONDS", 2)

    def title(tab):
        if tab.title == "fatal":
            os.kill(os.getpid(), signal.SIGKILL)
        return tab.title

    def never_restart(dask_worker):
        dask_worker.status = type(dask_worker.status).closing_gracefully

    urls = [site.page(f"<title>{each}</title>") for each in ("a", "fatal")]
    with new_client() as client:
        client.run(never_restart, nanny=True)
        with pytest.raises(bl.BrowserGoneError, match="no worker"):
            lab.map(title, urls, client=client, concurrency=1, progress=False)
    assert lab.partial["value"].tolist() == ["a"]


@pytest.mark.parametrize("part", ["client", "cluster"])
def test_it_ends_when_the_cluster_goes(lab, site, part):
    with new_client(n_workers=0) as client:
        closing = threading.Timer(1, (client if part == "client" else client.cluster).close)
        closing.start()
        with pytest.raises(bl.BrowserGoneError, match="has gone"):
            lab.map(lambda tab: tab.title, [site.page("a")], client=client, progress=False)
        closing.join()
