"""docs/top-up-tutorial.md, in a shell and against a real server."""

import os
import re
import shlex
import subprocess
import sys

from tests.support.installation import ROOT
from tests.test_docs import tokens


def test_the_tutorial_ends_with_the_checkpoint_winning(installation):
    home, page = installation.home, ROOT / "docs" / "top-up-tutorial.md"
    (home / "fixtures").symlink_to(ROOT / "fixtures")
    (home / "bin").mkdir()
    for name, program in {"keyjury": installation.program, "python": [sys.executable]}.items():
        (home / "bin" / name).write_text(f'#!/bin/sh\nexec {shlex.join(program)} "$@"\n')
        (home / "bin" / name).chmod(0o755)
    fences = [token for token in tokens(page) if token.type == "fence"]
    scripts = [fence.content for fence in fences if fence.info == "python"]
    installation.add_researcher()
    with installation.serve("--workers", 1) as server:
        for name, script in zip(re.findall(r"Save this as `(.*?)`", page.read_text("utf-8")), scripts, strict=True):
            (home / name).write_text(script.replace("http://127.0.0.1:8000", server.url))
        commands = "".join(fence.content for fence in fences if fence.info == "sh")
        env = installation.env | {"PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(["sh", "-ec", commands], env=env, cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

    rows = re.findall(r"^(step-\d+|released) +[\d.]+ +([\d.]+) +([\d.]+)", done.stdout, re.MULTILINE)
    maxima = {name: float(highest) for name, _, highest in rows}
    assert len(maxima) == 11 and max(maxima, key=maxima.get) == "step-10" and maxima["step-1"] < maxima["released"]
    needed, full = (int(figure.replace(",", "")) for figure in re.findall(r"needs? ([\d,]+) votes", done.stdout))
    assert needed < full / 4
    assert "step-10 is the best source." in done.stdout and done.stdout.endswith("Winner: step-10\n")
