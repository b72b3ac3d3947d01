import math

import numpy as np
import pytest

from cosim.support.elementary import exp, log
from cosim.support.jit import kernel


@kernel
def fill(values, exponentials, logarithms):
    for at, value in enumerate(values):
        exponentials[at], logarithms[at] = exp(value), log(math.exp(value))


def test_they_are_good_to_nine_digits_over_their_whole_range():
    values = np.concatenate([np.linspace(-700, 700, 20_001), np.linspace(-1, 1, 2001)])
    exponentials, logarithms = np.zeros((2, len(values)))
    fill(values, exponentials, logarithms)
    assert exponentials == pytest.approx(np.exp(values), rel=1e-9, abs=0)
    assert logarithms == pytest.approx(values, rel=0, abs=1e-9)
