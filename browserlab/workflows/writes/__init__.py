"""Whether a site has accepted what a step sent, judged by its requests and by the page's messages."""
