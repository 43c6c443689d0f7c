"""The Python half of each widget."""
