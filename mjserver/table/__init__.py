"""Tables with no sockets and no clock: joining, pauses, deadlines, and who is told what."""
