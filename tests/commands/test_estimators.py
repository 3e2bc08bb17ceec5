"""The filter and the topics inside scikit-learn."""

import pickle
import random

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from spamward import Filter, InputError, topics
from spamward.estimators import SpamClassifier, TopicClassifier

WORDS = {
    "loans": "mortgage refinance lender approval equity broker".split(),
    "garden": "tomato compost seedling trowel hedge shovel".split(),
}
SEEDS = {"loans": ["mortgage"], "garden": ["tomato"]}
_choose = random.Random(0).sample
NAMES = np.array(list(WORDS) * 40)
TEXTS = [" ".join(_choose(WORDS[name], 3)) for name in NAMES]
IS_SPAM = NAMES == "loans"


def test_the_filter_cross_validates_in_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(np.strings.upper), SpamClassifier())
    assert cross_val_score(pipeline, TEXTS, IS_SPAM, cv=2, scoring="roc_auc").tolist() == [1, 1]


@pytest.mark.parametrize(("spam", "ham"), [("spam", "ham"), (1, 0), (1, -1), ("junk", "wanted")])
def test_the_shipped_filter_gives_the_scores_of_scan_under_any_labels(sorted_mail, spam, ham):
    paths = sorted(sorted_mail.glob("*/*.eml"))
    labels = [spam if path.parent.name == "spam" else ham for path in paths]
    fitted = SpamClassifier(pretrained=True, threshold=None).fit(paths, labels)
    results = list(Filter().scan_many(paths))
    shares = fitted.predict_proba([path.read_bytes() for path in paths])
    assert shares[:, list(fitted.classes_).index(spam)] == pytest.approx([r.score for r in results])
    assert shares.sum(axis=1) == pytest.approx(1)
    assert list(fitted.predict(paths)) == [spam if r.verdict == "spam" else ham for r in results]
    assert list(fitted.decision_function(paths) > 0) == list(shares[:, 1] > 0.5)


def test_what_was_fitted_can_be_copied_and_saved_for_the_commands(tmp_path):
    spam = pickle.loads(pickle.dumps(SpamClassifier().fit(np.array(TEXTS)[:, None], IS_SPAM)))
    sorter = pickle.loads(pickle.dumps(TopicClassifier(SEEDS).fit(TEXTS)))
    spam.save(tmp_path)
    sorter.save(tmp_path)
    assert Filter(tmp_path).scan(TEXTS[0]).score == pytest.approx(spam.predict_proba(TEXTS)[0, 1])
    assert [each.topic for each in topics.load(tmp_path).label(TEXTS)] == list(
        sorter.predict(TEXTS)
    )
    with pytest.raises(NotFittedError):
        clone(spam).predict(TEXTS)


def test_topics_cross_validate_are_searched_and_feed_a_later_step():
    assert min(cross_val_score(TopicClassifier(SEEDS), TEXTS, NAMES, cv=2)) > 0.9
    search = GridSearchCV(TopicClassifier(SEEDS), {"method": ["tfidf", "spamward"]}, cv=2)
    assert search.fit(TEXTS, NAMES).best_params_ == {"method": "spamward"}
    pipeline = make_pipeline(TopicClassifier(SEEDS), LogisticRegression())
    assert pipeline.fit(TEXTS, IS_SPAM).score(TEXTS, IS_SPAM) > 0.9


def test_probabilities_agree_with_predictions_when_topics_may_abstain():
    sorter, texts = TopicClassifier(SEEDS, other=True).fit(TEXTS), ["lender", "hedge", "violin"]
    assert list(sorter.predict(texts)) == ["loans", "garden", "other"]
    assert list(sorter.classes_[sorter.predict_proba(texts).argmax(1)]) == list(
        sorter.predict(texts)
    )


@pytest.mark.parametrize(
    ("mail", "labels", "cause"),
    [
        (["a", "b"], ["x", "y"], "which class"),
        (["a", "b"], [1, 1], "two labels"),
        (np.array([["a", "b"]] * 2), [0, 1], "one column"),
        ([b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "b"], [0, 1], "Outlook"),
    ],
)
def test_unusable_data_is_refused(mail, labels, cause):
    with pytest.raises(InputError, match=cause):
        SpamClassifier().fit(mail, labels)
