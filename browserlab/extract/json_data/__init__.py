"""The JSON that a page has fetched or embeds, as rows."""
