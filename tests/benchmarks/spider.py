"""Scrapy over the addresses on the command line. It prints the products and the milliseconds that they took."""

import json
import sys
import time

import scrapy
from scrapy.crawler import CrawlerProcess

SETTINGS = {
    "CONCURRENT_REQUESTS": 4,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
    "DOWNLOAD_DELAY": 0,
    "LOG_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class Products(scrapy.Spider):
    name = "products"

    async def start(self):
        self.began, self.found = time.perf_counter(), []
        for url in sys.argv[1:]:
            yield scrapy.Request(url)

    def parse(self, response):
        for product in response.css(".product"):
            self.found.append((product.css(".name::text").get(), float(product.css(".price::text").get())))
        self.ended = time.perf_counter()

    def closed(self, reason):
        print(json.dumps([self.found, (self.ended - self.began) * 1000]))


if __name__ == "__main__":
    process = CrawlerProcess(SETTINGS)
    process.crawl(Products)
    process.start()
