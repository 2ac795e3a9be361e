"""Lessons, practice and a game's costliest decisions. No state is kept between requests."""
