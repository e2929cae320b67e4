"""Generated text with planted categories, in which "orange" is both a fruit and a colour."""

import random

import wordcat_lab as wl

KINDS = {
    "fruit": "pear plum fig lime date peach orange",
    "colour": "red green blue grey pink brown orange",
    "beast": "fox wolf bear hare deer lynx",
    "tool": "saw axe file drill spade rake",
    "town": "oslo rome lima bern kiev doha",
}
KINDS = {kind: words.split() for kind, words in KINDS.items()}


def sentences(count=4000, *, conjunction="and", own_contexts=True, n_fillers=300):
    chance = random.Random(1)
    fillers = [f"w{number}" for number in range(n_fillers)]
    for _ in range(count):
        kind = chance.choice(list(KINDS))
        x, y = chance.sample(KINDS[kind], 2)
        before, after = chance.sample(fillers, 2)
        if chance.random() < 0.5 and conjunction:
            yield [before, "the", x, conjunction, y, after, "."]
        elif own_contexts:
            yield [before, f"{kind}-verb{chance.randrange(3)}", x, "of", after, "."]
        else:
            yield [before, "the", x, "of", after, "."]


def corpus(shard_size=5000, **options):
    return wl.Corpus.from_sentences(list(sentences(**options)), shard_size=shard_size)
