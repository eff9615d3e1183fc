"""Servers that refuse, hang or return rubbish, and where the texts and the key may go."""

import json
import threading
import time

import pytest
from django.core.management import CommandError

from extraction.errors import UserError
from extraction.llm.failures import Failed
from extraction.llm.messages import Request, enum_values, reply_in
from extraction.methods import extract
from extraction.models import Run
from judging.model_judging.from_server import ModelRun
from judging.models import ModelJudge
from tests.support.factories import make_corpus, make_study
from tests.support.model_server import completion, data_in, error, model_server, reply_to

JUDGE = ["model_judge", "trial", "--model", "m"]
EXTRACT = ["extract", "trial-corpus", "--methods", "llm", "--set", "model=m"]


def story(body):
    return int(data_in(body)["title"].split()[1])


@pytest.mark.parametrize("address", [None, " ", "127.0.0.1:8080", "http://ada:secret@127.0.0.1/v1", "http://[::1"])
def test_without_a_plain_address_no_client_is_made(server, keyjury, monkeypatch, address):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-other")
    monkeypatch.delenv("KEYJURY_LLM_URL") if address is None else monkeypatch.setenv("KEYJURY_LLM_URL", address)
    monkeypatch.setattr("httpx.AsyncClient", lambda **_: pytest.fail("a client was made"))
    make_study(size=1)
    for command in (JUDGE, EXTRACT):
        with pytest.raises(CommandError, match="KEYJURY_LLM_URL") as refusal:
            keyjury(*command)
        assert "secret" not in str(refusal.value)
    with pytest.raises(UserError, match="KEYJURY_LLM_URL"):
        extract(["A text."], "llm", model="m")
    assert server.received == [] and not ModelJudge.objects.exists()


@pytest.mark.parametrize("key", ["sk-very-secret", ""])
def test_only_our_own_address_and_key_are_used(server, keyjury, monkeypatch, key):
    make_study(size=1)
    with model_server() as other:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Team: ambient")
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("KEYJURY_LLM_KEY", key)
        assert "1 request" in keyjury(*JUDGE, "--dry-run").err and not server.received
        server.behave = lambda body: error(307, Location=f"{other.url}/chat/completions")
        with pytest.raises(CommandError, match="307"):
            keyjury(*JUDGE)
        assert other.received == []
    ((path, headers),) = server.heads
    assert path == "/v1/chat/completions" and "ambient" not in str(headers)
    assert headers.get("Authorization") == (f"Bearer {key}" if key else None)


@pytest.mark.parametrize(
    "status, code, cause",
    [
        (401, None, "KEYJURY_LLM_KEY"),
        (403, None, "403: No"),
        (404, None, "404: No"),
        (400, None, r"a problem with \S+ It answered 400: No"),
        (429, "insufficient_quota", "429"),
    ],
)
def test_a_server_that_takes_nothing_stops_the_run_and_stores_nothing(server, keyjury, caplog, status, code, cause):
    server.behave = lambda body: error(status, "No, sk-very-secret", code)
    make_study(size=30)
    with caplog.at_level("DEBUG"), pytest.raises(CommandError, match=cause) as refusal:
        keyjury(*JUDGE, "--concurrency", 2)
    assert "sk-very-secret" not in str(refusal.value) + caplog.text
    assert len(server.received) < 25 and not ModelJudge.objects.exists()


@pytest.mark.slow
def test_a_failure_is_counted_and_never_becomes_a_vote(server, keyjury):
    bad = {
        1: lambda body: completion(None, refusal="I cannot help with that."),
        2: lambda body: completion(reply_to(body), finish="content_filter"),
        3: lambda body: completion(reply_to(body), finish="length"),
        4: lambda body: completion("The second phrase is lovely."),
        5: lambda body: completion(reply_to(body) | {"phrase_1": True}),
        6: lambda body: completion(reply_to(body) | {"phrase_1": 11}),
        7: lambda body: completion(reply_to(body) | {"phrase_99": 1}),
        8: lambda body: completion({"phrase_1": 1}),
        9: lambda body: completion(json.dumps(reply_to(body))[:-1] + ', "phrase_1": 5}'),
        10: lambda body: error(400, "the request exceeds the available context size, try increasing it"),
        11: lambda body: (200, b"<html>\xff rubbish"),
        12: lambda body: error(500, "Out of memory"),
        13: server.hang,
    }
    server.behave = lambda body: bad.get(story(body), server.answer)(body)
    study = make_study(size=14, design="phrase-rating")
    said = keyjury(*JUDGE, "--timeout", 2).err
    assert "voted on 1 page," in said and "13 pages gave no votes: 2 refused by the model" in said
    judge = study.model_judges.get()
    assert judge.failures() == {"refused": 2, "cut off": 1, "invalid": 6, "too long": 1, "no reply": 3}
    assert not any(judge.answers.exclude(failure="").values_list("values", flat=True))
    for flags, asked in [([], [11, 12, 13]), (["--retry"], list(range(1, 11))), (["--retry"], [])]:
        server.behave, server.received = server.answer, []
        keyjury(*JUDGE, *flags)
        assert sorted(map(story, server.received)) == asked
    assert judge.failures() == {}


