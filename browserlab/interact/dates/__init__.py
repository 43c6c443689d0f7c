"""Date and time fields, and their calendars."""
