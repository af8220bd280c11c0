// The words and figures beside the picture. Whatever comes from the game is set as text.

const STATE_COLOURS = [
  "#4f8cff", "#38d9a9", "#ffb454", "#b197fc", "#f783ac",
  "#a3e635", "#67e8f9", "#c2a878", "#ff4d4d", "#e8ebf7",
];
let stateNames = [];
const stateColour = (name) => STATE_COLOURS[stateNames.indexOf(name) % STATE_COLOURS.length];
const stretchAt = (frame) => game.stretches.findLast(({ first_frame }) => first_frame <= frame) ?? { player: game.agent, moves_seen: true };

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

const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

function clock(seconds, decimals = 0) {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(100 + (rounded % 60)).toFixed(decimals).slice(1)}`;
}

function fillList(id, entries) {
  const terms = entries.flatMap(([term, text]) => [element("dt", term), element("dd", text)]);
  byId(id).replaceChildren(...terms);
}

const warnings = {};

/** Shows a warning, in place of any earlier one on that topic. An empty text removes it. */
function warn(topic, words) {
  warnings[topic] = words;
  const text = Object.values(warnings).filter(Boolean).join(" ");
  Object.assign(byId("warnings"), { textContent: text, hidden: !text });
}

function showHeader() {
  document.title = `${game.name} · mspacbot replay`;
  byId("name").textContent = game.name;
  byId("source").textContent = game.source === game.name ? "" : game.source;
  const totals = [
    ["Player", game.played_by.join(" and ")],
    ["Score", figure(game.score)],
    ["Level", figure(game.level)],
    ["Deaths", figure(game.deaths)],
  ];
  fillList("totals", [...(isScanned() ? totals : []), ["Length", clock(game.seconds)]]);
  const expected = game.expectations.map((text) => `Expected: the bot ${text}.`);
  warn("recording", [...game.missing, ...expected].join(" "));
  if (!byId("end-of-file")) warn("file", "This file is cut short. Copy or write it again.");
}

function prepareCards() {
  for (const id of ["decision", "other-decision"]) byId(id).append(byId("decision-card").content.cloneNode(true));
  byId("other-decision").hidden = byId("other-key").hidden = !other;
  byId("other-key").append(element("b", other ? `${other.label}'s` : "", "short"));
  byId("differences").hidden = !other || Boolean(future);
  byId("future").hidden = !future;
}

/** The outcome wraps, so that it is always whole. A long name is cut short. */
function showCaptions() {
  if (!future) return;
  const death = game.events.find(({ kind, frame }) => kind === "death" && frame >= future.first_frame);
  const { player } = stretchAt(death?.frame ?? future.first_frame);
  const caption = (id, who, outcome) => byId(id).replaceChildren(Object.assign(element("p", who, "short"), { title: who }), element("b", outcome));
  caption("caption", `${player}, as recorded`, death ? `she is caught on frame ${death.frame}` : "no death follows");
  caption("future-caption", `From frame ${future.first_frame}: ${future.label}`, future.outcome);
}

function showDecision(card, step, who) {
  const part = (name) => card.querySelector(`.${name}`);
  const waiting = step.phase === "play" ? `Going ${step.move}` : sentence(step.phase ?? "no game");
  part("who").textContent = part("who").title = who;
  part("move").textContent = step.move;
  part("state").replaceChildren(dot(stateColour(step.state)), step.state ?? waiting);
  part("why").textContent = step.why ?? "";
  part("behaviours").replaceChildren(...step.behaviours.map((name) => element("span", name)));
  part("values").replaceChildren(...valueRows(step));
  part("values-note").textContent = noteOnValues(step);
}

/** The indices in `DIRECTIONS` that share the highest value. */
function bestWays(values) {
  const best = Math.max(...Object.values(values).map(Number));
  return [...DIRECTIONS.keys()].filter((way) => Number(values[DIRECTIONS[way]]) === best);
}

/** Colour marks the keys that are pressed, and a star the best value. */
function valueRows({ values, move }) {
  const finite = Object.values(values).filter(Number.isFinite);
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  return DIRECTIONS.map((direction, way) => {
    const [value, isBest] = [values[direction], bestWays(values).includes(way)];
    const bar = element("i");
    bar.style.width = Number.isFinite(value) ? `${6 + 94 * (high > low ? (value - low) / (high - low) : 1)}%` : 0;
    const text = element("span", value === undefined ? "–" : `${isBest ? "★ " : ""}${figure(value)}`);
    const marks = `${isBest ? "best" : ""} ${isPressed(move, way) ? "pressed" : ""}`;
    return element("div", [element("span", sentence(direction)), bar, text], marks);
  });
}

