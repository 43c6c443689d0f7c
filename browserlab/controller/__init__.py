"""The gate, and the state and operations of tabs and of the lab."""
