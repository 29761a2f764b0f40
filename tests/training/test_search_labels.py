"""The labels that measure the judge are of articles that it was not fitted on."""

from training.fit_judge import LABELLED_FOLD, TESTED_FOLD
from training.rivals import TRAIN_FILES, read_labels, read_uses


def test_labels_keep_to_their_folds(shared_data):
    folds = {use.key: use.fold for use in read_uses(shared_data, TRAIN_FILES)}
    assert {folds[row] for row, _ in read_labels("matches")} == {LABELLED_FOLD}
    tested = [row for name in ("matches-test", "namesakes-test") for row, _ in read_labels(name)]
    assert {folds[row] for row in tested if "-dev:" not in row} == {TESTED_FOLD}
