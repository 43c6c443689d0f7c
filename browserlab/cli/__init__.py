"""The browserlab command."""
