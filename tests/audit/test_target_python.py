"""Functions and scikit-learn pipelines as targets."""

import math
import sys

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from spamward import InputError
from spamward.audit.targets import as_target, open_target

_TEXTS = ["cheap pills", "free pills now", "lunch on monday", "monday minutes"]


def fitted(classifier, spam="spam", ham="ham"):
    return make_pipeline(CountVectorizer(), classifier).fit(_TEXTS, [spam, spam, ham, ham])


def verdicts(target):
    return [score >= target.cut for score in target.score_texts(_TEXTS)]


@pytest.mark.parametrize("classifier", [LogisticRegression, MultinomialNB, LinearSVC])
@pytest.mark.parametrize(
    "names", [("spam", "ham"), (1, 0), (1, -1), (True, False), ("Junk", "ok"), ("bad", "ham")]
)
def test_pipelines_keep_their_own_verdicts(classifier, names):
    assert verdicts(as_target(fitted(classifier(), *names))) == [True, True, False, False]


def test_a_sure_pipeline_still_tells_texts_apart():
    pipeline = fitted(MultinomialNB())
    texts = ["pills " * 60, "pills " * 70]
    assert (pipeline.predict_proba(texts)[:, 1] == 1).all()
    low, high = as_target(pipeline).score_texts(texts)
    assert high - low == pytest.approx(10 * math.log(3))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: fitted(MultinomialNB(), "a", "b"), "which class"),
        (lambda: fitted(MultinomialNB(), 2, 3), "which class"),
        (lambda: make_pipeline(CountVectorizer(), LinearSVC()), "fitted"),
        (lambda: MultinomialNB().fit([[0, 1], [1, 0]], [0, 1]), "vectorizer"),
        (lambda: LinearSVC, "is not a Filter"),
        (lambda: 3, "is not a Filter"),
    ],
)
def test_what_cannot_be_audited_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        as_target(make())


@pytest.mark.parametrize(
    ("spam", "ham"),
    [(0.9, 0.1), (True, False), (1, 0), ("spam", "ham"), (np.array([0.9]), np.float32(0))],
)
def test_a_function_may_answer_in_several_ways(spam, ham):
    target = as_target(lambda text: spam if "pills" in text else ham)
    assert verdicts(target) == [True, True, False, False]


@pytest.mark.parametrize("answer", [None, 7.5, -1, math.nan, "perhaps", [0.2, 0.8]])
def test_any_other_answer_is_an_error(answer):
    target = as_target(lambda _: answer)
    assert math.isnan(target.score_texts(["a"])[0])
    assert "it returned" in target.last_error


def test_an_exception_fails_only_its_text():
    def touchy(text):
        if "pills" in text:
            raise TimeoutError("too slow")
        return text

    pipeline = make_pipeline(CountVectorizer(preprocessor=touchy), MultinomialNB())
    for each in (lambda text: bool(touchy(text)), pipeline.fit(["aa", "bb"], [0, 1])):
        target = as_target(each)
        assert np.isnan(target.score_texts(_TEXTS)).tolist() == [True, True, False, False]
        assert target.last_error == "TimeoutError: too slow"


def test_a_function_gets_the_disguises():
    seen = []
    as_target(lambda text: seen.append(text) or 0.5).score(["Subject: a\n\nｆｒ\u200bее".encode()])
    assert seen == ["a\nｆｒ\u200bее"]


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "my_filter.py").write_text("def judge(text):\n    return 'pills' in text\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "path_importer_cache", {})
    yield
    sys.modules.pop("my_filter", None)


def test_scores_outlive_a_run_only_under_a_version(module):
    first, second = (open_target("python:my_filter:judge") for _ in range(2))
    assert verdicts(first) == [True, True, False, False]
    assert first.identity != second.identity and not first.is_cacheable
    one, same, other = (open_target(f"python:my_filter:judge#{each}") for each in "aab")
    assert one.identity == same.identity != other.identity and one.is_cacheable


@pytest.mark.parametrize(
    ("path", "cause"),
    [("model.pkl", "pickle"), ("my_filter.py:judge", "MODULE"), ("my_filter:nope", "nope")],
)
def test_a_wrong_path_is_explained(module, path, cause):
    with pytest.raises(InputError, match=cause):
        open_target(f"python:{path}")
