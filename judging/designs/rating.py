"""Rate each phrase, or each source's whole set, on a scale (Jones and Paynter 2002 and 2003)."""

import random

from django.http import QueryDict
from django.utils.translation import gettext, gettext_noop

from judging.designs import scales
from judging.designs.assignment import Unit
from judging.designs.base import Design, Invalid, Reply
from judging.setup.options import Options


class Rating(Design):
    template = "rating.jinja"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        points = scales.points(options.scale, options.scale_order)
        self.low, self.high = min(points), max(points)
        self.labels = {str(value): label for value, label in points.items()}
        self.numbered = all(label.isdecimal() for label in points.values())
        self.marks = scales.marks(list(points.values()))
        self.keys, self.has_ten = scales.keys(self.marks), "10" in self.marks

    def read(self, units: list[Unit], form: QueryDict) -> Reply:
        given = [form.get(f"rating-{unit.token}", "") for unit in units]
        if any(value and value not in self.labels for value in given):
            raise Invalid(gettext("A rating is not on the scale. Please choose again where it is marked."))
        if missing := given.count(""):
            raise Invalid(gettext("Please give every rating. Still missing: %(count)s.") % {"count": missing})
        return Reply([int(value) for value in given])

    def simulate_reply(self, units: list[Unit], rates: list[float], rng: random.Random) -> Reply:
        steps = range(self.high - self.low)
        return Reply([self.low + sum(rng.random() < rate for _ in steps) for rate in rates])


class PhraseRating(Rating):
    question = gettext_noop("How well does each phrase describe the text?")
    instructions = gettext_noop("Rate every phrase on its own.")


class SetRating(Rating):
    question = gettext_noop("How well does each set of phrases describe the text?")
    instructions = gettext_noop("Read the text first, then rate each set as a whole. You can look back at any time.")
