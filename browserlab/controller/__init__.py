"""The gate, the table of actions, approvals, take-over, and the state of labs and tabs."""
