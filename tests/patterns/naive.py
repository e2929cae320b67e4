"""Symmetric patterns in plain Python, straight from their definition."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

KINDS = ("CHC", "CHCH", "CHHC", "HCHC")


def is_word(token):
    return any(character.isalnum() for character in token)


def count_words(sentences):
    return sum(is_word(token) for sentence in sentences for token in sentence)


def roles(sentences, th, tc, punctuation):
    n = max(count_words(sentences), 1)
    rates = {t: c * 1e6 / n for t, c in Counter(t for s in sentences for t in s).items()}
    framing = {t for t in rates if is_word(t) or (punctuation and not set(t) & set(".!?…"))}
    return {
        "H": {token for token in framing if rates[token] > th},
        "C": {token for token in rates if is_word(token) and rates[token] < tc},
    }


def instances(sentences, role):
    """Each instance's pattern, x and y."""
    for sentence in sentences:
        for start in range(len(sentence)):
            for kind in KINDS:
                run = sentence[start : start + len(kind)]
                if len(run) == len(kind) and all(
                    token in role[r] for token, r in zip(run, kind, strict=True)
                ):
                    first, last = kind.index("C"), kind.rindex("C")
                    x, y = run[first], run[last]
                    run[first], run[last] = "X", "Y"
                    yield " ".join(run), x, y


def measures(arcs):
    if not arcs:
        return 0, 0, 0
    sources, targets = {x for x, _ in arcs}, {y for _, y in arcs}
    symmetric = {(x, y) for x, y in arcs if (y, x) in arcs}
    nodes = len(sources | targets)
    return (
        len(sources & targets) / nodes,
        len({x for x, _ in symmetric}) / nodes,
        len(symmetric) / len(arcs),
    )


def candidates(sentences, role, tp):
    """Pattern → its count, M1, M2 and M3."""
    pairs, n = defaultdict(list), count_words(sentences)
    for pattern, x, y in instances(sentences, role):
        pairs[pattern].append((x, y))
    return {
        pattern: (len(found), *measures({(x, y) for x, y in found if x != y}))
        for pattern, found in pairs.items()
        if len(found) * 1e6 / n >= tp
    }


def select(table, zt, zb, top_in):
    def passes(row):
        top = [sum(other[m] > row[m] for other in table.values()) < zt for m in (1, 2, 3)]
        bottom = [sum(other[m] < row[m] for other in table.values()) < zb for m in (1, 2, 3)]
        return {"any": any, "all": all}[top_in](top) and not any(bottom)

    return {pattern for pattern, row in table.items() if passes(row)}


def graph(sentences, role, selected, least=1):
    counts = Counter((x, y) for p, x, y in instances(sentences, role) if p in selected and x != y)
    return {arc: count for arc, count in counts.items() if count >= least}


def clique_sets(arcs, size):
    def both(a, b):
        return (a, b) in arcs and (b, a) in arcs

    def either(a, b):
        return (a, b) in arcs or (b, a) in arcs

    nodes = sorted({word for arc in arcs for word in arc})
    return {
        frozenset(clique)
        | {
            n
            for n in nodes
            if all(either(n, c) for c in clique) and any(both(n, c) for c in clique)
        }
        for clique in combinations(nodes, size)
        if all(both(a, b) for a, b in combinations(clique, 2))
    }


def qualify(q, r):
    return 2 * len(q & r) > max(len(q), len(r))


def merge(sets, mode):
    sets = set(sets)
    if mode == "transitive":
        groups = []
        for new in sets:
            near = [group for group in groups if any(qualify(new, old) for old in group)]
            groups = [group for group in groups if group not in near] + [sum(near, [new])]
        return {frozenset().union(*group) for group in groups}
    while mode == "greedy":
        pairs = [(q, r) for q, r in combinations(sorted(sets, key=sorted), 2) if qualify(q, r)]
        if not pairs:
            break
        q, r = max(pairs, key=lambda p: Fraction(len(p[0] & p[1]), len(p[0] | p[1])))
        sets = sets - {q, r} | {q | r}
    return sets


def windows(sentences, size):
    n, before = count_words(sentences), 0
    found = [[] for _ in range(n // size + 1)]
    for sentence in sentences:
        found[before * (n // size) // n].append(sentence)
        before += count_words([sentence])
    return found[:-1]


def agreed(each, least, agreement, mode):
    everything = set().union(*each)
    if agreement == "exact":
        return {q for q in everything if sum(q in window for window in each) >= least}
    near = {q for q in everything if sum(any(qualify(q, r) for r in w) for w in each) >= least}
    return merge(near, mode)
