"""Running a workflow: its rows, its steps, and the questions that it asks."""
