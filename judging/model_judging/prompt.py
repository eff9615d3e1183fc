"""A study's page as a request to a model, and the model's reply as votes.

It follows from the design's description, so a new design needs nothing here.
"""

import json
from dataclasses import asdict
from typing import Any

from django.http import QueryDict
from django.utils import translation
from django.utils.translation import gettext

from extraction.corpora.records import clean
from extraction.llm.messages import ONLY_DATA, Request, Schema, object_of
from extraction.models import Document
from judging.designs.assignment import Unit
from judging.designs.base import Design, Reply
from judging.designs.missing import MAX_INDISPENSABLE
from judging.designs.preference import CHOICES
from judging.designs.questionnaire import Part, Questionnaire
from judging.setup.options import Options

ROLE = "You are a judge in a study of keyphrases. Read the document, and answer as a careful reader would."
INDISPENSABLE = (
    f'In the field "indispensable", list the fields of up to {MAX_INDISPENSABLE} phrases that are indispensable. '
    f'In the field "missing", write up to {MAX_INDISPENSABLE} indispensable phrases that are not offered, if any.'
)


class Prompt:
    def __init__(self, options: Options) -> None:
        with translation.override(options.page_language):
            self.questionnaire = Questionnaire(options)
            self.description = options.design_description
            self.thing = "pair" if self.description.paired else self.description.unit
            self.system = "\n\n".join(self.paragraphs(options))

    def paragraphs(self, options: Options) -> list[str]:
        """The question, instructions and criteria are those on people's pages, in the same language."""
        parts, thing = self.questionnaire.parts, self.thing
        named, design = parts[0].name, parts[0].design
        question = options.question or gettext("Please answer every question" if named else design.question)
        hint = options.instructions or gettext("Judge each criterion on its own." if named else design.instructions)
        found = [ROLE, f"{question}\n{hint}"]
        for part in parts:
            criterion = f"{part.name}: {part.question} {part.definition}".strip() if named else ""
            stars = INDISPENSABLE if part.design.options.indispensable else ""
            found.append("\n".join(filter(None, [criterion, f"For each {thing}, {self.how(part.design)}", stars])))
        for example in options.practice:
            found.append(f"An example with the right answers: {json.dumps(asdict(example), ensure_ascii=False)}")
        fields = f'one field for each {thing}, named as in the data: "{thing}_1" and so on'
        shape = f"one field for each criterion, by its name. Each holds an object with {fields}" if named else fields
        return [*found, ONLY_DATA, f"Reply only with a JSON object that has {shape}."]

    def how(self, design: Design) -> str:
        if self.description.paired:
            return 'answer "left", "right" or "neither".'
        if self.description.ticked:
            return "answer true to tick it, or false. You may tick none."
        if labels := worded(design):
            return f"answer with one of these labels: {json.dumps(list(labels), ensure_ascii=False)}."
        ends = gettext("%(low)s is very poor, %(high)s is very good.") % {"low": design.low, "high": design.high}
        return f"answer with a whole number from {design.low} to {design.high}. {ends}"

    def offers(self, units: list[Unit]) -> dict[str, Any]:
        """What the page shows, by field. A field's name says only where it stands."""
        shown: list[Any] = [unit.phrases if self.description.unit == "set" else unit.phrases[0] for unit in units]
        if self.description.paired:
            shown = [{"left": left, "right": right} for left, right in zip(shown[::2], shown[1::2], strict=True)]
        return {f"{self.thing}_{number}": offer for number, offer in enumerate(shown, 1)}

    def request(self, document: Document, units: list[Unit]) -> Request:
        offers = self.offers(units)
        schemas = {part.name: self.schema(part.design, list(offers)) for part in self.questionnaire.parts}
        data = {"title": document.title, "text": document.text, f"{self.thing}s": offers}
        return Request.of(self.system, data, schemas.get("") or object_of(schemas))

    def schema(self, design: Design, fields: list[str]) -> Schema:
        vote: Schema = {"type": "integer", "minimum": design.low, "maximum": design.high}
        if self.description.ticked:
            vote = {"type": "boolean"}
        elif words := list(CHOICES if self.description.paired else worded(design)):
            vote = {"type": "string", "enum": words}
        properties = dict.fromkeys(fields, vote)
        if design.options.indispensable:
            few = {"type": "array", "maxItems": MAX_INDISPENSABLE}
            properties["indispensable"] = few | {"items": {"type": "string", "enum": fields}}
            properties["missing"] = few | {"items": {"type": "string"}}
        return object_of(properties)

    def read(self, units: list[Unit], reply: dict[str, Any]) -> list[Reply]:
        """One for each criterion, from a reply that fits the schema. Raises Invalid."""
        return [self.votes(part, units, reply[part.name] if part.name else reply) for part in self.questionnaire.parts]

    def votes(self, part: Part, units: list[Unit], reply: dict[str, Any]) -> Reply:
        given = {field: reply[field] for field in self.offers(units)}
        if self.description.paired:
            return Reply([value for choice in given.values() for value in CHOICES[choice]])
        if not part.design.options.indispensable:
            labels = worded(part.design)
            return Reply([labels[vote] if labels else int(vote) for vote in given.values()])
        # The rules for indispensable phrases are those of people's form.
        tokens, form = dict(zip(given, (unit.token for unit in units), strict=True)), QueryDict(mutable=True)
        form.setlist("phrase", [tokens[field] for field, ticked in given.items() if ticked])
        form.setlist("indispensable", [tokens[field] for field in reply["indispensable"]])
        form["missing"] = clean("\n".join(reply["missing"]))
        if not (any(given.values()) or reply["indispensable"]):
            form["none"] = "1"
        return part.design.read(units, form)


def worded(design: Design) -> dict[str, int]:
    """The value of each label, if the design has a scale of words."""
    labels = design.labels if design.description.rated else {}
    return {} if all(map(str.isdecimal, labels.values())) else {label: int(value) for value, label in labels.items()}
