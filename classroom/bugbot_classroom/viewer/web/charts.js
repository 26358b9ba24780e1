// What a script draws with show().
const SIGNED = [[213, 94, 0], [250, 250, 250], [0, 114, 178]];
const short = value => Math.abs(value) >= 1e6 ? value.toExponential(1) : String(+value.toFixed(Math.abs(value) < 100 ? 1 : 0));

function drawChart(canvas, points, time) {
  const { pen, width, height, em } = freshPen(canvas), shown = happened(time, points);
  let low = Infinity, high = -Infinity;
  for (const [, value] of points) { low = Math.min(low, value); high = Math.max(high, value); }
  const left = 2.8 * em, top = 0.6 * em, bottom = height - 0.6 * em;
  const place = index => [
    left + (width - left - 6) * index / Math.max(points.length - 1, 1),
    high === low ? (top + bottom) / 2 : bottom - (bottom - top) * (points[index][1] - low) / (high - low),
  ];
  for (const [value, y] of [[high, top], [low, bottom]]) {
    stroke(pen, [[left, y], [width, y]], "#00000018", 1);
    label(pen, short(value), left - 6, y, "right", FAINT, left - 6);
  }
  if (!shown) return "";
  const line = [], every = Math.ceil(points.length / 2000);
  for (let index = 0; index < shown; index += every) line.push(place(index));
  stroke(pen, [...line, place(shown - 1)], BLUE, 2);
  disc(pen, place(shown - 1), 4, BLUE);
  return short(points[shown - 1][1]);
}

function drawTable(canvas, history, time) {
  const { pen, width, height, em } = freshPen(canvas);
  let { rows, columns, cells } = (latest(time, history) ?? history[0])[1];
  const blank = !latest(time, history), across = columns.length, sideways = rows.length > 12 && across <= 4;
  const cell = (row, column) => blank ? null : cells[sideways ? column * across + row : row * across + column];
  if (sideways) [rows, columns] = [columns, rows];
  const most = cells.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  const left = Math.min(width / 3, 8 + Math.max(0, ...rows.map(name => pen.measureText(name).width))), top = 1.2 * em;
  const w = (width - left - 4) / columns.length, h = (height - top) / rows.length, numbers = w > 2.2 * em && h > 1.1 * em;
  const contrast = numbers ? 1 : 0.5;  // with no numbers to read, small values must still show their sign
  columns.forEach((name, column) => {
    if (column % Math.ceil(1.6 * em / w) === 0) label(pen, name, left + (column + 0.5) * w, top / 2, "center", FAINT, Math.max(w, 1.6 * em));
  });
  rows.forEach((name, row) => {
    const y = top + row * h, values = columns.map((_, column) => cell(row, column));
    if (row % Math.ceil(1.1 * em / h) === 0) label(pen, name, left - 6, y + h / 2, "right", FAINT, left - 6);
    values.forEach((value, column) => {
      const { back, text } = value === null ? { back: "#e9edf0" } : shade(SIGNED, 0.5 + Math.sign(value) * Math.abs(value / most) ** contrast / 2);
      Object.assign(pen, { fillStyle: back }).fillRect(left + column * w, y, w - (numbers ? 2 : -0.5), h - (numbers ? 2 : -0.5));
      if (numbers && value !== null) label(pen, short(value), left + (column + 0.5) * w, y + h / 2, "center", text, w);
    });
  });
  return numbers || blank ? "" : `orange \u2212${short(most)}, blue +${short(most)}`;
}
