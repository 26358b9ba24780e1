// The panels beside the mat. Whatever a script wrote goes in as text, never as HTML.
const NEAR_TO_FAR = [[253, 231, 37], [122, 209, 81], [34, 168, 132], [42, 120, 142], [65, 68, 135], [68, 1, 84]];
const OUTPUT_PIECES = 300, OUTPUT_LETTERS = 20000;
const byId = id => document.getElementById(id);

const zones = Array.from({ length: 64 }, (_, zone) => byId("grid").appendChild(element("div", zone >> 4 === 1 ? "level" : "")));

function showDepth(run, time) {
  const frame = run.frameAt(time), age = frame ? time - frame.time : 0;
  zones.forEach((zone, index) => {
    const cm = frame?.grid[index], seen = cm < 400, { back, text } = shade(NEAR_TO_FAR, Math.sqrt(cm / 120) || 0);
    setText(zone, frame ? String(cm) : "");
    Object.assign(zone.style, seen ? { background: back, color: text } : { background: "", color: "" });
  });
  setText(byId("grid-note"), !frame ? "not read yet" : age > 1 ? `read ${clockText(age)} ago` : "cm");
}

function showCompass(run, time) {
  const turned = run.poseCount ? run.poseAt(time).heading - run.pose(0).heading : 0;
  const episode = happened(time, run.starts), racing = latest(time, run.starts)?.[1] === "race";
  byId("needle").style.rotate = `${turned}deg`;
  setText(byId("heading"), `${(Math.round(turned) % 360 + 360) % 360}\u00b0`);
  setText(byId("clock"), clockText(time));
  setText(byId("tally"), episode ? (racing ? "race" : String(episode)) : String(happened(time, run.contacts)));
  setText(byId("tally-name"), episode ? "episode" : "bumps");
}

function showRules(run, time) {
  const over = run.ending && time >= run.seconds, list = byId("rules");
  byId("rules-panel").hidden = !run.checks.length;
  setText(byId("task"), run.task);
  while (list.children.length > run.checks.length) list.lastChild.remove();
  run.checks.forEach((check, index) => {
    const item = list.children[index] ?? list.appendChild(element("li"));
    if (!item.firstChild) item.append(element("b"), element("span"), element("i"));
    const decided = over || (check.settled !== null && time >= check.settled);
    item.className = !decided ? "open" : check.passed ? "passed" : "failed";
    // A message's numbers are from the newest moment, so it would mislead in the middle of a replay.
    const current = over || (decided && !check.passed) || (!run.ending && player.following);
    const texts = [check.name, current ? check.message : "", decided ? check.hint : ""];
    texts.forEach((text, part) => setText(item.children[part], text));
  });
  const verdict = over && run.passed !== null ? (run.passed ? "passed" : "failed") : "";
  setText(Object.assign(byId("verdict"), { className: `pill ${verdict}`, hidden: !verdict }), verdict);
}

function showDrawings(run, time) {
  const drawings = [
    ...run.tables.map(table => [table.name, canvas => drawTable(canvas, table.history, time)]),
    ...[...run.charts].map(([name, points]) => [name, canvas => drawChart(canvas, points, time)]),
  ];
  const holder = byId("drawings");
  holder.hidden = !drawings.length;
  while (holder.children.length > drawings.length) holder.lastChild.remove();
  while (holder.children.length < drawings.length) {
    const heading = element("h2"), panel = holder.appendChild(element("section", "panel"));
    heading.append(element("span"), element("small"));
    panel.append(heading, element("canvas"));
  }
  drawings.forEach(([name, draw], index) => {
    const [heading, canvas] = holder.children[index].children;
    setText(heading.firstChild, name);
    setText(heading.lastChild, draw(canvas));
  });
}

function showOutput(run, time) {
  const count = happened(time, run.output), box = byId("output"), before = box.textContent;
  const pieces = run.output.slice(Math.max(0, count - OUTPUT_PIECES), count);
  setText(byId("printed"), pieces.map(([, text]) => text.slice(-OUTPUT_LETTERS)).join("").slice(-OUTPUT_LETTERS));
  const ending = time >= run.seconds && run.ending ? run.ending.details || run.ending.summary : "";
  setText(byId("error"), ending + (run.full ? "\nThis run was too big to record in full." : ""));
  if (box.textContent !== before) box.scrollTop = box.scrollHeight;
}

function drawTimeline(run, time) {
  const { pen, width, height } = freshPen(byId("timeline")), middle = height / 2;
  const x = seconds => 8 + (width - 16) * seconds / (run.seconds || 1);
  stroke(pen, [[x(0), middle], [width - 8, middle]], "#c5ced6", 6);
  stroke(pen, [[x(0), middle], [x(time), middle]], SKY, 6);
  for (const [start, kind] of run.starts) stroke(pen, [[x(start), middle - 7], [x(start), middle + 7]], kind === "race" ? INK : "#17212b40", kind === "race" ? 3 : 1);
  pen.fillStyle = RED;
  for (const [start, end] of run.contacts) pen.fillRect(x(start) - 1.5, 2, x(end) - x(start) + 3, height - 4);
  disc(pen, [x(time), middle], 8, BLUE);
}
