"""An agent reads a part of a long page."""

import pytest

pytestmark = pytest.mark.slow

FILLER = "<p>" + "The shop sells tea of many kinds to people in many places. " * 10 + "</p>"
CHAPTERS = "".join(f"<h2>Chapter {at}</h2>{FILLER * 4}<p>The code word is tea{at}.</p>" for at in range(1, 13))
BOOK = f"<title>Book</title><main><h1>Book</h1>{CHAPTERS}<p><a href='/in?token=abcd1234efgh'>Sign in</a></p></main>"


def test_a_cut_answer_leads_to_the_outline_a_section_and_passages(call, site):
    call("open", url=site.page(BOOK))
    assert "outline=true" in call("read")["hint"]
    assert "browser_read with outline=true" in call("text")["hint"]
    outline = call("read", outline=True)
    assert ("  s11 Chapter 10 (2,4" in outline["text"], "hint" in outline) == (True, False)
    assert call("read", section="s11")["text"] == call("read", section="chapter 10")["text"]
    assert call("read", section="Chapter 1")["text"].endswith("tea1.")
    assert call("read", query="tea11")["text"].startswith("[s12 Book > Chapter 11]\n")
    assert call("read", query="code word", section="s3")["text"].count("code word") == 1
    assert "token=[redacted]" in call("read", query="sign in", whole=True)["text"]
    assert "No passage" in call("read", query="abcd1234efgh", whole=True)["text"]
    assert "whole=true" in call("read", query="zebra")["text"]
    call("read", error="not_found", section="Index")


def test_a_pdf_is_searched_in_its_tab_and_as_a_download(lab, call, site):
    pdf = lab.open(site.page(BOOK)).pdf().data
    call("open", url=site.add(pdf, "/book.pdf", headers={"Content-Type": "application/pdf"}))
    assert "Chapter 11]" in call("read", query="tea11")["text"]
    call("open", url=site.page("<a href=/book.pdf download>Get</a>"))
    call("click", target="a")
    lab.tabs()[-1].downloads(wait=True)
    call("tools", group="tables")
    assert call("download_text", section="Chapter 7")["text"].endswith("tea7.")
