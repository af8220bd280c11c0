import struct
import zlib
from itertools import islice

import av
import numpy as np
import pytest
from PIL import Image

from mspacbot import InputError
from mspacbot.devices.files import read_images


def flat(shade):
    return Image.new("RGB", (32, 24), (shade, shade, shade))


def shades_and_times(path):
    images, times = zip(*read_images(path), strict=True)
    assert {(image.shape, image.dtype.name) for image in images} == {((24, 32, 3), "uint8")}
    return [int(image[0, 0, 0]) for image in images], list(times)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "P"])
def test_every_kind_of_png_reads_as_rgb_under_any_name(tmp_path, mode):
    flat(102).convert(mode).save(tmp_path / "écran de jeu.png")
    assert shades_and_times(tmp_path / "écran de jeu.png") == ([102], [0])


def test_a_folder_reads_in_numeric_order_and_skips_other_files(tmp_path):
    for number in (10, 2, 1):
        flat(number).save(tmp_path / f"shot{number}.PNG")
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "._shot1.PNG").write_text("left by macOS")
    assert shades_and_times(tmp_path) == ([1, 2, 10], [0, 1 / 60, 2 / 60])


def test_a_gif_keeps_its_timing(tmp_path):
    more = [flat(50), flat(90)]
    flat(10).save(tmp_path / "a.gif", save_all=True, append_images=more, duration=[20, 50, 20])
    assert shades_and_times(tmp_path / "a.gif") == ([10, 50, 90], pytest.approx([0, 0.02, 0.07]))


@pytest.mark.parametrize("name", ["vidéo 1.mp4", "http:clip.mkv"])
def test_a_video_keeps_its_timing(tmp_path, monkeypatch, name):
    with av.open(str(tmp_path / name), "w") as video:
        stream = video.add_stream("h264", 25, width=32, height=24)
        for shade in (40, 120, 200):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.array(flat(shade)))))
        video.mux(stream.encode())
    monkeypatch.chdir(tmp_path)
    shades, times = shades_and_times(name)
    assert shades == pytest.approx([40, 120, 200], abs=4)
    assert times == pytest.approx([0, 0.04, 0.08])


def png_claiming(path, width, height):
    flat(0).save(path)
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def half_a_png(path):
    Image.effect_noise((64, 64), 50).save(path)
    path.write_bytes(path.read_bytes()[:900])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "holds no images"),
        (lambda path: path.write_text("Dear diary\n" * 500), "not an image or a video"),
        (half_a_png, "damaged image"),
        (lambda path: png_claiming(path, 10_000, 10_000), "more than 80,000,000 pixels"),
        (lambda path: png_claiming(path, 60_000, 60_000), "more than 80,000,000 pixels"),
    ],
)
def test_a_file_that_cannot_be_used_gets_a_clear_message(tmp_path, make, message):
    make(tmp_path / "shot.png")
    with pytest.raises(InputError, match=message):
        list(read_images(tmp_path / "shot.png"))


def corner_mark():
    """A picture that changes under every turn and mirroring."""
    image = flat(0)
    image.paste((255, 255, 255), (0, 0, 16, 8))
    return image


@pytest.mark.parametrize(
    ("orientation", "shown"), [(2, np.fliplr), (6, lambda image: np.rot90(image, -1))]
)
def test_a_photo_is_turned_as_its_exif_says(tmp_path, orientation, shown):
    exif = Image.Exif()
    exif[0x112] = orientation
    corner_mark().save(tmp_path / "a.jpg", exif=exif)
    [(image, _)] = read_images(tmp_path / "a.jpg")
    assert np.array_equal(image > 127, shown(np.array(corner_mark())) > 127)


def write_video(path, frames, sound_seconds=0):
    with av.open(str(path), "w") as video:
        stream = video.add_stream("h264", 25, {"g": "1"}, width=32, height=24)
        sound = sound_seconds and video.add_stream("pcm_s16le", 8000, layout="mono")
        for _ in range(frames):
            video.mux(stream.encode(av.VideoFrame.from_image(corner_mark())))
        video.mux(stream.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(
                np.zeros((1, 8000 * sound_seconds), "i2"), layout="mono"
            )
            silence.sample_rate, silence.pts = 8000, 0
            video.mux(sound.encode(silence))


@pytest.mark.parametrize(
    ("turn", "shown"),
    [
        ((0, 1, -1, 0), lambda image: np.rot90(image, -1)),
        ((0, -1, 1, 0), np.rot90),
        ((-1, 0, 0, 1), np.fliplr),
        ((0, 1, 1, 0), lambda image: image.swapaxes(0, 1)),
    ],
)
def test_a_video_is_turned_and_mirrored_as_its_matrix_says(tmp_path, turn, shown):
    def matrix(a, b, c, d):
        return struct.pack(">9i", a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30)

    write_video(path := tmp_path / "a.mp4", 1)
    before, _, after = path.read_bytes().rpartition(matrix(1, 0, 0, 1))  # The track's.
    path.write_bytes(before + matrix(*turn) + after)
    [(image, _)] = read_images(path)
    assert np.array_equal(image > 127, shown(np.array(corner_mark())) > 127)


def test_a_cut_off_video_gives_its_frames_and_then_says_so(tmp_path):
    write_video(path := tmp_path / "a.mkv", 100)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    images = read_images(path)
    assert len(list(islice(images, 10))) == 10
    with pytest.raises(InputError, match=r"cut off after .* of its 4.0 seconds"):
        list(images)


def test_a_video_whose_sound_is_longer_is_not_cut_off(tmp_path):
    write_video(tmp_path / "a.mkv", 5, sound_seconds=3)
    assert len(list(read_images(tmp_path / "a.mkv"))) == 5