/** Why the move is not the best value, as far as the path tells. */
function noteOnValues(step) {
  const best = bestWays(step.values);
  if (!best.length) return step.phase === "play" ? "This decision gives no values." : "";
  if (best.some((way) => isPressed(step.move, way))) return "The move has the best value (★).";
  const legs = waysAlong(step).filter((way, index, ways) => way >= 0 && way !== ways[index - 1]);
  const [star, heading] = [DIRECTIONS[best[0]], step.player?.[2]];
  const turn = legs.slice(0, 3).find((way) => isPressed(step.move, way));
  const isAhead = heading !== null && heading !== undefined && isPressed(step.move, heading);
  if (isAhead && legs.slice(0, 2).includes(best[0])) return `The best way (★) is ${star}, but that turn is not due on this frame.`;
  if (turn !== undefined) return `The best way (★) is ${star}. The key is for the path's turn ${DIRECTIONS[turn]}, just after it.`;
  if (!DIRECTIONS.some((name, way) => isPressed(step.move, way) && name in step.values)) {
    return `The best way (★) is ${star}. The move has no value: the agent did not weigh it here.`;
  }
  return `The best way (★) is ${star}, but something besides the values chose the move.`;
}

function showOther(step, frame) {
  const index = differenceAt(frame);
  const isShared = frame < other.first_frame;
  const { player, moves_seen } = stretchAt(frame);
  const [agrees, differs] = player === "person" ? ["agrees with the person", "differs from the person"] : ["agrees", "differs"];
  const verdict = future ? "plays on" : !moves_seen ? "advises" : index < 0 ? agrees : differs;
  showDecision(byId("other-decision"), step, isShared ? `Before ${other.label} takes over` : `${other.label} ${verdict}`);
  const count = counted(differences.length, "difference");
  byId("difference-count").textContent = index < 0 ? count : `${index + 1} of ${count}`;
  byId("screen").parentElement.classList.toggle("ended", frame > game.last_frame);
  byId("future").classList.toggle("ended", frame > other.last_frame);
}

function showKeys(step) {
  for (const key of byId("keys").children) {
    key.classList.toggle("held", step.held.includes(key.id.replace("key-", "")));
  }
  const lag = `${counted(step.lag_frames, "frame")}, ${Math.round((step.lag_frames * 1000) / game.rate)} ms`;
  fillList("timing", [["Held", stretchAt(view.frame).moves_seen ? step.held : "not seen"], ["Lag", lag]]);
  fillList("rules", measuredRules(step.rules));
}

function measuredRules(rules) {
  if (!rules) return [];
  const corners = { true: " · cuts corners", false: " · cuts no corners" }[rules.cuts_corners] ?? "";
  const fright = rules.fright_seconds == null ? "" : ` · fright ${rules.fright_seconds} s`;
  const ghosts = rules.obedience.map(
    (share, at) => `${["red", "pink", "cyan", "orange"][at] ?? `ghost ${at + 1}`} ${share}%${rules.turns_back[at] ? " ↩" : ""}`,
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
  byId("heat-scale").style.visibility = heat ? "visible" : "hidden";
  if (heat) {
    byId("heat-low").textContent = figure(heat.low);
    byId("heat-high").textContent = figure(heat.high);
  }
  const note = byId("weights-note");
  note.textContent = note.title = byId("layer-weights").checked ? noteOnWeights(step, heat) : "";
}

/** Beside the pointer: the weight of the node that it is on, and what makes it up. */
function showNodeWeight({ step, heat, depth }, pointer) {
  const tip = byId("node-weight");
  const node = pointer && step.maze && heat?.nodes === step.maze.centres.length ? nodeUnder(pointer, step.maze) : -1;
  tip.hidden = node < 0;
  if (tip.hidden) return;
  const at = Math.min(depth, heat.steps - 1);
  const [weight, ...shares] = weightsOfNode(heat, at, node);
  const signed = (value) => `${value > 0 ? "+" : ""}${figure(value)}`;
  const rows = heat.shares.map((name, index) => [name, signed(shares[index])]);
  const base = shares.reduce((rest, share) => rest - share, weight);
  if (rows.length && Number.isFinite(base)) rows.unshift(["Base", figure(Math.abs(base) < 0.005 ? 0 : base)]);
  fillList("node-weight", [[`Node ${node}, ${counted(at, "step")} ahead`, figure(weight)], ...rows]);
  tip.style.left = `${Math.min(pointer.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${pointer.clientY + 14}px`;
}

function noteOnWeights(step, heat) {
  if (heat === undefined) return "No weights here: a long game's file has them only before its deaths.";
  if (game.recomputed) return `Weights: ${game.recomputed}`;
  const hasNone = !heat && step.phase === "play" && !pendingWeights;
  return hasNone ? "This decision has no node weights." : heat ? "Point at a node for its weight." : "";
}

function showPanel(step, otherStep, frame) {
  const role = step.by_person ? " advises a person" : !stretchAt(frame).moves_seen ? " advises" : other ? ", as recorded" : " decides";
  showDecision(byId("decision"), step, game.agent + role);
  const rescue = rescueAt(frame);
  byId("rescue").hidden = !rescue;
  byId("rescue").replaceChildren(markOf("last_chance"), rescue ? `Frame ${rescue.frame}. ${rescue.text}` : "");
  if (other) showOther(otherStep, frame);
  showKeys(step);
  showReading(step);
  byId("frame").value = frame;
  byId("clock").textContent = clock(Math.max(0, (frame > game.last_frame ? otherStep : step).time - game.start_time), 1);
}
