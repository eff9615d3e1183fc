from judging.models.judges import Answer, Duty, Exclusion, FormerAnswer, Interruption, Invitation, Judge, Place
from judging.models.model_judges import ModelAnswer, ModelJudge
from judging.models.studies import FormerWording, Item, Source, Study, StudyQuerySet, new_secret

__all__ = [
    "Answer",
    "Duty",
    "Exclusion",
    "FormerAnswer",
    "FormerWording",
    "Interruption",
    "Invitation",
    "Item",
    "Judge",
    "ModelAnswer",
    "ModelJudge",
    "Place",
    "Source",
    "Study",
    "StudyQuerySet",
    "new_secret",
]
