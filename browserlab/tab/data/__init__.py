"""`tab.data()`: the sources of data on a page."""
