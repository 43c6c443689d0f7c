"""`lab.map` and `lab.crawl`: one function over many pages."""
