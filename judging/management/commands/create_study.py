from argparse import ArgumentParser
from typing import Any

from extraction.common.command import KeyJuryCommand, names, refuse_unused, researcher
from extraction.errors import UserError
from extraction.models import Corpus
from judging.management.option_arguments import add_option_arguments, given_options
from judging.models import Study
from judging.setup.presets import PRESETS


class Command(KeyJuryCommand):
    help = "Create a study, and print the judges' link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="The study's name in its link.")
        parser.add_argument("--corpus", help="With --continues or --like, the default is that study's.")
        parser.add_argument("--sources", type=names, help="The sources to compare, such as author,mine@v1,random.")
        parser.add_argument("--preset", choices=PRESETS, help="Start from a published study, or the usual criteria.")
        parser.add_argument("--like", metavar="SLUG", help="Start from this study's options and versions of sources.")
        parser.add_argument("--continues", metavar="SLUG", help="The same, as its next round with the same judges.")
        parser.add_argument("--draft", action="store_true", help="Do not open it yet.")
        parser.add_argument("--owner", help="The researcher who will own it (default: all superusers).")
        parser.add_argument("--dry-run", action="store_true", help="Only say how many votes a top-up would need.")
        add_option_arguments(parser)

    def handle(self, slug: str, **arguments: Any) -> None:
        from judging.dispatch import fields, recruiting
        from judging.setup import creation
        from judging.setup.starting_point import starting_point

        like, earlier = (Study.named(arguments[name]) if arguments[name] else None for name in ("like", "continues"))
        sources, options = starting_point(given_options(arguments), arguments["preset"], like, earlier)
        if not (sources := arguments["sources"] or sources):
            raise UserError("Name the sources to compare, as in --sources author,synonym,random.")
        limited = options.per_document or options.per_judge or options.panel or options.fixed_size or options.top_up
        refuse_unused(arguments, "lapse_minutes", not options.assign_by, "a study without --assign-by")
        refuse_unused(arguments, "lapse_minutes", limited, "a limit such as --per-document or --per-judge")
        refuse_unused(arguments, "dry_run", options.top_up, "--top-up")
        if earlier and arguments["dry_run"]:
            top_up = creation.preview_top_up(earlier, sources, options)
            self.stdout.write(str(top_up.cost))
            self.say_notes(top_up.choice.notes)
            return
        if arguments["corpus"]:
            corpus = Corpus.named(arguments["corpus"])
        elif model := earlier or like:
            corpus = model.corpus
        else:
            raise UserError("Name the corpus with --corpus.")
        owner = researcher(arguments["owner"]) or (earlier.owner if earlier else None)
        with self.progress("Pooling phrases") as progress:
            created = creation.create_study(
                slug, corpus, sources, options, owner, arguments["draft"], progress, like, earlier
            )

        study = created.study
        sampled = f"; the study has a sample of {study.size:,}" if options.sample else ""
        if not options.top_up:
            self.say(f"{created.qualified:,} of {corpus.size:,} documents qualify{sampled}.")
        self.say_notes(created.notes)
        if arguments["draft"]:
            self.say(f"{slug} is a draft. Open it with `keyjury study {slug} open`. The judges' link will be:")
        else:
            self.say(f"{slug} is open. While `keyjury serve` runs, the judges' link is:")
        self.stdout.write(recruiting.judges_link(study))
        if study.options.recruiter == "invitation":
            self.say(f"It admits only invited judges. Print their own links with `keyjury invite {slug} NAME...`.")
        if study.options.assign_by and not study.invitations.exclude(covers=None).exists():
            self.say(f"Give each expert their fields with --covers: {', '.join(fields.items_by_field(study))}.")
