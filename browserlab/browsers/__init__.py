"""Finding, starting and attaching to browsers, and their profiles."""
