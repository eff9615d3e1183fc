"""The `keyjury` command: Django's management commands, with ours first and a database that prepares itself."""

import atexit
import gc
import os
import sys
from importlib import import_module

import django
from django.core import management
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from extraction import __version__
from extraction.errors import UserError, first_line

APPS = {
    "keyphrase_site": "Running KeyJury",
    "extraction": "Corpora and keyphrases",
    "judging": "Studies",
    "analysis": "Results",
    "workspace": "Archives and accounts",
}
# These take the database as they find it, or need none.
UNPREPARED = {"backup", "restore", "migrate", "makemigrations", "check", "makemessages", "compilemessages"}


def overview() -> str:
    lines = ["usage: keyjury COMMAND [--help]"]
    commands = management.get_commands()
    for app, heading in APPS.items():
        lines += ["", heading]
        for name in sorted(name for name, owner in commands.items() if owner == app):
            summary = import_module(f"{app}.management.commands.{name}").Command.help
            lines.append(f"  {name:<19}{summary.partition('. ')[0].rstrip('.')}")
    lines += ["", "From Django: createsuperuser (a researcher's account), changepassword, migrate, check, shell"]
    return "\n".join(lines)


def run(arguments: list[str]) -> None:
    django.setup()
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(overview())
    elif arguments == ["--version"]:
        print(__version__)
    else:
        if arguments[0] in management.get_commands().keys() - UNPREPARED and not {"-h", "--help"} & set(arguments):
            from keyphrase_site.database import prepare

            prepare(may_migrate=arguments[0] == "demo")
        management.execute_from_command_line(["keyjury", *arguments])


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "keyphrase_site.settings"
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # results are files, whatever the locale
    atexit.register(gc.freeze)  # Python's last search for garbage frees nothing of use, and can take half a second
    try:
        run(sys.argv[1:])
    except BrokenPipeError:  # as under `| head`; without this, Python complains again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, ImproperlyConfigured) as error:
        sys.exit(f"keyjury: {error}")
    except OSError as error:
        sys.exit(f"keyjury: cannot use {error.filename}: {error.strerror}." if error.filename else f"keyjury: {error}")
    except DatabaseError as error:
        sys.exit(f"keyjury: database error: {first_line(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
