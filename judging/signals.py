"""How judging tells analysis what has happened, without importing it."""

from django.dispatch import Signal

# Sent with `study` between batches of simulated votes, so that sources are retired and the study closed on time.
batch_stored = Signal()
# Sent with `study` and `since`, the time of the judge's first submission or None, inside the withdrawal's transaction.
judge_withdrew = Signal()
