"""Choose the better of two sets, or neither (Barker and Cornacchia 2000)."""

import random

from django.http import QueryDict
from django.utils.translation import gettext, gettext_noop

from judging.designs.assignment import Assignment, Unit
from judging.designs.base import Design, Invalid, Reply, not_offered

CHOICES = {"left": [1, 0], "right": [0, 1], "neither": [0, 0]}


class SetPreference(Design):
    template = "preference.jinja"
    question = gettext_noop("Which set of phrases describes the text better?")
    instructions = gettext_noop("Judge each set as a whole.")

    def worth_asking(self, offers: list[set[str]]) -> bool:
        return any(offer != offers[0] for offer in offers)

    def units(self, assignment: Assignment) -> list[Unit]:
        """Left, then right. An attention check is a second pair: a decoy against one of these, counted for none."""
        units = sorted(assignment.set_unit([position]) for position in assignment.sources)
        for decoy in assignment.decoy_sets():
            fuller = max((unit.phrases for unit in units), key=len)
            units += sorted([decoy, Unit(assignment.token("foil"), fuller, [])])
        return units

    def read(self, units: list[Unit], form: QueryDict) -> Reply:
        given = [form.get(f"choice-{left.token}", "") for left in units[::2]]
        if not all(given):
            raise Invalid(gettext("Please choose the first set, the second set or neither."))
        if not CHOICES.keys() >= set(given):
            raise not_offered()
        return Reply([value for choice in given for value in CHOICES[choice]])

    def simulate_reply(self, units: list[Unit], rates: list[float], rng: random.Random) -> Reply:
        values = []
        for left, right in zip(rates[::2], rates[1::2], strict=True):
            weights = [left, right, (1 - left) * (1 - right) / 4]
            values += rng.choices(list(CHOICES.values()), weights)[0]
        return Reply(values)
