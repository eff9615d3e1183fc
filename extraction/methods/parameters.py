"""A method's settings, given as Python values or as the text of a command line or form."""

from dataclasses import dataclass
from typing import Any

from extraction.errors import UserError

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    default: bool | int | float | str
    meaning: str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    in_signature: bool = True  # False for one that cannot change the phrases

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "yes or no"
        if isinstance(self.default, str):
            return " or ".join(self.choices) or "text"
        return f"a {'whole ' if isinstance(self.default, int) else ''}number from {self.low:.10g} to {self.high:.10g}"

    def read(self, name: str, given: Any) -> Any:
        text = str(given).strip()
        try:
            if isinstance(self.default, bool):
                return _TRUTH[text.lower()]
            if isinstance(self.default, str):
                return self.choices[self.choices.index(text.lower())] if self.choices else text
            if self.low <= (number := type(self.default)(text)) <= self.high:
                return number
        except (KeyError, ValueError):
            pass
        raise UserError(f"The parameter {name} must be {self.allowed}, not {text!r}.")
