"""Tick the suitable phrases (Hussey et al. 2012), and perhaps star indispensable ones (Matsuo and Ishizuka 2004)."""

import random

from django.http import QueryDict
from django.utils.translation import gettext, gettext_noop

from judging.designs.assignment import Unit
from judging.designs.base import Design, Invalid, Reply, not_offered
from judging.designs.missing import MAX_INDISPENSABLE, distinct, typed


class Checklist(Design):
    template = "checklist.jinja"
    question = gettext_noop("Which of these phrases suit the text?")
    instructions = gettext_noop("Tick every phrase that describes what it is about.")

    def read(self, units: list[Unit], form: QueryDict) -> Reply:
        marked = set(form.getlist("indispensable")) if self.options.indispensable else set()
        ticked = set(form.getlist("phrase")) | marked  # what is indispensable is suitable
        if not ticked <= {unit.token for unit in units}:
            raise not_offered()
        if ticked and "none" in form:
            raise Invalid(gettext("You ticked phrases and also “None of these is suitable”. Please keep only one."))
        if not ticked and "none" not in form:
            raise Invalid(gettext("Please tick at least one phrase, or “None of these is suitable”."))
        if len(marked) > MAX_INDISPENSABLE:
            raise Invalid(gettext("Please mark at most five phrases as indispensable."))
        reply = Reply([int(unit.token in ticked) for unit in units])
        if self.options.indispensable:
            chosen = [unit.phrases[0] for unit in units if unit.token in marked and not unit.decoy]
            reply.indispensable = distinct(typed(form, self.options) + chosen)
        return reply

    def simulate_reply(self, units: list[Unit], rates: list[float], rng: random.Random) -> Reply:
        reply = Reply([int(rng.random() < rate) for rate in rates])
        if self.options.indispensable:
            ticked = [unit for unit, value in zip(units, reply.values, strict=True) if value and not unit.decoy]
            chosen = rng.sample(ticked, min(len(ticked), rng.randint(1, MAX_INDISPENSABLE)))
            reply.indispensable = [unit.phrases[0] for unit in chosen]
        return reply
