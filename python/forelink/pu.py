"""Positive-unlabeled learning, as scikit-learn estimators that take dense or sparse rows.

`y` has two values. The greater marks the known positives, and the lesser the unlabeled rows, as in 1 and 0 or
1 and -1. Predictions use the same two values for positive and negative. The models are linear, so scale the
columns as for logistic regression.
"""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import ClassifierTags, Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from .errors import UsageError

__all__ = ["ElkanNotoClassifier", "PriorEstimator", "RiskClassifier", "SarEmClassifier", "ScarClassifier"]

Estimator = Literal["bayes", "bbe", "dedpul", "tice", "e1", "e2", "e3", "km1", "km2", "penl1"]
Loss = Literal["logistic", "svm"]
RandomState = int | np.random.RandomState | None


def _chosen(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise UsageError(f"{name} takes one of {', '.join(choices)}, not {value!r}.")
    return value


def _options(
    cost: float,
    estimator: str = "e1",
    prior: float | None = None,
    loss: str = "logistic",
    state: RandomState = 0,
) -> _native.PuOptions:
    seed = int(check_random_state(state).randint(2**31))
    return _native.PuOptions(
        estimator, prior, _chosen("classifier", loss, "logistic", "svm") == "svm", cost, seed
    )


class _PuEstimator:
    def _problem(self, X: ArrayLike, y: ArrayLike) -> _native.PuProblem:
        rows, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float32, order="C")
        check_classification_targets(labels)
        if (kind := type_of_target(labels, input_name="y")) != "binary":
            raise UsageError(f"Only binary classification is supported. The type of the target is {kind}.")
        self.classes_, known = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise UsageError("y has only one class. It needs both known positives and unlabeled rows.")
        if sparse.issparse(rows):
            if not rows.has_canonical_format:
                rows = rows.copy()
                rows.sum_duplicates()
            values, starts, indices = rows.data, rows.indptr, rows.indices
        else:
            values, starts, indices = rows.ravel(), [], []
        return _native.PuProblem(
            rows.shape[1],
            values,
            np.asarray(starts, np.uintp),
            np.asarray(indices, np.uint32),
            known.astype(np.uint8),
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


class _PuClassifier(_PuEstimator, ClassifierMixin, BaseEstimator):
    def _fit(self, X: ArrayLike, y: ArrayLike, method: str, options: _native.PuOptions) -> Self:
        weights, bias, self._ceiling, prior = self._problem(X, y).fit(_native.PuMethod[method], options)
        self.coef_ = np.frombuffer(weights, np.float32).astype(np.float64)[np.newaxis]
        # Moved so that zero is where the probability is one half.
        self._threshold = np.log(self._ceiling / (2 - self._ceiling))
        self.intercept_ = np.array([bias - self._threshold])
        if prior is not None:
            self.prior_ = prior
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """A linear score, which is above zero for a positive."""
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse="csr", reset=False)
        return np.asarray(rows @ self.coef_[0] + self.intercept_[0], np.float64)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The greater class for a positive, labeled or not, and the lesser for a negative."""
        is_positive = self.decision_function(X) > 0
        return np.asarray(self.classes_[is_positive.astype(int)])


class _ProbabilityClassifier(_PuClassifier):
    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """The probabilities that each row is negative, and that it is positive."""
        positive = np.minimum(1, expit(self.decision_function(X) + self._threshold) / self._ceiling)
        return np.column_stack([1 - positive, positive])


class ElkanNotoClassifier(_ProbabilityClassifier):
    """Elkan and Noto's (2008) two classifiers, for known positives that are a random sample of all.

    Args:
        method: "rescale" divides the probability of being labeled by c, the share of positives that are.
            "reweight" fits again, with each unlabeled row as part positive and part negative.
        estimate: Which of their three estimates of c.
        classifier: What tells labeled from unlabeled. Platt's scaling follows either.
        C: The inverse of the penalty on the weights.
        random_state: Of the five folds from which c is estimated.
    """

    def __init__(
        self,
        method: Literal["rescale", "reweight"] = "reweight",
        *,
        estimate: Literal["e1", "e2", "e3"] = "e1",
        classifier: Loss = "logistic",
        C: float = 1.0,
        random_state: RandomState = 0,
    ) -> None:
        self.method = method
        self.estimate = estimate
        self.classifier = classifier
        self.C = C
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from known positives and unlabeled rows."""
        options = _options(self.C, self.estimate, None, self.classifier, self.random_state)
        return self._fit(X, y, _chosen("method", self.method, "rescale", "reweight"), options)


class ScarClassifier(_ProbabilityClassifier):
    """Logistic regression, weighted by the share of all positives that are labeled (SCAR-C).

    Args:
        prior: The share of positives among the unlabeled rows, or the `PriorEstimator` method that finds it.
            After `fit`, `prior_` is the number.
        C: The inverse of the penalty on the weights.
        random_state: Of that estimate.
    """

    def __init__(
        self, prior: float | Estimator = "bbe", *, C: float = 1.0, random_state: RandomState = 0
    ) -> None:
        self.prior = prior
        self.C = C
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from known positives and unlabeled rows."""
        return self._fit(X, y, "scar", _options(self.C, *_prior(self.prior), state=self.random_state))


class SarEmClassifier(_ProbabilityClassifier):
    """SAR-EM (Bekker et al. 2019), in which a positive's chance of a label may depend on its row.

    Args:
        C: The inverse of the penalty on the weights.
    """

    def __init__(self, *, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from known positives and unlabeled rows."""
        return self._fit(X, y, "sar_em", _options(self.C))


class RiskClassifier(_PuClassifier):
    """Descends the unbiased or the non-negative PU risk, with the sigmoid loss. It has no probabilities.

    Args:
        risk: "upu" (du Plessis et al. 2015) or "nnpu" (Kiryo et al. 2017).
        prior: As for `ScarClassifier`.
        random_state: Of the prior's estimate.
    """

    def __init__(
        self,
        risk: Literal["upu", "nnpu"] = "nnpu",
        *,
        prior: float | Estimator = "bbe",
        random_state: RandomState = 0,
    ) -> None:
        self.risk = risk
        self.prior = prior
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from known positives and unlabeled rows."""
        options = _options(1.0, *_prior(self.prior), state=self.random_state)
        return self._fit(X, y, _chosen("risk", self.risk, "upu", "nnpu"), options)


class PriorEstimator(_PuEstimator, BaseEstimator):
    """Estimates the share of positives among the unlabeled rows, from a classifier's held-out scores.

    After `fit`, `prior_` is that share, and `label_frequency_` the share of all positives that are labeled.

    Args:
        method: One of the estimators of `forelink screen`.
        classifier: What gives the scores.
        C: The inverse of the penalty on its weights.
        random_state: Of the folds, and of the methods that sample.
    """

    def __init__(
        self,
        method: Estimator = "bayes",
        *,
        classifier: Loss = "logistic",
        C: float = 1.0,
        random_state: RandomState = 0,
    ) -> None:
        self.method = method
        self.classifier = classifier
        self.C = C
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate from known positives and unlabeled rows."""
        options = _options(self.C, self.method, None, self.classifier, self.random_state)
        self.prior_ = self._problem(X, y).share(options)
        labeled = float(np.mean(np.asarray(y) == self.classes_[1]))
        self.label_frequency_ = labeled / (labeled + self.prior_ * (1 - labeled))
        return self


def _prior(prior: float | str) -> tuple[str, float | None]:
    return (prior, None) if isinstance(prior, str) else ("e1", prior)