@pytest.mark.parametrize(
    "refusal, kind",
    [
        (error(403, "Your input was flagged"), "no reply"),
        (error(429, "Request too large for m", "rate_limit_exceeded"), "too long"),
        (error(429, "Slow down"), "no reply"),
        ((200, {"error": {"message": "The provider is down", "code": 502}}), "no reply"),
        ((200, {"choices": [{"error": {"message": "Not for this text"}, "message": {"content": ""}}]}), "no reply"),
    ],
)
def test_a_document_that_the_server_will_not_take_fails_alone(server, keyjury, monkeypatch, refusal, kind):
    monkeypatch.setattr("extraction.llm.client.PATIENCE", 0.05)
    server.behave = lambda body: refusal if story(body) == 2 else server.answer(body)
    study = make_study(size=4)
    said = keyjury(*JUDGE).err
    assert "voted on 3 pages" in said and refusal[1].get("choices", [refusal[1]])[0]["error"]["message"] in said
    assert study.model_judges.get().failures() == {kind: 1}


def test_many_flagged_documents_in_a_row_do_not_stop_a_run(server, keyjury):
    server.behave = lambda body: error(403, "Flagged") if 1 < len(server.received) < 30 else server.answer(body)
    make_study(size=30)
    assert "voted on 2 pages" in keyjury(*JUDGE, "--concurrency", 1).err


def counting(server, beyond):
    """A server with a context of 4,096 tokens, each of two characters."""

    def behave(body):
        tokens = sum(len(message["content"]) for message in body["messages"]) // 2
        return beyond(body) if tokens > 4096 else completion(reply_to(body), usage={"prompt_tokens": tokens})

    server.behave = behave


