"""A PDF's text, prose and tables, worked out from where its words and rules are drawn."""
