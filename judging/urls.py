from django.urls import path

from judging.serving import other_rounds, views

urlpatterns = [
    path("<slug:slug>/", views.judge_page, name="judge"),
    path("<slug:slug>/answers/", views.answers_page),
    path("<slug:slug>/stop/", views.stop_page),
    path("<slug:slug>/withdraw/", views.withdraw_page),
    path("<slug:slug>/recognise/", other_rounds.recognise),
]
