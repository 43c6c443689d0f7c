"""browserlab beside Playwright, on the same pages in one run. `make bench`, or `make bench ONLY="eval click"`."""
