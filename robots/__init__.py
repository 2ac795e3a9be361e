"""Robots: strategies, the client that plays one, and self-play."""
