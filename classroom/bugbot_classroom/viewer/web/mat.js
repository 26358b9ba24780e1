// The mat from above.
const TRAIL_POSES = 6000, RECENT_SECONDS = 8, OLD_EPISODES = 8, ZONE = 45 / 8, FRESH = 0.6;

function drawMat(canvas, run, time, { small = false } = {}) {
  const { pen, width, height, em } = freshPen(canvas);
  const robot = run.poseAt(time), course = run.courseAt(time);
  if (!robot || !width) return;
  const area = run.mat ? { x: 0, y: 0, width: run.mat.width, length: run.mat.length } : areaOfPath(run);
  const wall = small ? 3 : 0.6 * em, scale = Math.min((width - 2 * wall) / area.width, (height - 2 * wall) / area.length);
  /** The pixel of a place, or of a point `reach` cm from it along a bearing. */
  const pixel = ({ x, y }, bearing = 0, reach = 0) => [
    width / 2 + (x + reach * Math.sin(radians(bearing)) - area.x - area.width / 2) * scale,
    height / 2 - (y + reach * Math.cos(radians(bearing)) - area.y - area.length / 2) * scale,
  ];
  const view = { pen, pixel, scale, em, small, area };

  pen.save();
  drawFloor(view, wall, run.mat, course);
  if (course) drawCourse(view, course, robot, run.mat);
  if (!small && (!course || time - run.frameAt(time)?.time < FRESH)) drawCone(view, run, time, robot);
  for (const box of run.mat?.boxes ?? []) drawBox(view, box);
  drawTrail(view, run, time, robot);
  for (const [, , x, y] of run.contacts.slice(0, happened(time, run.contacts)).slice(-500)) drawBump(view, run.onMat(x, y));
  drawRobot(view, run, time, robot);
  pen.restore();
}

/** With no mat to go by, a square that holds the whole path, and grows in steps so that it does not jitter. */
function areaOfPath(run) {
  const seen = run.extent ??= { poses: 0, reach: 0 };
  for (; seen.poses < run.poseCount; seen.poses++) {
    const { x, y } = run.pose(seen.poses);
    seen.reach = Math.max(seen.reach, Math.abs(x), Math.abs(y));
  }
  const half = Math.max(60, 20 * Math.ceil((seen.reach + 10) / 20));
  return { x: -half, y: -half, width: 2 * half, length: 2 * half };
}

function drawFloor({ pen, pixel, scale, area, small, em }, wall, mat, course) {
  const [left, top] = pixel({ x: area.x, y: area.y + area.length }), width = area.width * scale, height = area.length * scale;
  pen.fillStyle = mat ? "#33424f" : "#c5ced6";
  pen.beginPath();
  pen.roundRect(left - wall, top - wall, width + 2 * wall, height + 2 * wall, wall);
  pen.fill();
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
  Object.assign(pen, { fillStyle: course ? "#dff0fa" : "#fbf9f4" }).fill();
  if (small) return;
  const cm = [10, 50, 100, 1000, 10000].find(each => each * scale > 18) ?? 1e6;
  for (let at = cm * scale; at < width; at += cm * scale) stroke(pen, [[left + at, top], [left + at, top + height]], "#0000000f", 1);
  for (let at = cm * scale; at < height; at += cm * scale) stroke(pen, [[left, top + height - at], [left + width, top + height - at]], "#0000000f", 1);
  label(pen, `${cm} cm squares`, left + width / 2, top + height - 0.8 * em);
}

function drawBox({ pen, pixel, scale }, box) {
  pen.save();
  pen.translate(...pixel(box));
  pen.rotate(radians(box.angle));
  const sides = [-box.width / 2, -box.length / 2, box.width, box.length].map(cm => cm * scale);
  Object.assign(pen, { fillStyle: "#d9b784", strokeStyle: "#94703a", lineWidth: 1.5 });
  pen.fillRect(...sides);
  pen.strokeRect(...sides);
  pen.restore();
}

