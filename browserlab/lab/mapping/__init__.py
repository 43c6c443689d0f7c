"""`lab.map`: one function over many pages."""
