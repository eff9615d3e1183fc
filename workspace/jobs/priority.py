"""Judges come first, so every process that does researchers' work gives way to them."""

import os
import sys

NICENESS = 19  # the lowest priority


def lower_priority() -> None:
    os.nice(NICENESS)
    # A thread that holds a lock in the database needs a turn after each statement, and judges may be waiting for that
    # lock. By default, each thread that is computing would make it wait 5 ms every time.
    sys.setswitchinterval(0.0005)
