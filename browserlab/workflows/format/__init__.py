"""The parts of a workflow's file, and how they are validated and described."""
