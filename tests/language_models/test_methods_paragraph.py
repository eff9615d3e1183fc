from analysis.report.building import report_of
from analysis.report.scope import Scope
from judging.simulation import simulate
from tests.support.factories import make_study


def test_the_methods_paragraph_names_a_model_judge(server, keyjury):
    study = make_study(size=3)
    simulate(study, 6, 2)
    assert "language model" not in report_of(Scope.of(study), "methods").tables[0].prose
    keyjury("model_judge", "trial", "--model", "m")
    said = report_of(Scope.of(study), "methods").tables[0].prose
    assert "6 submissions by 2 judges" in said and "model “m” answered the same questions on 3 documents" in said
