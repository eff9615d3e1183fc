import json
from hashlib import blake2b

from extraction.text.normal import caseless


def fingerprint(title: str, text: str) -> str:
    """Recognises a document under another id, in another corpus, or with other line breaks or letter case."""
    return blake2b(caseless(f"{title} {text}").encode(errors="replace"), digest_size=8).hexdigest()


def short_digest(value: object) -> str:
    """Stands in a signature for a setting or data too long to write out."""
    return blake2b(json.dumps(value).encode(), digest_size=6).hexdigest()
