"""Seeing a page and acting on it: snapshots, targets, mouse, keyboard and waits."""
