"""Exchange clustering: move each word to the class that makes the text likeliest."""

import numpy as np

from wordcat_lab.classes.pairs import Pairs, class_pairs


def exchange(pairs: Pairs, classes: np.ndarray, ids: np.ndarray, k: int) -> None:
    classes[ids] = np.arange(len(ids)).clip(max=k - 1)
    size = classes.max() + 1
    for _ in range(10):
        table, members = class_pairs(pairs, classes, size) + 0.1, np.eye(size, dtype="f")[classes]
        scores = pairs.following @ members @ np.log(table / table.sum(1, keepdims=True))[:k].T
        scores += pairs.preceding @ members @ np.log(table / table.sum(0))[:, :k]
        classes[ids[k:]] = scores[ids[k:]].argmax(axis=1)
