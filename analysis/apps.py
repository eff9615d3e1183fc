from typing import Any

from django.apps import AppConfig

from judging.signals import batch_stored, judge_withdrew


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        batch_stored.connect(steer_simulated)
        judge_withdrew.connect(remove_traces)


def steer_simulated(study: Any, **_: Any) -> None:
    from analysis.steering import steer

    steer(study)


def remove_traces(study: Any, since: Any, **_: Any) -> None:
    from analysis import withdrawal

    withdrawal.remove_traces(study, since)
