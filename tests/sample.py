"""A small generated corpus with planted categories, some of whose words are awkward."""

import random

import wordcat_lab as wl

FRUIT = ["pear", "plum", "fig", "lime", "date", "null", "nan"]
AWKWARD = ["<b>x</b>", "</script>", "$x$", "=1+1", "@sum", "it's", 'a"b', "007", "(a,b):c", "&amp;"]
SCRIPTS = ["книга", "किताब", "مدرسة", "图书馆"]
VERBS = ["eat", "buy", "sell", "want", "keep"]
THRESHOLDS = {"th": 40_000, "tc": 40_000, "tp": 100, "zt": 3, "zb": 1}
SECRET = "zanzibar"  # in sentences, and too rare for any category


def sentences(count=1500):
    chance = random.Random(0)
    frames = [
        (FRUIT, "we {} the {} and {} today ."),
        (AWKWARD, "they {} some {} and {} there ."),
        (SCRIPTS, "you {} a {} and {} now ."),
    ]
    yield f"we eat the pear and plum {SECRET} .".split()
    for _ in range(count):
        words, frame = chance.choices(frames, [7, 10, 4])[0]
        yield frame.format(chance.choice(VERBS), *chance.sample(words, 2)).split()


def corpus():
    return wl.Corpus.from_sentences(list(sentences()), name="<i>$sample$</i>", shard_size=4000)


def found(corpus):
    return wl.symmetric_categories(corpus, **THRESHOLDS)
