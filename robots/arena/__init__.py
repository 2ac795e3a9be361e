"""Self-play: strategies against each other in one process, or in many."""
