"""The VL53L5CX, through the `vl53l5cx` package, which holds its firmware."""

from smbus2 import i2c_msg
from vl53l5cx.vl53l5cx import VL53L5CX, VL53L5CXException

from bugbot.depth import NOTHING
from bugbot.errors import PartError
from bugbot_server.hardware.board import Board, RetryingBus
from bugbot_server.profile import Depth

# 5 and 9 are sure. 6 and 10 are the first sight of something, which a turning robot must not ignore.
_SEEN = {5, 6, 9, 10}
_NEGATIVE_MM = 8192  # the package reads the chip's signed distances as unsigned
_UNWANTED = ("ambient_per_spad", "nb_spads_enabled", "signal_per_spad", "range_sigma_mm")
_ALSO_UNWANTED = ("reflectance_percent", "motion_indicator")


def zone_order(mounting: Depth) -> list[int]:
    """The chip's zone for each place in the grid."""
    rows = range(7, -1, -1) if mounting.flip_rows else range(8)
    columns = range(7, -1, -1) if mounting.flip_columns else range(8)
    return [
        8 * column + row if mounting.transpose else 8 * row + column for row in rows for column in columns
    ]


class Vl53l5cx:
    def __init__(self, wiring: Depth, board: Board) -> None:
        self._bus = RetryingBus(board.i2c(wiring.bus))
        self._order = zone_order(wiring)

    def start(self) -> None:
        # A full frame would hold the motors' bus for 32 ms.
        unwanted = {f"disable_{output}": True for output in _UNWANTED + _ALSO_UNWANTED}
        self._chip = chip = VL53L5CX(i2c_bus=self._bus, **unwanted)
        chip.i2c_msg = i2c_msg  # the package sets this only when it opens the bus itself
        try:
            if not chip.is_alive():
                raise PartError("the chip at 0x29 is not a VL53L5CX. A BNO055 must be strapped to 0x28")
            chip.init()
            chip.set_resolution(64)
            chip.set_ranging_frequency_hz(15)
            chip.start_ranging()
        except VL53L5CXException as error:
            raise PartError(f"it did not start (status {error})") from None

    def read(self) -> list[int] | None:
        try:
            if not self._chip.check_data_ready():
                return None
        except VL53L5CXException as error:
            raise PartError(f"it reports error {error}") from None
        frame = self._chip.get_ranging_data()
        return [_cm(frame.distance_mm[zone], frame.target_status[zone]) for zone in self._order]


def _cm(mm: float, status: int) -> int:
    if status not in _SEEN:
        return NOTHING
    return 1 if mm >= _NEGATIVE_MM else max(1, min(NOTHING, round(mm / 10)))
