#!/usr/bin/env python3
"""Time scikit-learn's liblinear on five folds of two svmlight files, and print the seconds as JSON."""

import json
import sys
import time

import scipy.sparse
from sklearn.datasets import load_svmlight_files
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict


def main() -> None:
    started = time.perf_counter()
    known, _, pile, _ = load_svmlight_files(sys.argv[1:3])
    rows = TfidfTransformer(sublinear_tf=True).fit_transform(scipy.sparse.vstack([known, pile]))
    labels = [1] * known.shape[0] + [0] * pile.shape[0]
    seconds = {"read": time.perf_counter() - started}
    for name, settings in (("usual", {"C": 10}), ("same", {"C": 0.3, "class_weight": "balanced"})):
        started = time.perf_counter()
        model = LogisticRegression(solver="liblinear", **settings)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        cross_val_predict(model, rows, labels, cv=folds, method="decision_function")
        seconds[name] = time.perf_counter() - started
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
