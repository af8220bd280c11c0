"""The colours that the arcade game is drawn with."""

import numpy as np

from mspacbot.core.arrays import Rgb

PALETTE: Rgb = np.zeros((256, 3), dtype=np.uint8)
