"""Filtering, grouping and sorting a table, as a model declares it. Nothing that it sends is run as code."""
