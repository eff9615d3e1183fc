"""The limits of the pages and the API. A trial sends input of a given size, and gives the last status and text."""

import json
import random
import time
from contextlib import closing
from http.client import HTTPException

from benchmarks.limits_commands import MB, PROSE, fresh, imported, prose, study
from tests.support.blows import Service
from tests.support.http_judges import CHECKBOX, HIDDEN, Browser, answer_to
from tests.support.installation import PASSWORD
from tests.support.visitors import new_token, send, sign_in, visitor

rng = random.Random(0)


class Trials:
    def __init__(self, service):
        self.installation, self.port, self.url = service.installation, service.port, f"{service.server.url}/"
        self.session, (self.worker,) = visitor(), service.workers("background")
        sign_in(self.session, f"{self.url}studies/")
        self.token = new_token(self.session, self.url)

    def study(self, *options):
        self.installation.run(*(command := study(*options)))
        return command[1]

    def api(self, method, path, **options):
        return outcome(self.session.request(method, f"{self.url}api/{path}", headers=self.token, **options))

    def judging(self, slug, pad_to=0, **fields):
        """A valid answer with these fields, and with empty ones until there are `pad_to`."""
        browser, path = Browser(self.port), f"/s/{slug}/"
        with closing(browser.connection):
            answer = [*answer_to(browser.request(path)[1], rng), *fields.items()]
            return browser.request(path, answer + [(f"x{n}", "") for n in range(pad_to - len(answer))])

    def requests(self, size):
        time.sleep(60 - time.time() % 60)  # they are counted by the clock's minute
        browser = Browser(self.port)
        for _ in range(size):
            last = browser.request("/s/free/stop/")
        if last[0] == 429:
            time.sleep(60 - time.time() % 60)  # so that the next trial is let in
        return last

    def newcomers(self, size):
        slug = self.study()
        return [self.judging(slug) for _ in range(size)][-1]

    def passwords(self, size):
        self.installation.add_researcher(name := fresh())
        session = visitor()
        for password in ["wrong"] * size + [PASSWORD]:
            page = send(session, session.get(f"{self.url}sign-in/"), username=name, password=password)
        return outcome(page)

    def upload(self, size):
        """A request past the limit is refused by its stated length, before any of it is sent."""
        if size > 250:
            return Browser(self.port).request("/upload/", "", **{"Content-Length": str(size * MB)})
        return self.files([("a.jsonl", f"{json.dumps({'text': prose(10_000 - 13)})}\n" * (size * 100 - 1))])

    def files(self, files):
        self.session.get(f"{self.url}upload/")
        data, parts = {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}, [("file", file) for file in files]
        page = self.session.post(f"{self.url}upload/", data, files=parts)
        assert page.history or not page.ok, page.text  # a file that is taken leads on to its preview
        return outcome(page)

    def json_body(self, size):
        return self.api(
            "POST", "corpora", data=json.dumps({"name": fresh(), "documents": [{"text": PROSE}]}).ljust(size)
        )

    def jobs(self, size):
        """With the background worker paused, so that none finishes."""
        self.worker.suspend()
        replies = [self.api("POST", "corpora/news/extract", json={"methods": ["random"]}) for _ in range(size)]
        for status, text in replies:
            if status < 300:
                self.api("POST", f"jobs/{json.loads(text)['id']}/cancel")
        self.worker.resume()
        return replies[-1]

    def invitations(self, size):
        page = self.session.get(f"{self.url}studies/{self.study('--recruiter', 'invitation')}/experts/")
        return outcome(send(self.session, page, names="\n".join(f"Judge {number}" for number in range(size))))

    def scores(self, size):
        document = json.dumps({"text": PROSE, "keyphrases": ["grain ships"]})
        self.installation.run(*(command := imported(self.installation.home / "a.jsonl", [document] * size)))
        self.installation.run("extract", command[-1], "--methods", "random")
        return self.api("GET", f"corpora/{command[-1]}/scores")

    def compared(self, size):
        first, *others = (self.study() for _ in range(size))
        return outcome(self.session.get(f"{self.url}studies/{first}/compare/", params={"with": others}))

    def marked(self, size):
        browser, path = Browser(self.port), f"/s/{self.study('--indispensable')}/"
        page = browser.request(path)[1]
        stars = [(name, box) for _, box in CHECKBOX.findall(page)[:size] for name in ("phrase", "indispensable")]
        return browser.request(path, HIDDEN.findall(page) + stars)

    def typed(self, *phrases):
        return self.judging(self.study("--indispensable"), missing="\n".join(phrases))

    def about(self, size):
        return self.judging(self.study("--ask", "Your field"), **{"about-0": "x" * size})

    def all(self):
        """Each limit, the words of its refusal, and its trial."""
        return [
            ("Judging requests a minute", 15_000, "Too many requests", self.requests),
            ("New judges an hour", 1000, "Too many requests", self.newcomers),
            ("Wrong passwords in a row", 4, "15 minutes", self.passwords),
            ("Indispensable phrases marked", 5, "mark at most five", self.marked),
            ("Indispensable phrases typed", 5, "type at most five", lambda n: self.typed(*"abcdef"[:n])),
            ("A typed phrase", 100, "up to 100 characters", lambda n: self.typed("x" * n)),
            ("A typed answer about oneself", 200, "check your answer", self.about),
            ("Fields in a form", 1000, "too large", lambda n: self.judging("free", pad_to=n)),
            (
                "An address, bytes",
                4094,
                "too large",
                lambda n: Browser(self.port).request("/healthz?".ljust(n - 13, "x")),
            ),
            ("Unfinished jobs", 20, "20 unfinished jobs", self.jobs),
            ("An upload, MB", 250, "Compress it", self.upload),
            ("Files in an upload", 500, "too large", lambda n: self.files([(f"{i}.txt", PROSE) for i in range(n)])),
            ("JSON for the API, bytes", 2_621_440, "up to 2.5 MB", self.json_body),
            ("Items in a list of the API", 1000, "limit: ", lambda n: self.api("GET", f"studies?limit={n}")),
            ("Invitations at a time", 1000, "up to 1,000 judges", self.invitations),
            ("Documents scored for a page", 50_000, "Up to 50,000", self.scores),
            ("Studies compared", 6, "at most 5 other", self.compared),
        ]


def outcome(response):
    return response.status_code, response.text


def try_all(installation, only, quick):
    rows = []
    with Service(installation, rate_limit="") as service:
        trials = Trials(service)
        for name, limit, words, trial in trials.all():
            if only in name and not (quick and trial == trials.requests):
                trials.session.close()  # the server hangs up after a body that it left unread
                try:
                    (taken, text), (refused, reason) = trial(limit), trial(limit + 1)
                except (OSError, HTTPException) as error:
                    taken = refused = 599
                    text = reason = f"{service.server.log.read_text()} {error!r}"
                good, clear = taken < 400 and words not in text, refused < 500 and words in reason
                within = f"status {taken}" if good else f"FAILED: {taken} {text[-300:]!r}"
                rows.append(
                    [name, f"{limit:,}", within, f"status {refused}" if clear else f"FAILED: {reason[-300:]!r}"]
                )
    return rows
