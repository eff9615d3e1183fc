"""The one server that texts may be sent to. Only the environment names it."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from extraction.common.wording import count
from extraction.errors import UserError

EXAMPLE = "http://127.0.0.1:8080/v1"


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(repr=False)

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    def notice(self, model: str, requests: int, tokens: int) -> str:
        """What users are told before any text leaves."""
        if not requests:
            return f"There are no new requests for {model}, so nothing will be sent."
        return (
            f"The documents' texts will be sent to {self.url}, for the model {model}: "
            f"{count(requests, 'request')}, with about {round(tokens, 2 - len(str(tokens))):,} tokens in all."
        )


def named_server() -> Server:
    """There is no default, so without an address this refuses before any client is made."""
    url, key = (os.environ.get(name, "").strip() for name in ("KEYJURY_LLM_URL", "KEYJURY_LLM_KEY"))
    if not url:
        raise UserError(
            f"No model server is set. An admin must set KEYJURY_LLM_URL to its address, such as {EXAMPLE}, "
            "and KEYJURY_LLM_KEY if it needs a key."
        )
    # Neither message repeats the value, which may hold a secret.
    if not is_plain_address(url):
        raise UserError(f"KEYJURY_LLM_URL must look like {EXAMPLE}. A key or password belongs in KEYJURY_LLM_KEY.")
    if not (key.isascii() and key.isprintable()):
        raise UserError("KEYJURY_LLM_KEY holds a character that a key cannot have. Copy the key again.")
    return Server(url.rstrip("/").removesuffix("/chat/completions"), key)


def is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        named = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return named and url.isprintable() and not set(url) & set("@?# ")


def unavailable() -> UserError | None:
    try:
        named_server()
    except UserError as error:
        return error
    return None
