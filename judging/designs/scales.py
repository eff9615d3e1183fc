"""Rating scales: each point's value and label, in the order shown."""

import re
from dataclasses import replace

from django.utils.translation import gettext

from extraction.common.options import mistake
from extraction.errors import UserError
from judging.setup.options import Options

MAX_POINTS = 21  # on a judge's page; imported votes may have a longer scale
# How much praise a label holds, by the first pattern that it has. This never sets the order; it only makes us ask.
SENTIMENT = {
    r"not?|non|never|bad|poor|worst|worse|weak|low|terrible|awful|wrong|useless|disagree|irrelevant|incorrect"
    r"|un(suitable|acceptable|related|important|helpful)|nein|nicht|schlecht|mangelhaft|ungenügend|unpassend"
    r"|mal[aoe]?|mauvaise?|mau|ruim|não|p[eé]ss?imo|ei|huono|heikko": -1,
    r"excellent|outstanding|exceptional|superb|perfect|best|ausgezeichnet|hervorragend|excelente|erinomainen": 3,
    r"very|highly|strongly|great|better|sehr|muy|muito|très|erittäin": 2,
    r"good|yes|agree|relevant|suitable|correct|useful|high|gut|ja|passend"
    r"|bien|buen[ao]|sí|bon(ne)?|oui|bem|bo[am]|sim|hyvä|kyllä": 1,
}


def labels_of(scale: str) -> list[str]:
    return [label.strip() for label in re.split(r"[,|/]", scale) if label.strip()]


def needs_order(scale: str) -> bool:
    """Numbers are their own values, and good-so-so-bad has its own. Only other labels are scored by their order."""
    labels = labels_of(scale)
    return len(labels) > 1 and not all(re.fullmatch(r"\d{1,3}", label) for label in labels)


def sentiment(label: str) -> int:
    return next((level for words, level in SENTIMENT.items() if re.search(rf"\b({words})\b", label, re.IGNORECASE)), 0)


def with_order(options: Options) -> Options:
    """A new study's options, with the order of its labels stated: worst first, unless that looks like a mistake."""
    labelled = [each.scale for each in options.by_criterion if needs_order(each.scale)]
    if not labelled:
        if options.scale_order:
            raise mistake(
                Options, "{scale_order} can be used only with a scale of labels, such as Poor,Fair,Good. Leave it out."
            )
        return options
    ends = [(labels[0], labels[-1]) for labels in map(labels_of, labelled)]
    rising = [(first, last) for first, last in ends if sentiment(first) < sentiment(last)]
    falling = [(first, last) for first, last in ends if sentiment(first) > sentiment(last)]
    if rising and falling:
        raise UserError(
            "One scale runs from {!r} to {!r}, and another from {!r} to {!r}. ".format(*rising[0], *falling[0])
            + "Write the labels of all the criteria in the same order, such as from worst to best."
        )
    for first, last in ends:
        if not options.scale_order and (sentiment(first) > sentiment(last) or sentiment(first) == sentiment(last) != 0):
            raise mistake(
                Options,
                "Labels run from worst to best, but {!r} may be better than {!r}. "
                "Set {scale_order} to best-first if it is, or to worst-first if it is not.",
                first,
                last,
            )
    return replace(options, scale_order=options.scale_order or "worst-first")


def points(scale: str, order: str = "", most: int = 1000) -> dict[int, str]:
    labels = labels_of(scale)
    if scale.lower() == "good-so-so-bad":  # scored 2, 1 and 0, as Barker and Cornacchia did
        return {2: gettext("Good"), 1: gettext("So-so"), 0: gettext("Bad")}
    if ends := re.fullmatch(r"(\d{1,3})\s*[-–]\s*(\d{1,3})", scale):
        found = {value: str(value) for value in range(int(ends[1]), int(ends[2]) + 1)}
    elif all(re.fullmatch(r"\d{1,3}", label) for label in labels):
        found = {int(label): label for label in labels}
    elif order == "best-first":
        found = dict(zip(reversed(range(len(labels))), labels, strict=True))
    else:
        found = dict(enumerate(labels))
    if not 2 <= len(found) <= most or max(found) - min(found) >= len(found):
        raise UserError(
            f"The scale {scale!r} must have 2 to {MAX_POINTS} consecutive points: a range such as 1-5, good-so-so-bad, "
            "or labels from worst to best, such as Poor,Fair,Good."
        )
    return found


def marks(labels: list[str]) -> list[str]:
    """What stands for each label in the grid: a number itself, a word's initial if all differ, or else its place."""
    if all(map(str.isdecimal, labels)):
        return labels
    initials = [label[0].upper() for label in labels]
    # A letter without case, as in Chinese, can take several keys to type.
    if len(set(initials)) == len(labels) and all(len(c) == 1 and (c.isupper() or c.isdecimal()) for c in initials):
        return initials
    return [str(place) for place in range(1, len(labels) + 1)]


def keys(marks: list[str]) -> list[str]:
    """For each mark, the keys that choose it: X for 10, and for a letter also its place. None if any mark lacks one."""
    if any(len(mark) > 1 and mark != "10" for mark in marks):
        return []
    if all(map(str.isalpha, marks)) and len(marks) < 10:
        return [f"{mark.lower()}{place}" for place, mark in enumerate(marks, 1)]
    return ["x" if mark == "10" else mark.lower() for mark in marks]
