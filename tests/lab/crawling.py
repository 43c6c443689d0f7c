"""A site to crawl, which notes what is asked of it."""

import warnings

from tests.site import Site


class Web(Site):
    def __init__(self, folder):
        super().__init__(folder)
        self.asked = []

    def route(self, handle, path=None):
        def noted(request):
            self.asked.append(request.path)
            handle(request)

        return super().route(noted, path)

    def linking(self, path, *links, html=""):
        """A page whose title is its path."""
        anchors = "".join(f'<a href="{link}">Link</a> ' for link in links)
        return self.page(f"<title>{path}</title><h1>{path}</h1>{anchors}{html}", path)

    def leaves(self, *paths):
        for path in paths:
            self.linking(path)

    def redirect(self, path, to):
        return self.add("", path, 302, {"Location": to})

    def text(self, path, body, status=200):
        return self.add(body, path, status, {"Content-Type": "text/plain"})

    def paths(self, frame):
        return [url.removeprefix(self.url) for url in frame["url"]]

    def skipped(self, frame):
        return {url.removeprefix(self.url): reason for url, reason in frame.attrs["skipped"].items()}


def title(tab):
    return {"title": tab.title}


def crawl(lab, start, function=title, **options):
    """The frame, and the warnings as one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        frame = lab.crawl(start, function, progress=False, **{"concurrency": 2} | options)
    return frame, "\n".join(str(each.message) for each in caught)
