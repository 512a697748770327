import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from forelink import pu

CLASSIFIERS = [
    pu.ElkanNotoClassifier(),
    pu.ElkanNotoClassifier("rescale"),
    pu.ElkanNotoClassifier("rescale", classifier="svm"),
    pu.ScarClassifier(),
    pu.SarEmClassifier(),
    pu.RiskClassifier(),
    pu.RiskClassifier("upu"),
]
METHODS = ["bayes", "bbe", "dedpul", "tice", "e1", "e2", "e3", "km1", "km2", "penl1"]


@parametrize_with_checks([*CLASSIFIERS, *map(pu.PriorEstimator, METHODS)])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def problem():
    """Two Gaussians, of which 30% of the positives are labeled."""
    rng = np.random.default_rng(0)
    truth = rng.random(1500) < 0.4
    rows = rng.normal(size=(1500, 5)) + 2.5 * truth[:, None]
    return rows, truth & (rng.random(1500) < 0.3), truth


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_classifiers_find_the_hidden_positives_in_dense_and_sparse_rows(problem, model):
    rows, labeled, truth = problem
    found = model.fit(rows, labeled).predict(rows)
    assert (found == truth).mean() > 0.88
    signs = model.fit(sparse.coo_array(rows), np.where(labeled, 1, -1)).predict(sparse.csc_matrix(rows))
    assert (signs == np.where(found, 1, -1)).mean() > 0.99


@pytest.mark.parametrize("method", ["bayes", "bbe", "dedpul", "tice", "km2"])
def test_priors_are_near_the_truth(problem, method):
    rows, labeled, truth = problem
    estimator = pu.PriorEstimator(method).fit(sparse.csr_array(rows), labeled)
    assert estimator.prior_ == pytest.approx(truth[~labeled].mean(), abs=0.08)
    assert estimator.label_frequency_ == pytest.approx(0.3, abs=0.08)


def test_a_pipeline_from_text():
    texts = [f"{'transporter membrane' if k % 2 else 'kinase nucleus'} word{k % 7}" for k in range(200)]
    model = make_pipeline(TfidfVectorizer(), pu.ElkanNotoClassifier(C=10)).fit(
        texts, [k % 6 == 1 for k in range(200)]
    )
    assert list(model.predict(["membrane transporter", "nucleus kinase"])) == [True, False]


@pytest.mark.parametrize(
    "model",
    [pu.ScarClassifier(1.5), pu.RiskClassifier("pn"), pu.PriorEstimator("guess"), pu.SarEmClassifier(C=0)],
)
def test_wrong_settings_are_refused(problem, model):
    with pytest.raises(ValueError, match=r"must be|one of|Choose from"):
        model.fit(*problem[:2])
