"""Saved steps that run again without a model: their format, how they are recorded, run, kept and exported."""
