// The whole game at a glance: marks, score and states; and the same events as a list.

const MARKS = {
  death: "#ff5c5c",
  last_chance: "#ffffff",
  level: "#ffffff",
  power_pill: "#ffe14d",
  ghost: "#6ea8ff",
  fruit: "#5eff9e",
  note: "#67e8f9",
  other_agent: "#d9a6ff",
  dropped: "#8f98ba",
  doubt: "#ffb454",
};
const SNAP_PIXELS = 7;
const markOf = (kind) => Object.assign(dot(MARKS[kind]), kind === "last_chance" && { className: "dot triangle" });
const isFault = ({ kind }) => kind === "dropped" || kind === "doubt";
const byFrame = (one, another) => one.frame - another.frame;
const withPlayer = (event) => (event.kind === "death" && game.played_by.length > 1 ? { ...event, text: `${event.text} (${event.played_by})` } : event);
const spans = differences.map(({ start, stop, recorded, other: move, frames }) => {
  const text = `${move}, not ${recorded} (${counted(frames, "frame")})`;
  return { kind: "other_agent", frame: start, last_frame: stop - 1, text };
});
let chances, marks, listed;
const frameCount = lastFrame - game.first_frame + 1;
const shareOf = (frame) => (frame - game.first_frame) / frameCount;

function collectEvents() {
  stateNames = [...new Set(game.states.map(([, name]) => name))].filter(Boolean);
  chances = game.rescues.map(({ frame, text }) => ({ kind: "last_chance", frame, last_frame: frame, text }));
  marks = [...game.events.filter((event) => !isFault(event)).map(withPlayer), ...futureMarks()].sort(byFrame);
  listed = [...marks, ...chances, ...spans].sort(byFrame);
}

/** The timeline's frame under the pointer, as a fraction. */
function placeOf({ clientX }) {
  const { left, width } = byId("track").getBoundingClientRect();
  return game.first_frame + ((clientX - left) / width) * frameCount;
}

const frameUnder = (pointer) => Math.floor(placeOf(pointer));

function futureMarks() {
  if (!future) return [];
  const mark = (kind, frame, text) => ({ kind, frame, last_frame: frame, text });
  const deaths = future.deaths.map(([frame, text]) => mark("death", frame, `${text}, in the new future`));
  return [mark("other_agent", future.first_frame, "The new future begins"), ...deaths];
}

/** Where each row of the timeline lies, in pixels from its top. */
function timelineRows() {
  const height = byId("track").clientHeight;
  const states = height - 17;
  return { marks: 7, spans: 14, scoreTop: other || chances.length ? 23 : 15, scoreBottom: states - 2, states, faults: height - 7 };
}

/** A dot or a difference is too narrow to hit exactly, so a click near one goes to it. */
function frameClicked(pointer) {
  const frame = placeOf(pointer);
  const down = pointer.clientY - byId("track").getBoundingClientRect().top;
  const reach = (SNAP_PIXELS * frameCount) / byId("track").clientWidth;
  const gap = (event) => Math.max(event.frame - frame, frame - (spans.includes(event) ? event.last_frame : event.frame), 0);
  const { spans: spansTop, scoreTop } = timelineRows();
  const near = (down < spansTop ? marks : down < scoreTop ? [...chances, ...spans] : []).filter((event) => gap(event) <= reach);
  const death = near.filter(({ kind }) => kind === "death"); // A death's dot is drawn over the others.
  return (death.length ? death : near).sort((one, another) => gap(one) - gap(another))[0]?.frame ?? frameUnder(pointer);
}

