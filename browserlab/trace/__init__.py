"""Traces: the calls of a run with pictures of the page and its events, to look at afterwards."""
