"""Passes a hosted script's requests on to a robot elsewhere, and keeps a copy of that robot's recording."""

from contextlib import suppress
from time import monotonic

from bugbot import protocol
from bugbot.choose import Choice
from bugbot.errors import BugBotError
from bugbot.protocol import Message
from bugbot_server import recording_file, tail
from bugbot_server.recording import Recording

_LOG_EVERY = 0.1


class Relay:
    def __init__(self, choice: Choice, watched: bool) -> None:
        self.description = choice.description
        self.recording = Recording()
        self.shares_recording = True
        """False for a simulator, whose recording holds the true state."""
        self._choice, self._watched = choice, watched
        self._run: str | None = None
        self._logged_at = 0.0

    def ask(self, request: Message) -> Message:
        protocol.check_request(request)
        ending = any(command[0] == "end" for command in request.get("do", ()))
        if "hello" in request:
            request["hello"]["expect"] = self._choice.expect
        elif ending or monotonic() - self._logged_at > _LOG_EVERY:
            request["log"], self._logged_at = "watched" if self._watched else "plain", monotonic()
        reply = self._choice.link.ask(request)
        if "run" in reply:
            self._run, self.recording = reply["run"], Recording(connected=True)
            self.shares_recording = not reply["robot"]["lockstep"]
        elif ending:
            self._run = None
        if "log" in reply:
            tail.merge(self.recording, recording_file.from_json(reply.pop("log")))
        self.recording.seconds = reply.get("clock", self.recording.seconds)
        return reply

    def close(self) -> None:
        """End the run, which stops the motors, if the script has not."""
        if self._run:
            with suppress(BugBotError):
                self.ask({"v": protocol.VERSION, "run": self._run, "do": [["end", None]]})
        self._run = None
        self._choice.link.close()