function drawTimeline() {
  const rows = timelineRows();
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

  drawScore(chart, width, rows);
  game.states.forEach(([frame, name], index) => {
    const stop = game.states[index + 1]?.[0] ?? game.last_frame + 1;
    band(stateColour(name) ?? "#252c46", frame, stop, rows.states, 9);
  });
  for (const { frame, last_frame } of spans) band(MARKS.other_agent, frame, last_frame + 1, rows.spans, 7);
  if (future) band(MARKS.other_agent, future.first_frame, future.last_frame + 1, rows.spans, 7);
  for (const { kind, frame, last_frame } of game.events.filter(isFault)) {
    band(MARKS[kind], frame, last_frame + 1, rows.faults + (kind === "doubt" ? 4 : 0), 3);
  }
  // Last chances go in the row below the dots, since each is too near its death to show beside it.
  for (const { frame } of chances) {
    const x = shareOf(frame) * width;
    chart.fillStyle = MARKS.last_chance;
    chart.fill(new Path2D(`M${x} ${rows.spans} l5 8 h-10 z`));
  }
  // Deaths are drawn last, so that nothing hides them.
  for (const kind of Object.keys(MARKS).reverse()) {
    for (const { frame } of marks.filter((event) => event.kind === kind)) {
      const major = kind === "death" || kind === "level";
      if (major) band(`${MARKS[kind]}70`, frame, frame, rows.marks, rows.states - rows.marks);
      chart.beginPath();
      chart.arc(shareOf(frame) * width, rows.marks, kind === "death" ? 5.5 : 3, 0, 2 * Math.PI);
      chart.fillStyle = MARKS[kind];
      chart.fill();
    }
  }
}

function drawScore(chart, width, rows) {
  if (!game.scores.length) return;
  const scores = game.scores.map(([, score]) => score);
  const low = scores.reduce((a, b) => Math.min(a, b));
  const high = scores.reduce((a, b) => Math.max(a, b));
  const heightOf = (score) =>
    rows.scoreBottom - ((score - low) / (high - low || 1)) * (rows.scoreBottom - rows.scoreTop);
  chart.beginPath();
  chart.moveTo(0, heightOf(scores[0]));
  game.scores.forEach(([frame, score], index) => {
    chart.lineTo(shareOf(frame) * width, heightOf(scores[index - 1] ?? score));
    chart.lineTo(shareOf(frame) * width, heightOf(score));
  });
  const end = shareOf(game.last_frame + 1) * width;
  chart.lineTo(end, heightOf(scores.at(-1)));
  Object.assign(chart, { strokeStyle: "#ffe14d", lineWidth: 1.5, fillStyle: "#ffe14d18" });
  chart.stroke();
  chart.lineTo(end, rows.scoreBottom);
  chart.lineTo(0, rows.scoreBottom);
  chart.fill();
}

function showEvents(seek) {
  const buttons = listed.map(({ kind, text, frame }) => {
    const parts = [markOf(kind), text, element("span", String(frame), "faint")];
    return Object.assign(element("button", parts), { onclick: () => seek(frame) });
  });
  byId("events").replaceChildren(...buttons);
  const title = other && !future ? `Events and ${counted(spans.length, "difference")}` : "Events";
  byId("events-title").textContent = isScanned() ? title : "Finding the events…";
  byId("chances").hidden = byId("chance-key").hidden = !chances.length;

  const kinds = Object.keys(MARKS).filter((kind) => [...game.events, ...listed].some((event) => event.kind === kind));
  const meaning = (kind) => (kind === "other_agent" ? `${other.label} ${future ? "plays on" : "differs"}` : sentence(kind));
  const keys = kinds.map((kind) => element("span", [markOf(kind), meaning(kind)], "short"));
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
  const room = list.clientHeight - (current?.offsetHeight ?? 0);
  if (top < 0 || top > room) list.scrollTop += top - room / 2;
}

/** What lies under the pointer, for its tooltip. */
function describeTimeline(pointer) {
  const frame = frameUnder(pointer);
  const reach = (4 * frameCount) / byId("track").clientWidth;
  const near = [...listed, ...game.events.filter(isFault)].filter((event) => event.frame - reach <= frame && frame <= event.last_frame + reach);
  const state = game.states[indexAt(game.states, frame)]?.[1];
  const events = near.slice(0, 6).map((event) => `${event.frame}: ${event.text}`);
  return [`Frame ${frame}${state ? `, ${state}` : ""}`, ...events].join("\n");
}
