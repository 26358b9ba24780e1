# Runs on the robot, in pocketpy: sets the drive, and prints readings for 0.4 s.
# The motors stop when it ends, so they stop if the daemon dies.
import bugbot


def _report(fwd, lat, rot, chores):
    robot = getattr(bugbot, "firmware", bugbot)  # as it was before any preamble
    robot.drive(fwd, lat, rot)
    for chore in chores:
        if len(chore) == 3:
            robot.led(chore[0], chore[1], chore[2])
        else:
            robot.servo(chore[0], chore[1])
    count = 0
    while robot.clock() < 0.4:
        numbers = robot.imu() + robot.position() + robot.velocity() + [robot.battery(), int(robot.bumped())]
        print("M " + " ".join([str(int(number * 100)) for number in numbers]))
        if count % 4 == 0:
            print("G " + " ".join([str(cm) for cm in robot.tof_grid()]))
        count += 1
        robot.wait(0.015)
