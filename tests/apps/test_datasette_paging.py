import contextlib
import sqlite3
import sys

import pytest

from tests.servers import free_port, start_server


@pytest.fixture
def orders_url(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "shop.db")) as database, database:
        database.execute("create table orders (id integer primary key, city text)")
        database.executemany("insert into orders values (?, 'Oslo')", [[n] for n in range(1, 251)])
    port = free_port()
    url = f"http://127.0.0.1:{port}/shop/orders"
    server = start_server([sys.executable, "-m", "datasette", tmp_path / "shop.db", "--port", str(port)], url)
    yield url
    server.terminate()
    server.wait()


@pytest.mark.slow
def test_a_cursor_is_followed_to_the_last_page(lab, orders_url):
    tab = lab.open(orders_url)
    assert tab.pager().name == "Next page"
    assert tab.table(next=True, progress=False)["id"].tolist() == list(range(1, 251))
    assert tab.pager() is None


@pytest.mark.slow
def test_the_best_source_is_the_whole_table_each_time(lab, orders_url):
    tab = lab.open(orders_url)
    sources = tab.data()
    assert [each.kind for each in sources] == ["table", "file"]
    for source in (sources[0], tab.data()[0], sources[1]):
        assert source.to_frame(progress=False)["id"].tolist() == list(range(1, 251))
