"""Making a workflow from a person's input, from calls, from an agent's exploration or from the audit log."""
