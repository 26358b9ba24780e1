"""The mat from above, as an array of pixels."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bugbot.geometry import turned
from bugbot.sailing.courses import COURSES
from bugbot_server.recording import Recording

SIZE = 480
_TRAIL_POSES = 2000


def picture(recording: Recording) -> NDArray[np.uint8]:
    mat = recording.mat
    assert mat
    scale = (SIZE - 16) / max(mat.width, mat.length)

    def pixel(
        x: float, y: float, right: float = 0, ahead: float = 0, heading: float = 0
    ) -> tuple[float, float]:
        east, north = turned(right, ahead, heading)
        x, y = x + east, y + north
        return SIZE / 2 + (x - mat.width / 2) * scale, SIZE / 2 - (y - mat.length / 2) * scale

    image = Image.new("RGB", (SIZE, SIZE), "#2b3440")
    draw = ImageDraw.Draw(image)
    draw.rectangle([pixel(0, mat.length), pixel(mat.width, 0)], "#f4f1ea")
    if (course := COURSES.get(mat.name)) and math.isfinite(course.piers):
        for side in (-1, 1):
            x = mat.width / 2 + side * course.piers * course.cm_a_unit
            draw.line([pixel(x, 0), pixel(x, mat.length)], "#a0692c", 3)
    for box in mat.boxes:
        corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]
        draw.polygon(
            [pixel(box.x, box.y, a * box.width, b * box.length, box.angle) for a, b in corners], "#c8a06a"
        )
    poses = np.reshape(recording.poses[-4 * _TRAIL_POSES :], (-1, 4)) / 1000
    draw.line([pixel(x, y) for _, x, y, _ in poses], "#56b4e9", 2)
    for contact in recording.contacts:
        draw.circle(pixel(contact.x, contact.y), 4, "#d55e00")
    _, x, y, heading = poses[-1]
    radius = recording.build.diameter / 2
    draw.circle(pixel(x, y), radius * scale, "#0072b2")
    draw.line([pixel(x, y), pixel(x, y, 0, radius, heading)], "white", 3)
    return np.array(image)
