"""Rules and protocol joined: events to notices, requests to moves, and back."""
