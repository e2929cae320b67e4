"""The commands that prepare a class or a machine without a network."""

import sys
import textwrap
from argparse import Namespace

import wordcat_lab as wl
from wordcat_lab.cli.console import say


def catalogue(_: Namespace) -> None:
    for name, entry in wl.catalogue().set_index("name").iterrows():
        say(str(name))
        for column, value in entry.items():
            shown = f"{value:,}" if type(value) is int else value
            say(textwrap.fill(f"  {column}: {shown}", 100, subsequent_indent="    "))


def fetch(args: Namespace) -> None:
    from wordcat_lab.teaching import fetch_data

    for line in fetch_data(args.names or None, progress=sys.stderr.isatty()):
        say(line)


def student_copy(args: Namespace) -> None:
    from wordcat_lab import teaching

    copy = teaching.student_copy(args.out, notebook=args.notebook, overwrite=args.overwrite)
    say(f"Wrote {copy}, without solutions.")
