"""Play uses the sprites of its profile."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from mspacbot.core.errors import InputError
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.palette import PALETTE, Colour
from mspacbot.editions.atari.shapes import template
from mspacbot.vision.atari.normalise.templates import art_of
from mspacbot.vision.atari.paint import sample_picture
from mspacbot.vision.lens import Lens

STORED = Path(__file__).parents[1] / "stored" / "0.2.0" / "atari-profile"
CORNER = np.zeros((10, 8), dtype=np.bool_)
CORNER[:, :2] = CORNER[7:9] = True


@pytest.fixture
def profile(tmp_path):
    return shutil.copytree(STORED, tmp_path / "profile")


def test_templates_cut_in_a_blur_give_the_cartridges_own_shapes():
    templates = {file.stem: np.array(Image.open(file)) for file in STORED.glob("templates/*")}
    assert len(templates) >= 11
    assert art_of(templates, Blur(brightness=(0.1, 0.5), colour=(0.1, 0.5))) == {}


@pytest.mark.parametrize("size", [(160, 210), (480, 420), (700, 560)])
def test_a_ghost_of_other_art_is_read_by_its_template_at_any_size(profile, size):
    usual = sample_picture(0)
    other = usual.copy()
    other[51:61, 70:78] = np.where(CORNER, Colour.RED_GHOST, Colour.FLOOR)
    assert np.array_equal(usual[51:61, 70:78] == Colour.RED_GHOST, template("ghost"))
    Image.fromarray(PALETTE[other[50:62, 69:79]]).save(profile / "templates/red_ghost_0.png")
    image = cv2.resize(PALETTE[other], size)

    def ghost_read_with(profile):
        return Lens(profile).look(image) == Colour.RED_GHOST

    assert np.array_equal(ghost_read_with(profile), usual == Colour.RED_GHOST)
    assert not np.array_equal(ghost_read_with(STORED), usual == Colour.RED_GHOST)


def test_a_template_of_the_wrong_size_is_refused_by_name(profile):
    Image.new("RGB", (5, 5)).save(profile / "templates/red_ghost_0.png")
    with pytest.raises(InputError, match=r"red_ghost_0\.png should be 10×12"):
        Lens(profile).look(PALETTE[sample_picture(0)])
