"""Run every benchmark, or those named, one after another. Each prints Markdown."""

import argparse
import subprocess
import sys

ALL = ["judging", "load", "faults", "importing", "encodings", "extraction", "report", "workspace", "limits"]
ALL += ["quality", "languages", "cited", "synonym", "evaluate", "generation", "verdict", "careless", "grammar"]
ALL += ["model_judge", "subjects", "top_up"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(ALL))
parser.add_argument("--quick", action="store_true", help="Smaller runs, to see that they work.")
arguments = parser.parse_args()

failed, options = [], ["--quick"] if arguments.quick else []
for name in arguments.names or ALL:
    print(f"\n## {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options]).returncode:
        failed.append(name)
sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
