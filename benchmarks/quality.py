"""Every method's F1@10 under the stem rule on the test splits."""

import argparse

from benchmarks.common import print_table
from extraction.methods import METHODS, extract, train
from tests.support.keyphrase_sets import load, mean_f1

SETS = {"inspec": "Inspec", "semeval2010": "SemEval-2010", "cstr": "CSTR", "kpcrowd": "KPCrowd", "pmc": "PMC"}


def f1(lists, name):
    return f"{100 * mean_f1(lists, load(name, 'test').keyphrases):.1f}"


def ready(name, method):
    """Document frequencies come from the test split alone."""
    return f1(extract(load(name, "test").texts, method), name)


def trained(name, method):
    held_out, known = set(load(name, "test").texts), load(name, "train")
    pairs = [pair for pair in zip(known.texts, known.keyphrases, strict=True) if pair[0] not in held_out]
    return ready(name, train(*zip(*pairs, strict=True), method)) if pairs else ""


def alone(name, method):
    return f1([extract([text], method)[0] for text in load(name, "test").texts], name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only ranker and kea, on Inspec and SemEval-2010")
    parser.add_argument("--embedding", action="store_true", help="also the embedding method, which takes minutes")
    parser.add_argument("--methods", type=lambda text: text.split(","), help="only these, separated by commas")
    arguments = parser.parse_args()
    sets = list(SETS)[:2] if arguments.quick else list(SETS)
    local = [name for name, method in METHODS.items() if not method.remote]
    methods = ["kea", "ranker"] if arguments.quick else [m for m in local if m != "embedding" or arguments.embedding]
    methods = arguments.methods or methods
    runs = [(f"`{method}`", ready, method) for method in methods if METHODS[method].training != "needed"]
    if "ranker" in methods:
        runs.append(("`ranker`, one document at a time", alone, "ranker"))
    runs += [(f"`{method}`, trained", trained, method) for method in methods if METHODS[method].training != "none"]
    rows = [[title, *(how(name, method) for name in sets)] for title, how, method in runs]
    print_table("F1@10 in percent, stem rule, test splits", ["Method", *(SETS[name] for name in sets)], rows)


if __name__ == "__main__":
    main()
