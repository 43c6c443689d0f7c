"""Lists of options, native or drawn by the page."""