@pytest.mark.parametrize("word", ["经济增长", "talouskasvuennuste ", "oil "])
@pytest.mark.parametrize("cut", [2050, 4096, 3000, None])
def test_only_a_text_that_the_server_shortened_fails(server, word, cut):
    if cut:
        counting(server, lambda body: completion(reply_to(body), usage={"prompt_tokens": cut}))
    else:
        counting(server, lambda body: error(400, "This exceeds the context length"))
    short, fitting, long = (("Title", word * (size // len(word))) for size in (1500, 7000, 8400))
    assert len(extract([short, fitting], "llm", model="m")) == 2
    with pytest.raises(UserError, match=": 1 too long"):
        extract([short, fitting, long], "llm", model="m", concurrency=1)


def test_a_server_that_reads_everything_gets_one_further_request(server):
    counting(server, None)
    extract([("Title", f"{number} " * 600) for number in range(9)], "llm", model="m")
    assert len(server.received) == 10


def test_a_reasoning_model_gets_its_own_name_for_the_limit(server, keyjury):
    refusal = error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens'.")
    server.behave = lambda body: refusal if "max_tokens" in body else server.answer(body)
    make_study(size=3)
    assert "voted on 3 pages" in keyjury(*JUDGE, "--max-tokens", 900, "--concurrency", 1).err
    assert [body.get("max_completion_tokens") for body in server.received] == [None, 900, 900, 900]


@pytest.mark.parametrize(
    "content",
    [
        '<think>Not {"a": "x"}.</think>\n{"a": "</think>"}',
        'Hm.</think>```json\n{"a": "</think>"}\n```',
        '{"a": "</think>"}',
        [
            {"type": "thinking", "thinking": []},
            {"type": "text", "text": '{"a": '},
            {"type": "text", "text": '"</think>"}'},
        ],
    ],
)
def test_a_reply_is_read_after_thoughts_and_from_parts(content):
    request = Request("", "", {"type": "object", "properties": {"a": {"type": "string"}}})
    assert reply_in({"choices": [{"message": {"content": content}}]}, request) == {"a": "</think>"}


@pytest.mark.parametrize("fields, sent", [(200, 1000), (201, 0)])
def test_a_schema_has_at_most_a_thousand_enum_values(fields, sent):
    vote = {"type": "string", "enum": list("abcde")}
    request = Request("", "", {"type": "object", "properties": dict.fromkeys(map(str, range(fields)), vote)})
    assert enum_values(request.body()["response_format"]["json_schema"]["schema"]) == sent
    with pytest.raises(Failed):
        reply_in(completion(dict.fromkeys(request.schema["properties"], "z"))[1], request)


@pytest.mark.parametrize("command", [JUDGE, EXTRACT])
def test_a_run_that_failed_asks_again_when_it_is_repeated(server, keyjury, command):
    make_study(size=2)
    server.behave = lambda body: completion("No.")
    with pytest.raises(CommandError, match="2 with an invalid reply"):
        keyjury(*command)
    server.behave = server.answer
    keyjury(*command)
    assert len(server.received) == 4


def test_a_text_beyond_a_stated_context_is_not_sent(server, keyjury):
    make_study(size=2)
    with pytest.raises(CommandError, match="no votes on 2 pages: 2 too long"):
        keyjury(*JUDGE, "--context", 100)
    assert server.received == []


def test_it_waits_as_long_as_a_429_asks(server, keyjury):
    times = []

    def behave(body):
        times.append(time.monotonic())
        return (
            error(429, **{"Retry-After": "0.3"} if len(times) == 1 else {}) if len(times) < 6 else server.answer(body)
        )

    server.behave, study = behave, make_study(size=1)
    keyjury(*JUDGE)
    assert times[1] - times[0] >= 0.3 and study.model_answers.get().failure == ""


def test_sixteen_requests_are_under_way_at_once(server, keyjury):
    together = threading.Barrier(16, timeout=20)
    server.behave = lambda body: (together.wait(), server.answer(body))[1]
    make_study(size=32)
    assert "voted on 32 pages" in keyjury(*JUDGE).err


@pytest.mark.slow
def test_a_cancelled_run_keeps_its_votes_and_the_next_carries_on(server, keyjury):
    def progress(done, total):
        if done == 3 and len(server.received) == 4:
            raise KeyboardInterrupt

    server.behave = lambda body: (server.hang if len(server.received) > 3 else server.answer)(body)
    study = make_study()
    with pytest.raises(KeyboardInterrupt):
        ModelRun(study, {"model": "m", "concurrency": 1}).run(progress)
    answered, server.behave = server.received[:3], server.answer
    assert "3 requests" in keyjury(*JUDGE).err
    assert study.model_answers.count() == 6 and not any(body in answered for body in server.received[3:])


def test_the_method_llm_resumes_and_signs_its_prompt(server, keyjury):
    make_corpus(3, name="trial-corpus")
    server.behave = lambda body: error(500) if story(body) == 2 else server.answer(body)
    said = keyjury(*EXTRACT).err
    assert f"sent to {server.url}" in said and "llm for 2 documents" in said and "no list for 1 document" in said
    server.behave, server.received = server.answer, []
    keyjury(*EXTRACT, "--set", "concurrency=2")
    assert list(map(story, server.received)) == [2]
    listed = keyjury("keyphrases", "trial-corpus", "--source", "llm").out.splitlines()
    assert [json.loads(line)["keyphrases"] for line in listed] == [[f"Story {n}", "second phrase"] for n in (1, 2, 3)]
    keyjury(*EXTRACT, "--set", "prompt=Name the\ntopics.")
    assert len(server.received) == 4 and server.received[-1]["messages"][0]["content"].startswith("Name the\ntopics.")
    first, second, third = Run.objects.filter(name="llm").order_by("id")
    assert first.signature == second.signature and 'prompt="Name the\\ntopics."' in third.signature
    assert third.language_model == "m"


def test_the_library_asks_the_server_and_hides_no_failure(server):
    assert extract([("Oil", "Oil rose.")], "llm", top=1, model="m") == [["Oil"]]
    server.behave = lambda body: completion("No.")
    with pytest.raises(UserError, match="1 with an invalid reply"):
        extract(["Oil rose."], "llm", model="m")