function drawCourse({ pen, pixel, em, small, area }, course, robot, mat) {
  const middle = mat ? mat.width / 2 : 0, line = mat ? course.start_line : 0, half = 10 * course.cm_a_unit;
  pen.setLineDash([5, 6]);
  stroke(pen, [pixel({ x: middle - half, y: line }), pixel({ x: middle + half, y: line })], FAINT, small ? 1 : 2);
  pen.setLineDash([]);
  for (const side of course.piers ? [-1, 1] : []) {
    const x = middle + side * course.piers * course.cm_a_unit, edge = x + side * 6, ends = [area.y, area.y + area.length];
    fill(pen, [[x, ends[0]], [x, ends[1]], [edge, ends[1]], [edge, ends[0]]].map(([x, y]) => pixel({ x, y })), "#d9b784");
    stroke(pen, ends.map(y => pixel({ x, y })), "#94703a", small ? 1 : 3);
  }
  if (small) return;
  // Inside the no-go zone the boat has less than half its speed.
  const from = course.direction * 180 / Math.PI, spread = Math.min(180, Math.sqrt(course.deadZone * Math.LN2) * 180 / Math.PI);
  const arc = Array.from({ length: 13 }, (_, i) => pixel(robot, from + spread * (i / 6 - 1), 17));
  fill(pen, [pixel(robot), ...arc], "#d55e0030");
  label(pen, "no go", ...pixel(robot, from, 13), "center", "#9c4400");
  const vane = { x: middle, y: area.y + area.length - 8 }, tip = { x: vane.x - 5 * Math.sin(course.direction), y: vane.y - 5 * Math.cos(course.direction) };
  stroke(pen, [pixel(vane, from, 5), pixel(tip)], INK, 3);
  stroke(pen, [pixel(tip, from - 30, 3), pixel(tip), pixel(tip, from + 30, 3)], INK, 3);
  label(pen, "wind", pixel(vane)[0] + 0.7 * em, pixel(vane)[1] - 0.5 * em, "left", INK);
}

/** Each column's nearer level zone, drawn from where the robot was when it took the frame. */
function drawCone({ pen, pixel }, run, time, robot) {
  const frame = run.frameAt(time), fresh = frame && time - frame.time < FRESH, from = fresh ? run.poseAt(frame.time - 0.03) : robot;
  const radius = run.build.diameter / 2, facing = radians(from.heading);
  const eye = { x: from.x + radius * Math.sin(facing), y: from.y + radius * Math.cos(facing) };
  const edge = [];
  for (let column = 0; column < 8; column++) {
    const bearing = (column - 3.5) * ZONE;
    const cm = fresh ? Math.min(frame.grid[16 + column], frame.grid[24 + column]) / Math.cos(radians(bearing)) : 15;
    edge.push(pixel(eye, from.heading + bearing - ZONE / 2, cm), pixel(eye, from.heading + bearing + ZONE / 2, cm));
  }
  fill(pen, [pixel(robot, robot.heading, radius), ...edge], fresh ? "#f0c41945" : "#f0c41920");
  for (let i = 0; fresh && i < 16; i += 2) stroke(pen, edge.slice(i, i + 2), AMBER, 2);
}

function drawTrail({ pen, pixel, small }, run, time, robot) {
  const path = (from, to, every = 1) => {
    const points = [];
    for (let i = from; i < to; i += every) points.push(pixel(run.pose(i)));
    return points;
  };
  const now = run.posesBy(time), episodes = happened(time, run.starts);
  const since = index => Math.max(0, run.posesBy(run.starts[Math.max(0, index)][0]) - 1);
  if (episodes) {
    if (!small) stroke(pen, path(since(episodes - 1 - OLD_EPISODES), since(episodes - 1), 3), "#0072b226", 1.5);
    stroke(pen, [...path(Math.max(since(episodes - 1), now - TRAIL_POSES), now), pixel(robot)], BLUE, small ? 1.5 : 3);
    return;
  }
  const first = small ? 0 : Math.max(0, now - TRAIL_POSES);
  stroke(pen, [...path(first, now, Math.ceil((now - first + 1) / TRAIL_POSES)), pixel(robot)], small ? BLUE : SKY, small ? 1 : 2);
  if (!small) stroke(pen, [...path(run.posesBy(time - RECENT_SECONDS), now), pixel(robot)], BLUE, 3);
}

function drawBump({ pen, pixel, small, em }, place) {
  const [x, y] = pixel(place), arm = small ? 3 : 0.42 * em;
  for (const [colour, width] of [["#fff", small ? 4 : 6], [RED, small ? 2 : 3]])
    for (const side of [-1, 1]) stroke(pen, [[x - arm, y - side * arm], [x + arm, y + side * arm]], colour, width);
}

function drawRobot({ pen, pixel, scale }, run, time, robot) {
  const cm = Math.max(run.build.diameter / 2, 4 / scale), radius = cm * scale, centre = pixel(robot);
  const [, ...light] = latest(time, run.lights) ?? [0, 0, 0, 0], lit = light.some(Boolean);
  if (run.isBumping(time)) disc(pen, centre, 1.6 * radius, "#d55e0066");
  if (lit) disc(pen, centre, 1.35 * radius, `rgb(${light.join(" ")} / 45%)`);
  disc(pen, centre, radius, INK);
  for (const side of [-32, 32]) {
    disc(pen, pixel(robot, robot.heading + side, 0.62 * cm), 0.27 * radius, "#fff");
    disc(pen, pixel(robot, robot.heading + 0.85 * side, 0.71 * cm), 0.13 * radius, INK);
  }
  disc(pen, pixel(robot, robot.heading + 180, 0.3 * cm), 0.3 * radius, lit ? `rgb(${light.join(" ")})` : "#4a5a68");
}
