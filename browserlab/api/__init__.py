"""Lab and Tab as people type them."""
