import random

from judging.setup.repeats import choose_repeats


def repeats(asked, offered, earlier, seed=0):
    return "".join(choose_repeats(asked, offered, earlier, set("".join(earlier)), random.Random(seed)))


def test_the_phrases_that_a_new_version_dropped_are_repeated_first():
    assert {repeats("x", "abx", ["abc", "def"], seed) for seed in range(20)} == {"c"}
    assert {repeats("xy", "abxy", ["abc", "def"], seed) for seed in range(20)} == {"cd", "ce", "cf"}


def test_the_newest_of_two_equally_similar_sources_is_the_one_compared():
    assert repeats("x", "abx", ["abc", "abd"]) == "d"


def test_its_own_phrases_are_repeated_only_when_there_are_no_others():
    assert repeats("xyz", "axyz", ["ab"]) == "ba"
