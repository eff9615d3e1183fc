"""A study with fields, and its invited experts."""

from judging.dispatch import fields
from judging.dispatch.recruiting import invite
from tests.support.factories import make_corpus, make_study
from tests.support.judges import Visitor


def field_study(values=("Physics",) * 6 + ("Law",) * 4, owner=None, **options):
    """Document d1 has the first value, d2 the second, and so on."""
    corpus = make_corpus(len(values), owner=owner)
    for document, value in zip(corpus.documents.order_by("pk"), values, strict=True):
        document.extra = {"field": value}
        document.save()
    return make_study(corpus=corpus, owner=owner, **{"recruiter": "invitation", "assign_by": "field"} | options)


def lists_of(study):
    """The ids of the documents that each expert has still to do."""
    keys = dict(study.items.values_list("pk", "document__key"))
    return {each.invitation.name: {keys[item] for item in each.to_do} for each in fields.experts_of(study)}


def amounts(study):
    return {name: len(documents) for name, documents in lists_of(study).items()}


class Expert(Visitor):
    """Each is a new device, on which the expert follows their link."""

    def __init__(self, study, name, *covers):
        (invitation,) = invite(study, [name], covers)
        super().__init__(study, f"?invitation={invitation.token}")
        self.study, self.answers_url = study, f"{study.judges_path}answers/"

    def answers(self):
        return self.open(self.answers_url)

    def reopen(self, document):
        return self.open(self.answers().all(f"//a[bdi[1] = '{document}']/@href")[0])
