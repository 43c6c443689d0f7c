"""Crawls of other people's sites: MkDocs Material, Django's admin and Datasette."""

import contextlib
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from tests.apps.test_django_admin import admin  # noqa: F401 - it is a fixture.
from tests.lab.crawling import crawl
from tests.servers import free_port, start_server
from tests.site import Site

pytestmark = pytest.mark.slow


def test_the_links_of_a_manual_lead_to_the_pages_of_its_sitemap(lab, tmp_path):
    names = ["index", "install", "guides/index", "guides/größe", "guides/deleting-files"]
    for name in names:
        (file := tmp_path / "docs" / f"{name}.md").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# About {Path(name).name}\n\n## First\n\nThe words of {name}.\n", encoding="utf-8")
    with contextlib.closing(Site(tmp_path / "site")) as site:
        theme = "{name: material, font: false, features: [navigation.instant, navigation.tracking]}"
        (tmp_path / "mkdocs.yml").write_text(f"site_name: Manual\nsite_url: {site.url}/v1/\ntheme: {theme}")
        subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q", "-d", "site/v1"], cwd=tmp_path, check=True)
        by_links, warned = crawl(lab, f"{site.url}/v1", None)
        by_sitemap, _ = crawl(lab, f"{site.url}/v1/", sitemap=True, depth=0)
    listed = sorted(re.findall("<loc>(.*?)</loc>", (tmp_path / "site/v1/sitemap.xml").read_text()))
    assert (sorted(by_links["url"]), sorted(by_sitemap["url"]), warned) == (listed, listed, "")
    assert sorted(by_links["markdown"].str.extract(r"The words of (\S+)\.")[0]) == sorted(names)


def test_django_s_admin_keeps_its_session_and_its_rows(lab, admin):  # noqa: F811
    url, query = admin
    tab = lab.open(url)
    tab.fill({"Username:": "admin", "Password:": "sesame-1"})
    tab.press("Enter", target="#id_password")
    frame, warned = crawl(lab, url, depth=3, limit=60)
    assert frame["error"].isna().all()
    assert {f"{url}auth/user/1/change/", f"{url}password_change/", f"{url}auth/user/add/"} <= set(frame["url"])
    assert (frame.attrs["skipped"][f"{url}auth/user/1/delete/"], "seem to sign out" in warned) == ("deletes", True)
    assert (tab.reload().url, query("select count(*) from auth_user")) == (url, [(1,)])


def test_datasette_s_endless_facets_and_sorts_come_after_its_tables(lab, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "shop.db")) as database, database:
        for table in ("orders", "people"):
            database.execute(f"create table {table} (id integer primary key, city, size)")
            database.executemany(f"insert into {table} values (?, ?, ?)", [(n, "AB"[n % 2], n % 3) for n in range(8)])
    url = f"http://127.0.0.1:{(port := free_port())}/"
    server = start_server([sys.executable, "-m", "datasette", tmp_path / "shop.db", "-p", str(port)], url)
    try:
        frame, warned = crawl(lab, url, limit=20)
        plain, plain_warned = crawl(lab, url, follow=lambda link: link.startswith(url) and "?" not in link)
    finally:
        server.terminate()
        server.wait()
    assert (len(frame), frame["error"].isna().all(), "stopped at limit=20" in warned) == (20, True, True)
    assert {f"{url}shop/orders", f"{url}shop/people"} <= set(frame["url"][:5])
    assert (len(plain), plain_warned) == (4 + 2 * 8, "")
