"""The kernel's half of `navigator.hid`: what a page may see, what it is granted, and what passes."""
