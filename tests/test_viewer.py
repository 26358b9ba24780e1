"""The pages, in a real browser."""

import contextlib
import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from bugbot import places
from bugbot_server import recording_file
from helpers import BUGBOT, background, cli, eventually, python, read_until, write
from rigs import daemon, motors_off

SPIN = "turn_right(40); wait(3000)"
NASTY = '</script><script>window.hacked = 1</script><img src=x onerror="window.hacked = 1">'
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program and not os.environ.get("CI"):
        pytest.skip("install Chromium to test the pages")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", errors.append)
        yield tab
        assert not errors and tab.evaluate("window.hacked") is None


@contextlib.contextmanager
def watching(page, *command):
    with background([*BUGBOT, *command, "--no-browser"]) as process:
        page.goto(read_until(process, r"http\S+")[0])
        yield process


def seconds(page, name="clock"):
    return float(page.inner_text(f"#{name}").removesuffix(" s") or 0)


def settled(read):
    """A value, once it has stopped changing."""
    before = None
    while before != (before := read()):
        time.sleep(0.4)
    return before


def test_a_live_run_moves_and_pause_speed_scrub_and_stop_work(page):
    with (
        watching(page, "sim"),
        background([sys.executable, write("a.py", f"print({NASTY!r})\n" + SPIN)]) as script,
    ):
        expect(page.locator("#status")).to_have_text("A program is driving")
        expect(page.locator("#output")).to_have_text(NASTY)
        expect(page.locator("#rules li")).to_have_count(5)
        looks = lambda: (page.inner_text("#grid"), page.evaluate("mat.toDataURL()"))  # noqa: E731
        first = looks()
        eventually(lambda: all(now != then for now, then in zip(looks(), first, strict=True)))

        page.click("#play")
        paused_at = settled(lambda: seconds(page, "length"))
        assert script.poll() is None and paused_at < 60
        page.select_option("#speed", "20")
        page.keyboard.press("Space")
        eventually(lambda: seconds(page) > paused_at + 30)

        page.fill("#scrub", "2.5")
        expect(page.locator("#clock")).to_have_text("2.5 s")
        assert int(page.inner_text("#heading")[:-1]) == pytest.approx(2.4 * 48, rel=0.08)

        page.click("#stop")
        assert script.wait(30) == 1 and "stopped with the Stop button" in script.stdout.read()
        expect(page.locator("#verdict")).to_have_text("failed")

        page.keyboard.down("ArrowRight")
        expect(page.locator("#rules-panel")).to_be_hidden()
        eventually(lambda: 20 < int(page.inner_text("#heading")[:-1]) < 340)
        page.keyboard.up("ArrowRight")
        assert page.evaluate("document.documentElement.scrollHeight") <= 768


def test_watching_pausing_and_a_stalled_browser_change_nothing(page):
    write("a.py", "while clock() < 6: drive(70, 0, 20); wait(0.3); print(distance(), position())")
    cli("run", "a.py", "--task", "wander", "--record", "alone.json")
    with watching(
        page, "run", "a.py", "--task", "wander", "--watch", "--speed", 3, "--record", "seen.json"
    ) as run:
        eventually(lambda: seconds(page) > 0.5)
        page.keyboard.press("Space")
        settled(lambda: seconds(page, "length"))
        page.keyboard.press("Space")
        page.evaluate("() => { const until = Date.now() + 1000; while (Date.now() < until); }")
        run.wait(60)
        expect(page.locator("#verdict")).to_have_text("failed")
    assert Path("seen.json").read_bytes() == Path("alone.json").read_bytes()


def test_stop_stops_a_real_robot_and_its_script(page):
    write("a.py", "while True:\n try: turn_right(40); wait(1)\n except BaseException: pass")
    with daemon() as robot, watching(page, "run", "a.py", "--robot", robot.address, "--watch") as run:
        expect(page.locator("#where")).to_contain_text("its own odometry")
        expect(page.locator("#grid div").first).not_to_be_empty()
        eventually(lambda: robot.rig.powered and 20 < int(page.inner_text("#heading")[:-1]) < 340)
        page.click("#stop")
        motors_off(robot)
        assert run.wait(30) == 1 and "Stop button" in run.stdout.read()


def test_the_last_run_exports_to_one_file_that_plays_offline(page):
    assert "no run to watch" in cli("watch").stderr
    script = (
        f"led('red'); show({NASTY[:50]!r}, [[1]]); show('__proto__', 1); wait(1); print({NASTY!r}); wait(1)"
    )
    assert python(write("a.py", script)).stderr.splitlines()[-1].endswith("bugbot watch")
    assert recording_file.load(places.last_run()).seconds == pytest.approx(2)
    cli("watch", "--html", "run.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.context.set_offline(True)
    page.goto(Path("run.html").absolute().as_uri())
    expect(page.locator("#clock")).to_have_text("2.0 s")
    expect(page.locator("#output")).to_have_text(NASTY)
    expect(page.locator("#drawings h2 span")).to_have_text([NASTY[:50], "__proto__"])
    page.keyboard.press("Home")
    expect(page.locator("#output")).to_be_empty()
    assert len(requests) == 1
    page.context.set_offline(False)
    with watching(page, "watch"):
        expect(page.locator("#length")).to_have_text("2.0 s")


def test_a_report_leads_to_each_student_s_runs(page):
    write("class/=1+1 <b>.py", f"print({NASTY!r}); forward(100); wait(9)")
    write("class/other.py", "")
    cli("grade", "class", "--task", "wander", "--runs", 2, "--out", "marks")
    page.goto(Path("marks/report.html").absolute().as_uri())
    page.get_by_text("=1+1 <b>.py").click()
    expect(page.locator("#output")).to_have_text(NASTY)
    page.get_by_role("button", name="seed 2").click()
    expect(page.locator("#where")).to_have_text("mat wander, seed 2")
    assert int(page.inner_text("#tally")) > 0 and "other.py" not in page.content()


def test_a_class_shares_one_simulator(page):
    command = [
        *BUGBOT,
        "sim",
        "--share",
        "--host",
        "127.0.0.1",
        "--port",
        0,
        "--seats",
        3,
        "--task",
        "square",
    ]
    with background([*command, "--speed", "max", "--no-browser"]) as simulator:
        codes = [read_until(simulator, r"pair (\S+)")[1] for _ in range(3)]
        page.goto(read_until(simulator, r"http\S+")[0])
        square = (
            "import sys; sys.modules['pybullet'] = None\nfor side in range({}): forward(50, 30); turn(90)"
        )
        for seat, sides in enumerate((4, 1)):
            cli("pair", codes[seat], "--name", f"seat{seat}")
            done = python(
                write("a.py", square.format(sides)), env=os.environ | {"BUGBOT_ROBOT": f"seat{seat}"}
            )
        expect(page.locator(".seat .pill")).to_have_text(["passed", "failed", ""])
        first_seat_s_code_at_the_second = codes[1].split("/")[0] + "/" + codes[0].split("/")[1]
        assert "refused" in cli("pair", first_seat_s_code_at_the_second).stderr
        page.goto(page.get_attribute("text=Pairing codes", "href"))
        expect(page.locator("body")).to_contain_text(codes[2])
        page.goto(done.stderr.split("Watch at ")[1].strip())
        expect(page.locator("h1")).to_have_text("Seat 2")
        expect(page.locator("#rules")).to_contain_text("missed corner 2")
