"""What the state folder keeps: saved workflows, the journals of runs, and schedules."""
