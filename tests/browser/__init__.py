"""A package, so that its tests share their browsers and server, which stop when they end."""
