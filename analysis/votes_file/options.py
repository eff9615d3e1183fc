"""What the user can say about a votes file. Commands and forms need this without loading pandas."""

from dataclasses import dataclass
from typing import Literal

from extraction.common.options import option
from judging.designs.catalogue import DESIGNS

GROUP = "What a votes file means"


@dataclass(frozen=True)
class Meaning:
    scale: str = option(
        "", GROUP, "Scale", "The scale of ratings, from worst to best: a range such as 1-5, or labels such as N,I,Y."
    )
    design: Literal["", *DESIGNS] = option("", GROUP, "Design", "The design, if the votes do not show it.")  # type: ignore[valid-type]
    missing: list[str] = option([], GROUP, "Values for a missing vote", "A value that stands for no vote, such as -99.")
    yes: str = option("", GROUP, "Value for yes", "The value that stands for ticked or preferred. The default is 1.")
    absent: Literal["", "empty", "not-shown"] = option(
        "", GROUP, "Absent sources", "If a source has no row in some submissions: was its list empty, or not shown?"
    )
    decimal_comma: bool = option(False, GROUP, "Decimal comma", "A value such as 3,5 is one number.", command_only=True)
    language: str = option(
        "", GROUP, "Language", "The language of the phrases, for stems. The default is en.", command_only=True
    )
