"""Tables on trio: listeners, connections, time, robots and shutdown."""
