import pytest
from hypothesis import given
from hypothesis import strategies as st

from spamward.engine.metrics import measure

scores = st.lists(st.sampled_from([0.0, 0.2, 0.5, 0.7, 1.0]), min_size=1, max_size=20)


def test_counts_and_rates_of_a_worked_example():
    found = measure([True, True, True, False, False], [0.9, 0.8, 0.3, 0.6, 0.1])
    assert found[:4] == (2, 1, 1, 1)
    assert found[4:] == pytest.approx((3 / 5, 2 / 3, 2 / 3, 2 / 3, 5 / 6, 2 / 3, 2 / 3))


@given(scores, scores)
def test_auc_is_the_share_of_pairs_in_the_right_order(spam, ham):
    pairs = [(high > low) + (high == low) / 2 for high in spam for low in ham]
    found = measure([True] * len(spam) + [False] * len(ham), spam + ham)
    assert found.auc == pytest.approx(sum(pairs) / len(pairs))


def test_recall_at_one_percent_lets_one_ham_in_a_hundred_pass():
    found = measure([True] + [False] * 100, [0.8, 0.9] + [0.1] * 99)
    assert (found.recall_at_fpr_1_percent, found.recall_at_fpr_0_1_percent) == (1, 0)


def test_one_class_gives_no_ranking():
    found = measure([False, False], [0.1, 0.2])
    assert (found.accuracy, found.recall, found.auc) == (1, None, None)
