"""Runs a `bench` or headless game again, by giving the emulator the recorded moves."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from mspacbot.core.errors import InputError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.step import Step
from mspacbot.devices.terminal import with_progress
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import Origin, code_version

if TYPE_CHECKING:  # The emulators take long to import, and the viewer opens without them.
    from mspacbot.bench.rig import Rig


class NotRepeatableError(Exception):
    """The game cannot be run again. The message is a clause that says why."""


def origin_at(recording: Recording, frame: int) -> Origin | None:
    """The origin of a clip that begins at `frame`. None if an earlier move is not known."""
    if (origin := recording.header.origin) is None:
        return None
    held = [Joystick(int(digit)) for digit in origin.earlier_held]
    for segment in recording.segments_of(range(frame)):
        if segment.head.first != len(held):
            return None
        for row in segment.rows(as_outlines=True):
            held.append(Joystick[row["held"]] if "held" in row else held[-1])
    return Origin.of(origin.protocol, held[:frame]) if len(held) >= frame else None


def rig_at(recording: Recording, step: Step) -> tuple["Rig", Iterator[Frame], Origin]:
    """Run the game up to a step. Returns its rig, the frames from there on, and their origin."""
    from mspacbot.bench.match import Protocol
    from mspacbot.bench.rig import new_rig

    if recording.header.origin is None:
        raise NotRepeatableError("the recording does not say how to run its game again")
    if (origin := origin_at(recording, step.state.frame)) is None:
        raise NotRepeatableError("moves before that frame are lost")
    try:
        # Releases up to 0.3.0 left the clock alone, and their recordings lack the field.
        stored = {"any_clock": False} | origin.protocol
        protocol = Protocol.model_validate(stored | {"from_pixels": True})
        endless = protocol.model_copy(update={"max_frames": 2**62, "max_level": None})
        rig = new_rig(endless, recording.header.seed)
    except (ValueError, TypeError, AttributeError, InputError) as error:
        raise NotRepeatableError("this version cannot set up its game") from error
    # Each step tells what was held since the one before.
    moves = [*map(Joystick, map(int, origin.earlier_held)), step.state.held][1:]
    frames = rig.frames(with_progress(moves, "Running the game again"))
    first = next(frames, None)
    if first is None or not _shows_the_same(rig, first, step, recording):
        raise NotRepeatableError("the recorded moves no longer lead to the recorded picture")
    return rig, chain([first], frames), origin


def _shows_the_same(rig: "Rig", frame: Frame, step: Step, recording: Recording) -> bool:
    """Another version may have painted a simulated game otherwise, so its reading is compared."""
    from mspacbot.bench.rig import SimulatedRig
    from mspacbot.bench.simulation import reading_of

    if np.array_equal(frame.picture, step.frame):
        return True
    if not isinstance(rig, SimulatedRig) or recording.header.code == code_version():
        return False
    now, then = reading_of(rig.console), step.state
    places = {(each.x, each.y) for each in (then.player, *then.ghosts) if each}
    shown = {(each.x, each.y) for each in (now.player, *now.ghosts) if each}
    return now.score == then.score and bool(shown) and shown <= places
