from collections.abc import Callable

from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_required
from django.http.response import HttpResponseBase
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.decorators.cache import cache_control

from workspace.api import dispatch
from workspace.views import accounts, corpora, experts, importing, jobs, planning, settings, sources, studies, top_up
from workspace.views.results import cleansing, comments, disagreements, documents, live, model_judges, reports


def private(route: str, view: Callable[..., HttpResponseBase], name: str) -> URLPattern:
    return path(route, login_required(cache_control(private=True, no_cache=True)(view)), name=name)


corpus = [
    private("", corpora.detail, "corpus"),
    private("judged/", corpora.judged, "corpus-judged"),
    private("documents/<int:number>/", corpora.document, "document"),
    private("download/<slug:table>.<slug:ending>", corpora.scores_file, "corpus-scores"),
    private("sources/<int:number>.csv", corpora.source_file, "source-file"),
    private("sources/<int:number>/", sources.edit, "source-edit"),
    private("documents/add/", importing.append, "corpus-append"),
    private("keyphrases/", importing.upload, "source-new"),
    private("votes/", importing.votes, "corpus-votes"),
    private("extract/", corpora.extract, "corpus-extract"),
    private("train/", corpora.train, "corpus-train"),
    private("share/", corpora.share, "corpus-share"),
    private("delete/", corpora.delete, "corpus-delete"),
]
study_settings = [
    private("", settings.page, "study-settings"),
    private("qr.svg", settings.qr_code, "study-qr"),
    private("preview/", settings.preview, "study-preview"),
    private("state/", settings.change_state, "study-state"),
    private("share/", settings.share, "study-share"),
    private("publish/", settings.publish, "study-publish"),
    private("best/", settings.save_best, "study-best"),
    private("edit/", studies.edit, "study-edit"),
    private("copy/", settings.copy, "study-copy"),
    private("top-up/", top_up.new, "study-top-up"),
    private("archive/", settings.archive, "study-archive"),
    private("delete/", settings.delete, "study-delete"),
    private("plan/", planning.plan, "study-plan"),
    private("plan/download/<slug:name>.<slug:ending>", planning.plan, "study-plan-file"),
    private("invitations.csv", experts.invitations_file, "study-invitations"),
    private("payments.csv", settings.payments_file, "study-payments"),
]
study: list[URLPattern | URLResolver] = [
    private("", live.dashboard, "study"),
    private("news/", live.dashboard_news, "study-news"),
    private("headline/", live.headline, "study-headline"),
    private("tables/<slug:name>/", reports.table, "study-table"),
    private("compare/", reports.compare, "study-compare"),
    private("download/<slug:name>.<slug:ending>", reports.download, "study-download"),
    private("grades/", reports.grades, "study-grades"),
    private("documents/", documents.documents, "study-documents"),
    private("documents/<int:position>/", documents.document, "study-document"),
    private("comments/", comments.comments, "study-comments"),
    private("comments.csv", comments.comments_file, "study-comments-file"),
    private("disagreements/", disagreements.disagreements, "study-disagreements"),
    private("disagreements/record/", disagreements.record, "study-final-grades"),
    private("models/", model_judges.page, "study-models"),
    private("models/tasks.jsonl", model_judges.tasks_file, "study-model-tasks"),
    private("models/delete/", model_judges.delete, "study-model-delete"),
    private("experts/", experts.page, "study-experts"),
    private("experts/corrections.csv", experts.corrections_file, "study-corrections"),
    private("judges/", cleansing.judges, "study-judges"),
    private("judges/<path:code>/", cleansing.judge, "study-judge"),
    private("cleansing/", cleansing.record, "study-cleansing"),
    private("cleansing/review/", cleansing.review, "study-review"),
    private("cleansing/submissions/<int:number>/", cleansing.exclude_submission, "study-exclude-submission"),
    private("cleansing/rule/", cleansing.apply_rule, "study-rule"),
    private("cleansing/lift/", cleansing.lift, "study-lift"),
    path("settings/", include(study_settings)),
]
urlpatterns = [
    path("", studies.home, name="home"),
    path("sign-in/", auth.LoginView.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    re_path(r"^api/(?P<rest>.*)$", dispatch, name="api"),
    private("studies/", studies.index, "studies"),
    path("studies/<slug:slug>/", include(study)),
    path("results/<slug:token>/", live.public, name="public-study"),
    path("results/<slug:token>/news/", live.public_news, name="public-news"),
    private("new-study/", studies.choose_corpus, "study-new"),
    private("new-study/<slug:name>/", studies.new, "study-form"),
    private("import-study/", importing.archive, "study-import"),
    private("corpora/", corpora.index, "corpora"),
    path("corpora/<slug:name>/", include(corpus)),
    private("models/<int:number>/delete/", corpora.delete_model, "model-delete"),
    private("upload/", importing.upload, "corpus-new"),
    private("upload/<int:number>/", importing.preview, "upload"),
    private("jobs/", jobs.index, "jobs"),
    private("jobs/<int:number>/", jobs.detail, "job"),
    private("jobs/<int:number>/poll/", jobs.poll, "job-poll"),
    private("jobs/<int:number>/cancel/", jobs.cancel, "job-cancel"),
    private("jobs/<int:number>/again/", jobs.again, "job-again"),
    private("account/", accounts.account, "account"),
    private("account/password/", accounts.password, "password"),
    private("account/tokens/<int:number>/revoke/", accounts.revoke_token, "token-revoke"),
    private("account/researchers/", accounts.researchers, "researchers"),
    private("account/researchers/<int:number>/", accounts.set_active, "researcher-active"),
]
