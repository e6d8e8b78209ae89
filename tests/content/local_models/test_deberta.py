import numpy as np

from content.local_models.deberta import _quantised


def test_no_two_neighbouring_products_overflow_sixteen_bits():
    matrix = np.random.default_rng(0).normal(size=(768, 500)).astype(np.float32)
    matrix[:, 0] = 0
    whole, scale = _quantised(matrix)
    assert np.abs(whole[::2].astype(int) + whole[1::2]).max() * 255 < 2**15
    assert (np.abs(whole * scale - matrix) <= scale * 0.501).all()
