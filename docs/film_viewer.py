"""Films the README's animation from a real run. It needs Chromium and the `test` extra."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from bugbot_lessons import catalogue

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    script = catalogue.folder_of("wander") / "solution.py"
    for command in (
        ["run", script, "--task", "wander", "--seed", "1", "--record", "run.json"],
        ["watch", "run.json", "--html", "run.html"],
    ):
        subprocess.run([sys.executable, "-m", "bugbot_classroom", *command], cwd=folder, check=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 620}, device_scale_factor=0.8)
    page.goto(Path(folder, "run.html").as_uri())
    page.wait_for_selector("#rules li")
    frames = []
    for tenth in range(0, 891, 10):
        page.evaluate("time => { player.playing = false; player.seek(time); player.draw(); }", tenth / 10)
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))

palette = frames[-1].quantize(200)
film = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
durations = [120] * (len(film) - 1) + [3000]
film[0].save(
    Path(__file__).with_name("viewer.gif"), save_all=True, append_images=film[1:], duration=durations, loop=0
)
