"""The list of readers. Each is imported when first asked for, so that none pays for another."""

from mspacbot.core.edition import Edition
from mspacbot.vision.parts import Vision


def vision_of(edition: Edition) -> Vision:
    return {"arcade": _arcade, "atari": _atari}[edition.name]()


def _arcade() -> Vision:
    from mspacbot.vision.arcade.parts import VISION

    return VISION


def _atari() -> Vision:
    from mspacbot.vision.atari.parts import VISION

    return VISION
