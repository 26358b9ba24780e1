// The teacher's page: every seat's mat at once.
const seats = [...document.querySelectorAll(".seat")].map(card => ({ card, run: null }));

function drawSeat({ card, run, driving }) {
  if (!run) return;
  drawMat(card.querySelector("canvas"), run, run.seconds, { small: true });
  const verdict = run.passed === null ? "" : run.passed ? "passed" : "failed";
  const note = driving ? clockText(run.seconds) : verdict || run.ending?.kind || (run.connected ? "idle" : "");
  setText(Object.assign(card.querySelector(".pill"), { className: `pill ${verdict}`, hidden: !note }), note);
}

listen(updates => {
  setText(document.getElementById("status"), "");
  for (const [index, update] of Object.entries(updates)) {
    const seat = Object.assign(seats[index], { driving: update.driving });
    if (update.fresh) seat.run = new Run(update.news); else seat.run.add(update.news);
    drawSeat(seat);
  }
}, () => setText(document.getElementById("status"), "Not connected to bugbot"));

/** The number of columns that makes the mats biggest while all of them fit. */
function arrange() {
  const wall = document.getElementById("seats"), { clientWidth: width, clientHeight: height } = wall;
  const size = columns => Math.min(width / columns, height / Math.ceil(seats.length / columns) - 24);
  const best = seats.map((_, index) => index + 1).reduce((a, b) => size(b) > size(a) ? b : a);
  wall.style.gridTemplateColumns = `repeat(${best}, minmax(0, 1fr))`;
  seats.forEach(drawSeat);
}
addEventListener("resize", arrange);
arrange();
