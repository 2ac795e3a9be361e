"""MJPF documents: their JSON, their shape, and the games that they hold."""
