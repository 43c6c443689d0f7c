"""Hours of use in minutes: `python -m tests.soak`. `workload` and `census` run in the kernel, the rest outside it."""
