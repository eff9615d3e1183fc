from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from workspace import accounts
from workspace.models import Token
from workspace.views.common import Request, ask_first, page_of, posted

PASSWORD_HELP = "At least 8 characters, and not a common password."


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, label="Name of a new token")


def account(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid() and request.user.tokens.filter(name=form.cleaned_data["name"]).exists():
        # A reload sends the form again, and must not make a second token.
        form.add_error("name", "You have a token with this name already. If you did not copy it, revoke it first.")
    if form.is_valid():
        # Shown in this response alone: a redirect would have to keep the secret somewhere.
        secret, form = Token.issue(request.user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "page": page_of(request, request.user.tokens.order_by("-id"))}
    return render(request, "workspace/account.html", context)


@require_POST
def revoke_token(request: Request, number: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=number)
    loss = "Every script that uses this token will stop working. This cannot be undone."
    if page := ask_first(request, f"Revoke the token “{token.name}”?", loss, "Revoke the token", reverse("account")):
        return page
    token.delete()
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("account")


def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    form.fields["new_password1"].help_text, form.fields["new_password2"].help_text = PASSWORD_HELP, ""
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password has been changed, and you are signed out in other browsers.")
        return redirect("account")
    return render(request, "workspace/password.html", {"form": form})


def researchers(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    form: UserCreationForm = UserCreationForm(posted(request))
    form.fields["password1"].help_text, form.fields["password2"].help_text = PASSWORD_HELP, ""
    form.fields["username"].help_text = "Letters, digits and @ . + - _"
    if form.is_valid():
        messages.success(request, f"{form.save().username} can now sign in, and change that password.")
        return redirect("researchers")
    context = {"form": form, "page": page_of(request, User.objects.order_by("username"))}
    return render(request, "workspace/researchers.html", context)


@require_POST
def set_active(request: Request, number: int) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    colleague = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=number)
    if "enable" in request.POST:
        accounts.enable(colleague)
        messages.success(request, f"{colleague} can sign in again, and make new tokens.")
        return redirect("researchers")
    if live := accounts.open_studies(colleague):
        slugs = ", ".join(map(str, live))
        loss = f"This pauses their open studies: {slugs}. Admins will find them under Studies, and can open them again."
        if page := ask_first(request, f"Disable {colleague}?", loss, "Disable and pause", reverse("researchers")):
            return page
    accounts.disable(colleague)
    messages.success(request, f"{colleague} can no longer sign in. Their tokens are revoked, and their jobs cancelled.")
    return redirect("researchers")
