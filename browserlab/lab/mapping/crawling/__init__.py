"""`lab.crawl`: finding the pages of a site, and choosing which to visit."""
