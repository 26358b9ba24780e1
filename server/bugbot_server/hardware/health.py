"""Works out, from how each part is doing, which readings can be trusted and when to stop."""

from typing import Any

from bugbot_server.hardware.poller import Poller
from bugbot_server.profile import Profile

NAMES = {
    "motors": "drive",
    "depth": "depth sensor",
    "compass": "compass",
    "odometry": "odometry sensor",
    "bumper": "bumper",
    "battery": "battery gauge",
}


class Health:
    def __init__(self, profile: Profile, parts: dict[str, Poller[Any]]) -> None:
        self._profile, self._parts = profile, parts
        self._seen = {part: (poller.failures, poller.fault) for part, poller in parts.items()}
        feelers = (
            ["bumper"] if "bumper" in parts else [part for part in ("compass", "odometry") if part in parts]
        )
        odometry = ["odometry"] * ("odometry" in parts)
        self._needs = {
            "grid": ["depth"],
            "heading": ["compass"],
            "tilt": ["compass"],
            "position": ["compass", *odometry],
            "velocity": odometry,
            "bumped": feelers or ["bumper"],
            "battery": ["battery"],
        }

    def faults(self) -> dict[str, str]:
        """For each of the protocol's sensors that cannot be read, why."""
        why = {
            part: self._parts[part].fault if part in self._parts else self.not_fitted(name)
            for part, name in NAMES.items()
        }
        return {sensor: why[part] for sensor, parts in self._needs.items() for part in parts if why[part]}

    def new_failure(self) -> str:
        """What has gone wrong since the last call, even if it has come right again."""
        news = ""
        for part, poller in self._parts.items():
            failures_before, fault_before = self._seen[part]
            self._seen[part] = failures, fault = poller.failures, poller.fault
            if not fault_before and (fault or failures != failures_before):
                news = fault or poller.last_failure
        return news

    def problems(self, *parts: str) -> list[str]:
        """What is wrong with those of these parts that are fitted."""
        return [fault for part in parts if part in self._parts and (fault := self._parts[part].fault)]

    def not_fitted(self, name: str) -> str:
        return (
            f"This robot has no {name}. If you have fitted one, add it to the profile {self._profile.name}."
        )
