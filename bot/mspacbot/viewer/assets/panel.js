// The words and figures beside the picture. Whatever comes from the game is set as text.

const DIRECTIONS = ["up", "right", "down", "left"];
const STATE_COLOURS = [
  "#4f8cff", "#38d9a9", "#ffb454", "#b197fc", "#f783ac",
  "#a3e635", "#67e8f9", "#c2a878", "#ff4d4d", "#e8ebf7",
];
const stateNames = [...new Set(game.states.map(([, name]) => name))].filter(Boolean);
const stateColour = (name) => STATE_COLOURS[stateNames.indexOf(name) % STATE_COLOURS.length];

function element(tag, children = [], className = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...[children].flat());
  return made;
}

function dot(colour) {
  const made = element("i", [], "dot");
  made.style.background = colour ?? "var(--line)";
  return made;
}

function figure(value) {
  if (typeof value !== "number") return String(value ?? "unknown").replace("Infinity", "∞");
  const size = Math.abs(value);
  const notation = size >= 1e7 ? "compact" : "standard";
  return value.toLocaleString("en", { notation, maximumFractionDigits: size < 100 ? 2 : 0 });
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const clock = (seconds) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;

function fillList(id, entries) {
  const terms = entries.flatMap(([term, text]) => [element("dt", term), element("dd", text)]);
  byId(id).replaceChildren(...terms);
}

function warn(text) {
  Object.assign(byId("warnings"), { textContent: text, hidden: !text });
}

function showHeader() {
  document.title = `${game.name} · mspacbot replay`;
  byId("name").textContent = game.name;
  byId("source").textContent = game.source === game.name ? "" : game.source;
  fillList("totals", [
    ["Agent", game.agent],
    ["Score", figure(game.score)],
    ["Level", figure(game.level)],
    ["Deaths", figure(game.deaths)],
    ["Length", clock(game.seconds).slice(0, -2)],
  ]);
  const expected = game.expectations.map((text) => `Expected: the bot ${text}.`);
  warn([...game.missing, ...expected].join(" "));
}

function showDecision(step, frame) {
  const waiting = step.phase === "play" ? `Going ${step.move}` : sentence(step.phase ?? "no game");
  byId("state").replaceChildren(dot(stateColour(step.state)), step.state ?? waiting);
  byId("why").textContent = step.why ?? "";
  byId("behaviours").replaceChildren(...step.behaviours.map((name) => element("span", name)));
  if (game.rival) {
    const other = game.disagreements.find(({ start, stop }) => start <= frame && frame < stop);
    const text = `${game.rival} ${other ? `would go ${other.other}` : "agrees"}`;
    Object.assign(byId("rival"), { textContent: text, hidden: false });
  }
}

function showValues({ values, move }) {
  const finite = Object.values(values).filter(Number.isFinite);
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const isPressed = (direction) => move.includes(direction.toUpperCase());
  // A turn may be pressed early, while it is still closed and has no value.
  const isEarly = !Object.keys(values).some(isPressed);
  const rows = DIRECTIONS.map((direction) => {
    const value = values[direction];
    const share = high > low ? (value - low) / (high - low) : 1;
    const bar = element("i");
    bar.style.width = Number.isFinite(value) ? `${6 + 94 * share}%` : 0;
    const text = element("span", value === undefined ? "–" : figure(value));
    const chosen = isEarly ? value === high : isPressed(direction);
    return element("div", [element("span", sentence(direction)), bar, text], chosen ? "chosen" : "");
  });
  byId("values").replaceChildren(...rows);
}

function showKeys(step) {
  for (const key of byId("keys").children) {
    key.classList.toggle("held", step.held.includes(key.id.replace("key-", "")));
  }
  const lag = `${counted(step.lag_frames, "frame")}, ${Math.round((step.lag_frames * 1000) / game.rate)} ms`;
  fillList("timing", [["Move", step.move], ["Lag", lag], ...measuredRules(step.rules)]);
}

function measuredRules(rules) {
  if (!rules) return [];
  const corners = { true: " · cuts corners", false: " · cuts no corners" }[rules.cuts_corners] ?? "";
  const fright = rules.fright_seconds == null ? "" : ` · fright ${rules.fright_seconds} s`;
  const ghosts = ["red", "pink", "cyan", "orange"].map(
    (name, at) => `${name} ${rules.obedience[at]}%${rules.turns_back[at] ? " ↩" : ""}`,
  );
  return [
    ["Rules", `${rules.is_exact ? "known" : "measured"} · ${rules.ticks_per_second} ticks/s${corners}${fright}`],
    ["Speeds", `her ${rules.her_speed} · ghosts ${rules.ghost_speed} pixels/s`],
    ["Foreseen", ghosts.join(" · ")],
  ];
}

function showReading(step) {
  const mover = (x, y, way) => `${Math.round(x)}, ${Math.round(y)} ${DIRECTIONS[way] ?? ""}`;
  const ghosts = step.ghosts.map(([name, x, y, state, way]) => [
    [dot(colourOf(name)), name ?? "ghost"],
    mover(x, y, way) + (state === "normal" ? "" : ` · ${state}`),
  ]);
  const fright = step.fright_frames ? ` · fright ${(step.fright_frames / game.rate).toFixed(1)} s` : "";
  fillList("reading", [
    ["Score", `${figure(step.score)} · lives ${figure(step.lives)} · level ${figure(step.level)}`],
    ["Pills", `${flaggedNodes(step.pills).length} and ${flaggedNodes(step.power_pills).length} power${fright}`],
    [[dot(colourOf("player")), "her"], step.player ? mover(...step.player) : "unknown"],
    ...ghosts,
  ]);
  byId("doubts").textContent = [...step.doubts, ...step.notes].join(" · ");
}

/** `heat` is null where the decision has no weights, and undefined where the file has none. */
function showSearchTime(step, heat, depth) {
  const paths = [step.path, ...Object.values(step.ghost_paths)];
  const steps = heat?.steps ?? Math.max(...paths.map((path) => path.length));
  byId("depth").max = Math.max(steps - 1, depth);
  byId("depth").value = depth;
  byId("depth-text").textContent = `${counted(depth, "step")} ahead`;
  if (heat) byId("heat-scale").hidden = false; // From then on the scale keeps its place.
  byId("heat-scale").style.visibility = heat ? "visible" : "hidden";
  if (heat) {
    byId("heat-low").textContent = figure(heat.low);
    byId("heat-high").textContent = figure(heat.high);
  }
  byId("weights-note").textContent = byId("layer-weights").checked ? noteOnWeights(step, heat) : "";
}

function noteOnWeights(step, heat) {
  if (heat === undefined) return "No weights here: a long game's file has them only before its deaths.";
  if (game.recomputed) return `Weights: ${game.recomputed}`;
  const hasNone = byId("heat-scale").hidden && step.phase === "play" && !pendingWeights;
  return hasNone ? "This decision has no node weights." : "";
}

function showPanel(step, frame) {
  showDecision(step, frame);
  showValues(step);
  showKeys(step);
  showReading(step);
  byId("frame").value = frame;
  byId("clock").textContent = clock(Math.max(0, step.time - game.start_time));
}
