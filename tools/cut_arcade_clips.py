"""Cut the tests' short clips out of the long labelled ones.

python tools/cut_arcade_clips.py DIR
"""

import sys
from itertools import islice
from pathlib import Path

import av

from mspacbot.devices.files import read_images

OUT = Path(__file__).parents[1] / "tests/vision/clips"
CUTS = {
    "ready": ("maze3_a", 56, 64),
    "flashing_and_fruit": ("maze1_a", 430, 485),
    "tunnel_and_overlap": ("maze2_a", 395, 440),
    "eyes_and_overlap": ("maze3_a", 305, 350),
    "blue_walls": ("maze4_a", 540, 590),
}


def main():
    for name, (source, first, end) in CUTS.items():
        clip = Path(sys.argv[1]) / f"{source}.mkv"
        labels = clip.with_suffix(".jsonl").read_text().splitlines(keepends=True)
        (OUT / f"{name}.jsonl").write_text("".join(labels[first:end]))
        with av.open(OUT / f"{name}.mkv", "w") as video:
            stream = video.add_stream("libx264rgb", rate=30, options={"qp": "0"})
            stream.width, stream.height, stream.pix_fmt = 448, 576, "rgb24"
            for image, _ in islice(read_images(clip), first, end):
                video.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
            video.mux(stream.encode())


if __name__ == "__main__":
    main()
