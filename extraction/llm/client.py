"""One request to the server, with its further attempts."""

import asyncio
import math
import re
from itertools import count
from typing import Any

import httpx

from extraction.common.wording import plain
from extraction.errors import UserError
from extraction.llm.failures import NO_REPLY, REFUSED, TOO_LONG, Failed, Rejected
from extraction.llm.messages import Request, error_in, reply_in, tokens_read
from extraction.llm.server import Server
from extraction.llm.settings import Settings

PAUSE = 0.5  # seconds before the second attempt. It doubles with each further one.
LONGEST_PAUSE = 30
ATTEMPTS = 3  # after a lost connection or a fault on the server
PATIENCE = 900  # seconds for which one request waits while the server answers 429
SHORTEST_CUT = 500  # tokens; no server shortens a request to fewer
BEYOND_CONTEXT = re.compile(r"context[ _](length|size|window)|maximum model length|too long|too many tokens", re.I)


class Client:
    def __init__(self, server: Server, settings: Settings) -> None:
        self.server, self.settings = server, settings
        # A redirect would take the texts to an address that nobody was told of. So would a proxy, on this machine.
        self.http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {server.key}"} if server.key else {},
            follow_redirects=False,
            trust_env=not server.is_local,
            timeout=httpx.Timeout(None, connect=10),
        )
        self.limit_field = "max_tokens"  # most servers know only this name; the others say so
        self.whole_below: float = SHORTEST_CUT  # a request of fewer tokens is known to be read whole
        self.testing = asyncio.Lock()

    async def ask(self, request: Request) -> dict[str, Any]:
        """The checked reply. Raises Failed, or UserError if no other request can succeed either."""
        if 0 < self.settings.context < request.tokens:
            raise Failed(TOO_LONG)
        completion = await self.complete(request)
        if await self.was_shortened(request, read := tokens_read(completion)):
            raise Failed(TOO_LONG, f"It shortens long requests to {read:,} tokens. Give the model a larger context.")
        return reply_in(completion, request)

    async def was_shortened(self, request: Request, read: int) -> bool:
        """Some servers, such as Ollama, drop what does not fit, and say so only in their count of the tokens read.

        They cut every such request to one length. So this one was cut if a much longer one gets the same count.
        """
        async with self.testing:
            if read < self.whole_below:
                return False
            try:
                longer = tokens_read(await self.complete(request._replace(system=request.system + " x" * 3 * read)))
            except Failed as failed:
                if failed.kind != TOO_LONG:
                    raise
                self.whole_below = math.inf  # this server refuses what does not fit
                return False
            self.whole_below = max(self.whole_below, longer // 2)  # a cut leaves at least half of the context
            return longer == read

    async def complete(self, request: Request) -> Any:
        """The server's whole response. A request that timed out is not sent again, since it may have been paid for."""
        waited, faults = 0.0, 0
        for attempt in count():
            pause, field = min(PAUSE * 2 ** min(attempt, 10), LONGEST_PAUSE), self.limit_field
            try:
                response, body = await self.post(request, field)
            except TimeoutError:
                raise Failed(NO_REPLY, f"It did not reply within {self.settings.timeout} s.") from None
            except httpx.RequestError:
                status, fault = 0, "It could not be reached, or it closed the connection."
            else:
                if not (error := error_in(body, response.status_code)):
                    return body
                if field == "max_tokens" and error.status == 400 and "max_completion_tokens" in error.message:
                    self.limit_field = "max_completion_tokens"
                    continue
                status, fault = error.status, self.passing_fault(*error)
            if status == 429:
                asked = response.headers.get("Retry-After", "")
                pause = max(float(asked), PAUSE) if re.fullmatch(r"\d+(\.\d+)?", asked) else pause
                waited += pause
            else:
                faults += 1
            if faults == ATTEMPTS or waited > PATIENCE:
                raise Failed(NO_REPLY, fault)
            await asyncio.sleep(pause)

    async def post(self, request: Request, limit_field: str) -> tuple[httpx.Response, Any]:
        settings = self.settings
        body = {"model": settings.model, "temperature": settings.temperature, **request.body()}
        body |= {"seed": settings.seed} if settings.temperature else {}
        body |= {limit_field: settings.max_tokens} if settings.max_tokens else {}
        async with asyncio.timeout(settings.timeout):
            response = await self.http.post(f"{self.server.url}/chat/completions", json=body)
        try:
            return response, response.json()
        except (ValueError, RecursionError):
            return response, response.text

    def passing_fault(self, status: int, code: str, message: str) -> str:
        """What the server said, if another attempt may help. Otherwise this raises."""
        url, key = self.server.url, self.server.key
        if status == 401:  # the server's own words may hold part of the key
            raise UserError(f"{url} refused access (401). An admin must check KEYJURY_LLM_KEY.")
        said = plain(message.replace(key, "[key]") if key else message)
        fault = f"It answered {status}: {said[:300].rstrip('. ') or 'no message'}."
        if status < 400 or status in (402, 404, 405) or code == "insufficient_quota":
            raise UserError(f"The model {self.settings.model} cannot be asked at {url}. {fault}")
        # With 429, "too many tokens" is about the last minute, and only "too large" is about this request.
        if status == 413 or ("too large" in said.lower() if status == 429 else BEYOND_CONTEXT.search(f"{code} {said}")):
            raise Failed(TOO_LONG, fault)
        if code == "content_filter":
            raise Failed(REFUSED, fault)
        if status < 500 and status not in (408, 429):
            raise Rejected(NO_REPLY, fault)
        return fault
