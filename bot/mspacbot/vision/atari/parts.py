"""How the Atari edition is seen."""

from mspacbot.vision.atari.calibrator import AtariCalibrator
from mspacbot.vision.atari.normaliser import AtariNormaliser
from mspacbot.vision.atari.paint import paint_state, sample_picture
from mspacbot.vision.atari.track.tracker import Tracker
from mspacbot.vision.parts import Vision

VISION = Vision(AtariNormaliser, Tracker, AtariCalibrator, sample_picture, paint_state)
