"""What a study will take: judges, submissions, hours and money."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.criteria import CriterionVotes
from analysis.report.structure import Report, Table
from analysis.stats.plan import MOST_SUBMISSIONS, Plan, Size, Spread
from analysis.stats.verdict.pages import Pages
from analysis.stats.verdict.rules import Rules
from analysis.stats.votes import Votes
from analysis.stored_votes import criteria_of
from extraction.common.wording import count
from extraction.errors import UserError
from judging.criteria import position
from judging.designs import design_of
from judging.designs.catalogue import Description
from judging.exclusions import counted
from judging.models import Study
from judging.setup.options import Options
from judging.setup.validation import MAX_NUMBER, MAX_SOURCES, require

SMALLEST_PILOT = 20
SECONDS = 60.0
TOP, SOURCES, PER_JUDGE = 5, 3, 20


@dataclass(frozen=True)
class PlanInputs:
    """What a researcher wants to find, and with what. None takes the study's value, the pilot's, or a usual one."""

    difference: float
    design: str | None = None
    scale: str | None = None
    top: int | None = None
    sources: int | None = None
    sources_per_page: int | None = None
    documents: int | None = None
    per_judge: int | None = None
    per_document: int | None = None
    panel: int | None = None
    fixed: bool | None = None
    power: float = 0.8
    seconds: float | None = None
    pay: float | None = None
    criterion: str = ""

    def filled(self, **known: Any) -> "PlanInputs":
        return replace(self, **{name: value for name, value in known.items() if getattr(self, name) is None})


def plan_study(inputs: PlanInputs, study: Study | None = None, pilot: Study | Sequence[CriterionVotes] = ()) -> Report:
    """One answer, for the study as it is set up and for the criterion that needs most."""
    if study:
        inputs = _like_study(inputs, study)
    if isinstance(pilot, Study):
        pilot.refuse_if_top_up("be a pilot")
        inputs, pilot = _like_pilot(inputs, pilot), criteria_of(pilot)
    _check(inputs)
    design, plans = _from_pilot(inputs, pilot, study) if pilot else _assumed(inputs, study)
    widest = max(plan.span for plan in plans.values())
    hint = " in rating points" if design.rated else " as a fraction: 0.08 is 8 percentage points"
    require(0 < inputs.difference <= widest, f"The difference must be above 0 and at most {widest:g}. Give it{hint}.")
    # A scale that is narrower than the difference cannot show it.
    plans = {name: plan for name, plan in plans.items() if plan.span >= inputs.difference}
    criterion = max(plans, key=lambda name: _need(plans[name]))
    needs_differ = len({_need(each) for each in plans.values()}) > 1
    plan, seconds = plans[criterion], inputs.seconds or SECONDS
    hours = plan.size.submissions * seconds / 3600 if plan.size else math.nan
    cost = math.nan if inputs.pay is None else hours * inputs.pay
    sizes = ["judges", "submissions", "documents"]
    row = {"criterion": criterion or None, "analysis": "fixed size" if plan.final else "live"}
    frame = pd.DataFrame([row | (asdict(plan.size) if plan.size else {})], columns=[*row, *sizes])
    frame = frame.astype(dict.fromkeys(sizes, "Int64")).assign(hours=hours, cost=cost)
    table = Table(
        "plan",
        "Plan",
        "",
        frame,
        headline=_answer(design, plan, cost),
        prose=_advice(design, list(plans.values()), may_fix=not (study and study.options.retire)),
        view=frame.drop(columns="criterion").dropna(axis=1) if plan.size else frame[:0],
        note=" ".join(_terms(plan, criterion if needs_differ else "", seconds, study, pilot)),
        digits=2,
    )
    settings = asdict(plan) | {"spread": ",".join(f"{np.median(x):.4g}" for x in asdict(plan.spread).values())}
    signature = "|".join(["plan", design.name, *(f"{name}:{value}" for name, value in settings.items())])
    return Report("Study plan", signature, [table], simulated=any(each.votes.setup.simulated for each in pilot))


def _like_study(inputs: PlanInputs, study: Study) -> PlanInputs:
    require(not (inputs.design or inputs.scale), "The study sets the design and the scale. Leave those out.")
    options = study.options
    return inputs.filled(
        top=int(options.top) if options.top.isdecimal() else None,
        sources=study.sources.count(),
        sources_per_page=options.sources_per_page,
        documents=study.size,
        per_judge=options.per_judge or None,
        per_document=options.per_document,
        panel=options.panel,
        fixed=bool(options.fixed_size),
    )


def _like_pilot(inputs: PlanInputs, pilot: Study) -> PlanInputs:
    """What a pilot study knows and its votes do not."""
    times = counted(pilot).values_list("seconds", flat=True)
    # The median, as a page left open over lunch is no work to pay for.
    seconds = statistics.median(times) if times else 0
    return inputs.filled(seconds=seconds or None, sources_per_page=pilot.options.sources_per_page)


def _check(inputs: PlanInputs) -> None:
    for name in ("top", "documents", "per_judge", "per_document", "panel", "sources_per_page"):
        number = getattr(inputs, name) or 0
        require(0 <= number <= MAX_NUMBER, f"{name.replace('_', '-')} must be from 1 to {MAX_NUMBER:,}.")
    require(inputs.seconds is None or 0 < inputs.seconds <= MAX_NUMBER, f"seconds must be from 1 to {MAX_NUMBER:,}.")
    require(0 <= (inputs.pay or 0) <= MAX_NUMBER, f"The hourly pay must be a number of 0 or more, not {inputs.pay}.")
    require(0.5 <= inputs.power <= 0.999, f"The power must be from 0.5 to 0.999, not {inputs.power:g}.")
    require(inputs.sources_per_page != 1, "sources-per-page must be 2 or more, so that sources can be compared.")


def _assumed(inputs: PlanInputs, study: Study | None) -> tuple[Description, dict[str, Plan]]:
    """The design, and a plan for each criterion."""
    options = Options(design=inputs.design or Options.design, scale=inputs.scale or Options.scale)
    options = study.options if study else options
    design, names, plans = options.design_description, [each.name for each in options.criteria] or [""], {}
    require(design.rated or not inputs.scale, "Only rating designs take a scale.")
    for at in _wanted(names, inputs.criterion, "The study"):
        page = design_of(options.by_criterion[at])
        plans[names[at]] = _plan(inputs, design, page.high - page.low)
    return design, plans


def _from_pilot(
    inputs: PlanInputs, pilot: Sequence[CriterionVotes], study: Study | None
) -> tuple[Description, dict[str, Plan]]:
    require(not (inputs.design or inputs.scale), "The pilot sets the design and the scale. Leave those out.")
    design, plans = pilot[0].votes.design, {}
    require(not study or study.options.design == design.name, f"The pilot's design is {design.name}, unlike {study}'s.")
    for at in _wanted([each.name for each in pilot], inputs.criterion, "The pilot"):
        name, votes = pilot[at].name, pilot[at].votes
        rules = Rules.of(votes.setup)
        plan = _plan(inputs.filled(sources=len(votes.sources), panel=rules.panel), design, rules.high - rules.low)
        plans[name] = replace(plan, spread=_measure(votes, name, plan.spread))
    return design, plans


def _wanted(names: list[str], criterion: str, whose: str) -> Sequence[int]:
    return [position(names, criterion, whose)] if criterion else range(len(names))


def _plan(inputs: PlanInputs, design: Description, span: float) -> Plan:
    sources, documents = inputs.sources or SOURCES, inputs.documents or 0
    require(2 <= sources <= MAX_SOURCES, f"A plan is for 2 to {MAX_SOURCES} sources.")
    require(
        not design.paired or inputs.sources_per_page in (None, 0, 2),
        "A preference shows two sources per page. Leave sources-per-page out.",
    )
    if inputs.panel and inputs.per_judge:  # its members all judge the same documents
        documents = min(inputs.per_judge, documents or inputs.per_judge)
    return Plan(
        inputs.difference,
        Spread.assumed(design, span, inputs.top or TOP),
        span,
        sources,
        sources_per_page=2 if design.paired else inputs.sources_per_page or 0,
        per_judge=inputs.per_judge or PER_JUDGE,
        documents=documents,
        panel=inputs.panel or 0,
        power=inputs.power,
        final=bool(inputs.fixed),
        per_document=inputs.per_document or 0,
    )


def _measure(pilot: Votes, criterion: str, fallback: Spread) -> Spread:
    require(
        len(pilot) >= SMALLEST_PILOT,
        f"A pilot needs {SMALLEST_PILOT} submissions, and this has {len(pilot)}. Collect more, or plan without it.",
    )
    if spread := Spread.measured(Pages.of(pilot), Rules.of(pilot.setup), fallback):
        return spread
    on = f" on “{criterion}”" if criterion else ""
    raise UserError(
        f"The pilot has no two sources whose difference{on} varies from page to page. Plan without it.",
        command="To plan for another criterion, use --criterion." if criterion else "",
    )


def _need(plan: Plan) -> float:
    return plan.size.submissions if plan.size else math.inf


def _takes(plan: Plan, size: Size) -> str:
    each = count(size.submissions // size.judges, "document")
    judges = f"a panel of {count(size.judges, 'judge')}" if plan.panel else count(size.judges, "judge")
    return f"{judges} with {each} each, which is {count(size.submissions, 'submission')}"


def _answer(design: Description, plan: Plan, cost: float) -> str:
    gap = design.difference(plan.difference)
    if plan.size:
        price = "" if math.isnan(cost) else f", at a cost of {cost:,.2f}"
        return f"Detecting a difference of {gap} takes {_takes(plan, plan.size)}{price}."
    if not plan.documents:
        return f"Detecting a difference of {gap} would take over {MOST_SUBMISSIONS:,} submissions."
    limit = f" and {count(plan.per_document, 'judge')} per document" if plan.per_document else ""
    return f"With {count(plan.documents, 'document')}{limit}, a difference of {gap} is too small to detect reliably."


def _terms(
    plan: Plan, criterion: str, seconds: float, study: Study | None, pilot: Sequence[CriterionVotes]
) -> Iterator[str]:
    yield (
        f"The plan is made so that {plan.power:.0%} of studies detect the difference between two of {plan.sources} "
        f"sources, {'for this panel' if plan.panel else 'for judges and documents in general'}."
    )
    if criterion:
        yield f"“{criterion}” is the criterion that needs most."
    if study and study.options.fixed_size:
        yield f"The study is now set to close after {count(study.options.fixed_size, 'submission')}."
    if pilot:
        yield f"The pilot has {count(len(pilot[0].votes), 'submission')}, and the plan allows for its uncertainty."
    else:
        yield "The plan assumes that judges and documents vary by a typical amount. A pilot measures your own."
    if plan.size:
        yield f"Hours and cost are for {count(round(seconds), 'second')} per submission, without a recruiter's fees."


def _changes(plan: Plan, may_fix: bool) -> Iterator[tuple[str, dict]]:
    """Changes of one setting that leave the study's question as it is."""
    if may_fix and not plan.final:
        yield "fix the study's size in advance", {"final": True}
    if not plan.panel and plan.share > 1:
        yield f"give each judge {count(plan.share // 2, 'document')}", {"per_judge": plan.share // 2}
    if plan.per_document:
        yield "set no limit on the judges per document", {"per_document": 0}
    if plan.documents:
        # Twice as many, or as many doublings as bring the difference within reach.
        more = [plan.documents * 2**doublings for doublings in range(1, 8)]
        enough = next((number for number in more if replace(plan, documents=number).size), more[0])
        # A panel's size already says how many documents it takes.
        yield "use more documents" if plan.panel else f"use {count(enough, 'document')}", {"documents": enough}


def _advice(design: Description, plans: list[Plan], may_fix: bool) -> str:
    """The one change that saves the most submissions, on all the criteria."""
    now = max(plans, key=_need)
    changed = {
        words: max((replace(plan, **change) for plan in plans), key=_need) for words, change in _changes(now, may_fix)
    }
    words, best = min(changed.items(), key=lambda each: _need(each[1]), default=("", now))
    if best.size and _need(best) < _need(now):
        aim = "To save most" if now.size else "To detect it"
        return f"{aim}, {words}. It then takes {_takes(best, best.size)}."
    if now.size or None in (gaps := [plan.within_reach() for plan in plans if not plan.size]):
        return ""
    return f"A large study with these settings can detect a difference of {design.difference(max(filter(None, gaps)))}."
