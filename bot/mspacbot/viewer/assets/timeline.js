// The whole game at a glance: marks, score and states; and the same events as a list.

const MARKS = {
  death: "#ff5c5c",
  level: "#ffffff",
  power_pill: "#ffe14d",
  ghost: "#6ea8ff",
  fruit: "#5eff9e",
  note: "#c9a2ff",
  dropped: "#8f98ba",
  doubt: "#ffb454",
};
const ROWS = { marks: 7, scoreTop: 18, scoreBottom: 66, states: 69, stateHeight: 12, faults: 84 };
const isFault = ({ kind }) => kind === "dropped" || kind === "doubt";
const listed = game.events.filter((event) => !isFault(event));
const frameCount = game.last_frame - game.first_frame + 1;
const shareOf = (frame) => (frame - game.first_frame) / frameCount;

function frameUnder({ clientX }) {
  const { left, width } = byId("track").getBoundingClientRect();
  return game.first_frame + Math.floor(((clientX - left) / width) * frameCount);
}

function drawTimeline() {
  const canvas = byId("timeline");
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const chart = canvas.getContext("2d");
  chart.scale(devicePixelRatio, devicePixelRatio);
  const band = (colour, start, stop, top, thickness) => {
    chart.fillStyle = colour;
    const length = Math.max(1, (shareOf(stop) - shareOf(start)) * width);
    chart.fillRect(shareOf(start) * width, top, length, thickness);
  };

  drawScore(chart, width);
  game.states.forEach(([frame, name], index) => {
    const stop = game.states[index + 1]?.[0] ?? game.last_frame + 1;
    band(stateColour(name) ?? "#252c46", frame, stop, ROWS.states, ROWS.stateHeight);
  });
  for (const { start, stop } of game.disagreements) band(MARKS.note, start, stop, ROWS.scoreBottom - 3, 4);
  for (const { kind, frame, last_frame } of game.events.filter(isFault)) {
    band(MARKS[kind], frame, last_frame + 1, ROWS.faults + (kind === "doubt" ? 4 : 0), 3);
  }
  // Deaths last, so that nothing hides them.
  for (const kind of Object.keys(MARKS).reverse()) {
    for (const { frame } of listed.filter((event) => event.kind === kind)) {
      const major = kind === "death" || kind === "level";
      if (major) band(`${MARKS[kind]}70`, frame, frame, ROWS.marks, ROWS.states - ROWS.marks);
      chart.beginPath();
      chart.arc(shareOf(frame) * width, ROWS.marks, kind === "death" ? 5.5 : 3, 0, 2 * Math.PI);
      chart.fillStyle = MARKS[kind];
      chart.fill();
    }
  }
}

function drawScore(chart, width) {
  if (!game.scores.length) return;
  const scores = game.scores.map(([, score]) => score);
  const low = scores.reduce((a, b) => Math.min(a, b));
  const high = scores.reduce((a, b) => Math.max(a, b));
  const heightOf = (score) =>
    ROWS.scoreBottom - ((score - low) / (high - low || 1)) * (ROWS.scoreBottom - ROWS.scoreTop);
  chart.beginPath();
  chart.moveTo(0, heightOf(scores[0]));
  game.scores.forEach(([frame, score], index) => {
    chart.lineTo(shareOf(frame) * width, heightOf(scores[index - 1] ?? score));
    chart.lineTo(shareOf(frame) * width, heightOf(score));
  });
  chart.lineTo(width, heightOf(scores.at(-1)));
  Object.assign(chart, { strokeStyle: "#ffe14d", lineWidth: 1.5, fillStyle: "#ffe14d18" });
  chart.stroke();
  chart.lineTo(width, ROWS.scoreBottom);
  chart.lineTo(0, ROWS.scoreBottom);
  chart.fill();
}

function showEvents(seek) {
  const buttons = listed.map(({ kind, text, frame }) => {
    const parts = [dot(MARKS[kind]), text, element("span", String(frame), "faint")];
    return Object.assign(element("button", parts), { onclick: () => seek(frame) });
  });
  byId("events").replaceChildren(...buttons);

  const kinds = Object.keys(MARKS).filter((kind) => game.events.some((event) => event.kind === kind));
  const keys = kinds.map((kind) => element("span", [dot(MARKS[kind]), sentence(kind)]));
  for (const name of stateNames) {
    const swatch = dot(stateColour(name));
    swatch.style.borderRadius = 0;
    keys.push(element("span", [swatch, name]));
  }
  byId("legend").replaceChildren(...keys);
}

function movePlayhead(frame) {
  byId("playhead").style.left = `${100 * shareOf(frame)}%`;
  const list = byId("events");
  const current = list.children[listed.findLastIndex((event) => event.frame <= frame)];
  const previous = list.querySelector(".current");
  if (current === previous) return;
  previous?.classList.remove("current");
  current?.classList.add("current");
  const top = (current?.offsetTop ?? 0) - list.scrollTop;
  if (top < 0 || top > list.clientHeight - 24) list.scrollTop += top - list.clientHeight / 2;
}

/** What lies under the pointer, for its tooltip. */
function describeTimeline(pointer) {
  const frame = frameUnder(pointer);
  const reach = (4 * frameCount) / byId("track").clientWidth;
  const near = game.events.filter((event) => event.frame - reach <= frame && frame <= event.last_frame + reach);
  const state = game.states[indexAt(game.states, frame)][1];
  const events = near.slice(0, 6).map((event) => `${event.frame}: ${event.text}`);
  return [`Frame ${frame}${state ? `, ${state}` : ""}`, ...events].join("\n");
}
