"""`Lab`, the default Lab, and what belongs to a whole Lab: `map`, secrets, pairing and the timeline."""
