import numpy as np
import pytest

from assistant.questions import regression


@pytest.mark.parametrize("size", [1, 256, 600])
def test_the_inverse_by_blocks_is_numpys(size):
    points = np.random.default_rng(size).normal(size=(size, 40)).astype(np.float32)
    kernel = points @ points.T
    curvature = regression._CURVATURE * kernel.astype(float) + regression.PENALTY * np.eye(size)
    np.testing.assert_allclose(regression._inverse(kernel), np.linalg.inv(curvature), rtol=1e-5, atol=1e-6)
