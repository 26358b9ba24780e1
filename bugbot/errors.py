"""Every error that bugbot raises. Each message says what went wrong and what to do."""


class BugBotError(Exception):
    """Something went wrong with the robot, or with what it was asked to do."""

    code = "refused"
    """The error's name on the wire."""


class BadValueError(BugBotError, ValueError):
    """A command was given something that it cannot use."""

    code = "bad-value"


class BadFileError(BugBotError, ValueError):
    """A mat, task, profile, recording or other file cannot be used."""


class NotConnectedError(BugBotError):
    """There is no run: `connect()` was not called, or the run is over."""

    code = "no-run"


class NoAnswerError(BugBotError, ConnectionError):
    """The robot did not answer in time."""


class NotPairedError(BugBotError, ConnectionError):
    """The robot is there, but does not know this computer."""


class BusyError(BugBotError):
    """Another script is driving the robot."""

    code = "busy"


class LateError(BugBotError, ConnectionError):
    """A command reached the robot too late to be safe, and was not carried out."""

    code = "late"


class PartError(BugBotError):
    """A part of the robot is not fitted, or is not working."""

    code = "part"


class ProtocolError(BugBotError):
    """A message does not follow the wire protocol."""

    code = "protocol"


class NotInstalledError(BugBotError, ImportError):
    """An optional library is missing."""


def from_code(code: str, message: str) -> BugBotError:
    """The error that a server's reply stands for."""
    for kind in (BadValueError, NotConnectedError, BusyError, LateError, PartError, ProtocolError):
        if kind.code == code:
            return kind(message)
    return BugBotError(message)
