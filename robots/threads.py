"""Keeping NumPy to one thread."""

import os


def use_one_thread() -> None:
    """Call before NumPy is imported. Our matrices are small, and more threads only spin."""
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
