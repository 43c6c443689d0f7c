"""Tools for models, and an agent that uses them."""
