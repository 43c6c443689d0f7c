"""The agent with a small real model under llama.cpp: `make try-model`. It is too slow for CI."""
