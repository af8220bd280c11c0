"""How the arcade edition is seen."""

from mspacbot.vision.arcade.calibrator import ArcadeCalibrator
from mspacbot.vision.arcade.normaliser import ArcadeNormaliser
from mspacbot.vision.arcade.paint import paint_state
from mspacbot.vision.arcade.sample import sample_picture
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.parts import Vision

VISION = Vision(ArcadeNormaliser, Tracker, ArcadeCalibrator, sample_picture, paint_state)
