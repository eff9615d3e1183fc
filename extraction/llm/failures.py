"""Why a request gave nothing that can be used."""

from collections.abc import Mapping

from extraction.common.wording import listing

REFUSED, CUT_OFF, INVALID, TOO_LONG, NO_REPLY = "refused", "cut off", "invalid", "too long", "no reply"
FAILURES = {
    REFUSED: "refused by the model",
    CUT_OFF: "with a reply that was cut off",
    INVALID: "with an invalid reply",
    TOO_LONG: "too long for the model's context",
    NO_REPLY: "with no reply from the model",
}


class Failed(Exception):
    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(detail)
        self.kind, self.detail = kind, detail


class Rejected(Failed):
    """The server would not take this request. That may be about its text alone, or about every request."""


def described(failures: Mapping[str, int]) -> str:
    """Such as `2 refused by the model and 1 with an invalid reply`."""
    return listing(f"{failures[kind]:,} {words}" for kind, words in FAILURES.items() if failures.get(kind))


def is_settled(failure: str, retry: bool) -> bool:
    """Whether a stored result stands. Where the server gave no reply, the model has not been asked yet."""
    return not failure or (failure != NO_REPLY and not retry)
