"""A real browser inside a Jupyter notebook."""
