import math
import random

import pytest

from assistant.answering import chooser
from benchmarks import fit_chooser
from benchmarks.fit_chooser import Asked, Seen


def test_the_stored_trees_give_what_was_fitted_also_with_a_signal_missing():
    chance = random.Random(0)

    def asked():
        signals = {"logit": chance.uniform(-5, 5), "match": chance.random()}
        seen = Seen(signals, signals["logit"] > 0, False, False, "")
        return Asked("site", {}, [seen], "right")

    trees = fit_chooser.fit([asked() for _ in range(400)])
    assert trees.probability({"logit": 3, "match": 0.5}) > 0.9 > 0.1 > trees.probability({"logit": -3, "match": 0.5})
    assert (
        trees.probability({"match": 0.5})
        == trees.probability({"logit": math.nan, "match": 0.5})
        == pytest.approx(0.5, abs=0.2)
    )


def test_every_signal_with_a_direction_is_one_that_the_shipped_chooser_has():
    assert set(chooser.chooser().signals.tolist()) >= fit_chooser.RISING | fit_chooser.FALLING
