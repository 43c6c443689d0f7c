"""HID devices, real and virtual: their descriptors, their reports, and records of those."""
