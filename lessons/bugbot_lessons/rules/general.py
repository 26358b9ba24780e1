"""Rules that suit any task."""

import re
from typing import Annotated

import numpy as np
from msgspec import Meta

from bugbot.commands import LONG_WAIT, long_wait_hint
from bugbot_lessons.rules.rule import Amount, Evidence, Rule, Seconds, down, plural
from bugbot_server.recording import Check


class Finishes(Rule, frozen=True, tag="finishes"):
    """The script connects, lasts `seconds` (less `slack`), and ends by itself without an error."""

    seconds: Seconds = 0
    slack: Seconds = 1

    def check(self, run: Evidence) -> Check:
        name = f"runs for {self.seconds:g} s and finishes" if self.seconds else "finishes"
        recording, ending = run.recording, run.recording.ending
        lasted = down(recording.seconds)
        if ending is None:
            return Check(name, False, f"{lasted} s so far")
        if ending.kind == "error":
            hint = ending.hint or "Read the error, mend that line, and run the program again."
            return Check(name, False, f"crashed after {lasted} s: {ending.summary}", hint)
        if ending.kind == "stopped":
            slow = recording.longest_wait >= LONG_WAIT
            return Check(
                name, False, ending.summary, long_wait_hint(recording.longest_wait) if slow else ending.hint
            )
        if not recording.connected:
            hint = "Start your program with two lines: `from bugbot import *` and then `connect()`."
            return Check(name, False, "never connected to the robot", hint)
        if recording.seconds < self.seconds - self.slack - 1e-6:
            hint = f"Keep going until the time is up: `while clock() < {self.seconds:g}:`"
            return Check(name, False, f"ended early, after {lasted} s of {self.seconds:g}", hint)
        return Check(name, True, f"finished after {lasted} s")


class NoBumps(Rule, frozen=True, tag="no-bumps"):
    """The robot pushes on nothing from `after` seconds until the end."""

    after: Seconds = 0

    def check(self, run: Evidence) -> Check:
        name = "no late bumps" if self.after else "no bumps"
        contacts = run.recording.contacts
        late = [contact for contact in contacts if contact.end >= self.after]
        if not late:
            return Check(
                name, True, f"last bump at {down(contacts[-1].end)} s" if contacts else "never bumped"
            )
        first = max(late[0].start, self.after)
        longest = max(late, key=lambda contact: contact.end - contact.start)
        if longest.end - longest.start >= 3:
            message = f"kept pushing on something from {down(longest.start)} s to {down(longest.end)} s"
            return Check(name, False, message, "When bumped() is true, turn away before you drive on.", first)
        since = f" after {self.after:g} s" if self.after else ""
        message = f"{plural(len(late), 'bump')}{since}, starting at {down(first)} s"
        if run.recording.frame_times:
            hint = "Turn or stop sooner. A box off to one side can catch the robot, so look at all 8 columns."
        else:
            hint = (
                "Your program drives blind. Use tof_grid() or distance() to see things before you hit them."
            )
        return Check(name, False, message, hint, first)


class Drives(Rule, frozen=True, tag="drives"):
    """The robot really moves `cm` in the first `within` seconds."""

    cm: Amount
    within: Seconds

    def check(self, run: Evidence) -> Check:
        name = f"drives {self.cm:g} cm"
        times = run.poses[:, 0]
        driven = float(np.interp(self.within, times, run.driven))
        message = f"drove {down(driven, 0)} cm in the first {self.within:g} s"
        if driven >= self.cm:
            return Check(name, True, message, settled=float(times[np.searchsorted(run.driven, self.cm)]))
        hint = "Drive forward more of the time. Spinning on the spot and pushing on a box do not count."
        settled = self.within if times[-1] >= self.within else None
        return Check(name, False, f"{message}, and needs {self.cm:g}", hint, settled)


class Prints(Rule, frozen=True, tag="prints"):
    """The script prints a line `label: <number>`."""

    label: Annotated[str, Meta(min_length=1, max_length=60)]

    def check(self, run: Evidence) -> Check:
        name = f"prints {self.label}: <n>"
        pattern = rf"(?<!\w){re.escape(self.label)} ?:[ \t]*(-?\d{{1,12}}(?:\.\d{{1,12}})?)"
        numbers = re.findall(pattern, run.recording.text, re.IGNORECASE)
        if not numbers:
            hint = f'End your program with: print("{self.label}:", {self.label})'
            return Check(name, False, f"printed no line like `{self.label}: 3`", hint)
        truth = f"; the true count is {len(run.recording.contacts)}" if self.label == "bumps" else ""
        return Check(name, True, f"printed {self.label}: {numbers[-1]}{truth}")
