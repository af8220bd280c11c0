// Playing, seeking and the keyboard.

const view = { frame: future?.first_frame ?? game.first_frame, depth: 3, playing: false, drawing: false, stale: false };
const STOPS = { death: () => marks.filter(({ kind }) => kind === "death"), chance: () => chances, difference: () => spans };
const ADDRESS_INTERVAL_MS = 400;
const STOPPED = "mspacbot replay has stopped. Run it again.";
const WEIGHTS_PATIENCE_MS = 8;
let pendingWeights = null;
let addressTimer = null;
let scan; // Settles once the page has its timeline.

/** Draws the latest wanted frame. Frames wanted meanwhile are skipped, never queued. */
async function redraw() {
  view.stale = true;
  if (view.drawing) return;
  view.drawing = true;
  try {
    while (view.stale) {
      view.stale = false;
      const { frame } = view;
      const [step, otherStep] = await Promise.all([stepAt(frame), otherStepAt(frame)]);
      const isLost = !step || (other && !otherStep);
      warn("frame", isLost && `Frame ${frame} is in the part that is lost.`);
      movePlayhead(frame);
      if (isLost) continue;
      const hasWeights = byId("layer-weights").checked && frame <= game.last_frame;
      const heat = hasWeights ? await weightsIfQuick(frame) : null;
      view.shown = { frame, step, otherStep, heat, depth: view.depth, rescue: rescueAt(frame) };
      drawStage(view.shown);
      showNodeWeight(view.shown, view.pointer);
      showPanel(step, otherStep, frame);
      showSearchTime(step, heat, view.depth);
      for (const name of Object.keys(STOPS)) {
        byId(`next-${name}`).disabled = nextStop(name) === undefined;
        byId(`previous-${name}`).disabled = previousStop(name) === undefined;
      }
      Object.assign(document.body.dataset, { frame, settled: !pendingWeights && isScanned() });
    }
  } catch (error) {
    setPlaying(false);
    warn("frame", game.embedded ? `This file is damaged: ${error}` : STOPPED);
  }
  view.drawing = false;
}

/** The server reruns the agent for its weights. The picture does not wait long for that. */
function weightsIfQuick(frame) {
  if (pendingWeights) return null;
  const wanted = weightsAt(frame).catch(() => null);
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      pendingWeights = wanted.then(() => {
        pendingWeights = null;
        redraw();
      });
      resolve(null);
    }, WEIGHTS_PATIENCE_MS);
    wanted.then(resolve).finally(() => clearTimeout(timer));
  });
}

function seek(frame) {
  if (!Number.isFinite(frame)) return;
  view.frame = heldFrame(Math.round(frame), frame >= view.frame);
  warn("asked", "");
  redraw();
  // Browsers limit how often a page may change its address.
  addressTimer ??= setTimeout(writeAddress, ADDRESS_INTERVAL_MS);
}

function writeAddress() {
  addressTimer = null;
  history.replaceState(null, "", `#frame=${view.frame}`);
}

/** Goes to a frame that the user named, and warns if the recording lacks it. */
function seekNamed(text) {
  const wanted = /^-?\d+$/.test(text) ? Number(text) : NaN;
  seek(Number.isNaN(wanted) ? view.frame : wanted);
  if (view.frame === wanted || !text) return;
  const held = `frames ${game.first_frame} to ${lastFrame}`;
  warn("asked", `There is no frame ${text.slice(0, 20)} in this recording of ${held}. This is frame ${view.frame}.`);
}

function readAddress({ hash, search }) {
  seekNamed(new URLSearchParams(hash.slice(1) || search).get("frame"));
}

async function copyLink({ target }) {
  // The whole address of a file would give away the sender's folders.
  const page = location.protocol === "file:" ? location.pathname.split("/").pop() : location.origin + location.pathname;
  const link = `${page}#frame=${view.frame}`;
  try {
    await navigator.clipboard.writeText(link);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy link"), 1500);
  } catch {
    warn("asked", `The browser refuses to copy. The link is ${link}`);
  }
}

async function savePicture() {
  const { shown } = view;
  const href = URL.createObjectURL(await pictureOfStage(shown));
  Object.assign(element("a"), { href, download: `${game.name.replace(/\.\w+$/, "")}-frame${shown.frame}.png` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function pauseAt(frame) {
  setPlaying(false);
  seek(frame);
}

function setPlaying(playing) {
  if (playing && view.frame === lastFrame) seek(game.first_frame);
  cancelAnimationFrame(view.animation);
  view.playing = playing;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (playing) view.animation = requestAnimationFrame((now) => advance(now, now, 0));
}

/** `owed` is the game time, in frames, that has passed and is not yet shown. */
async function advance(now, before, owed) {
  const { animation } = view;
  const { elapsed_frames = 1 } = (await stepAt(view.frame)) ?? {};
  if (!view.playing || animation !== view.animation) return;
  const pace = Math.min(Math.max(elapsed_frames, 1), 6); // A video may hold every second frame.
  owed += (Math.min(now - before, 100) / 1000) * game.rate * byId("speed").value;
  if (owed >= pace) seek(view.frame + Math.floor(owed / pace));
  if (view.frame === lastFrame) return setPlaying(false);
  const ahead = heldFrame(view.frame + Math.round(game.rate / 2), true);
  stepAt(ahead);
  otherStepAt(ahead);
  if (byId("layer-weights").checked && !pendingWeights) weightsAt(ahead);
  view.animation = requestAnimationFrame((next) => advance(next, now, owed % pace));
}

function changeSpeed(steps) {
  const speed = byId("speed");
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + steps, 0), speed.length - 1);
}

function setDepth(depth) {
  view.depth = Math.min(Math.max(depth, 0), byId("depth").max);
  redraw();
}

const stride = (event) => (event.shiftKey ? game.pictures_a_second : 1);
const nextStop = (name) => STOPS[name]().find(({ frame }) => frame > view.frame)?.frame;
const previousStop = (name) => STOPS[name]().findLast(({ frame }) => frame < view.frame)?.frame;
const goTo = (findStop, name) => () => scan.then(() => pauseAt(findStop(name)));
const ACTIONS = {
  play: () => setPlaying(!view.playing),
  back: (event) => pauseAt(view.frame - stride(event)),
  forward: (event) => pauseAt(view.frame + stride(event)),
  "next-death": goTo(nextStop, "death"),
  "previous-death": goTo(previousStop, "death"),
  "next-chance": goTo(nextStop, "chance"),
  "previous-chance": goTo(previousStop, "chance"),
  "next-difference": goTo(nextStop, "difference"),
  "previous-difference": goTo(previousStop, "difference"),
  "copy-link": copyLink,
  "save-picture": savePicture,
};
const KEYS = {
  " ": ACTIONS.play,
  arrowleft: ACTIONS.back,
  arrowright: ACTIONS.forward,
  n: ACTIONS["next-death"],
  p: ACTIONS["previous-death"],
  l: (event) => ACTIONS[event.shiftKey ? "previous-chance" : "next-chance"](),
  k: ACTIONS["next-difference"],
  j: ACTIONS["previous-difference"],
  s: savePicture,
  arrowup: () => changeSpeed(1),
  arrowdown: () => changeSpeed(-1),
  home: () => pauseAt(game.first_frame),
  end: () => pauseAt(lastFrame),
  "[": () => setDepth(view.depth - 1),
  "]": () => setDepth(view.depth + 1),
};

function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  const edits = /^(\d|Arrow|Home|End)/.test(event.key);
  const ownsKey = edits && (event.target === byId("frame") || (event.target === byId("depth") && event.key.length > 1));
  const ticksBox = event.key === " " && event.target.type === "checkbox";
  if (event.key === "Escape") event.target.blur();
  if (!action || ownsKey || ticksBox || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.target === byId("frame")) event.target.blur();
  action(event);
}

function connectControls() {
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
  byId("layers").querySelectorAll("[type=checkbox]").forEach((box, index) => {
    box.onchange = redraw;
    KEYS[index + 1] = () => box.click();
  });
  byId("depth").oninput = ({ target }) => setDepth(target.valueAsNumber);
  // A control that keeps the focus after the mouse has used it would keep the arrow keys too.
  byId("depth").onpointerup = ({ target }) => target.blur();
  addEventListener("pointerdown", ({ target }) => target === byId("frame") || byId("frame").blur(), true);
  byId("frame").onfocus = () => setPlaying(false);
  byId("frame").onchange = ({ target }) => seekNamed(target.value);
  byId("frame").onkeyup = ({ key, target }) => key === "Enter" && target.blur();
  screens[0].onpointermove = screens[0].onpointerdown = screens[0].onpointerleave = (pointer) => {
    view.pointer = pointer.type === "pointerleave" ? null : pointer;
    if (view.shown) showNodeWeight(view.shown, view.pointer);
  };
  const track = byId("track");
  track.onpointerdown = (pointer) => {
    track.setPointerCapture(pointer.pointerId);
    seek(frameClicked(pointer));
    view.pressedAt = pointer.clientX;
  };
  track.onlostpointercapture = () => Object.assign(view, { dragging: false, pressedAt: undefined });
  track.onpointermove = (pointer) => {
    view.dragging ||= Math.abs(pointer.clientX - view.pressedAt) > 2;
    if (view.dragging) seek(frameUnder(pointer));
    else track.title = describeTimeline(pointer);
  };
  addEventListener("keydown", onKey);
  addEventListener("hashchange", ({ newURL }) => readAddress(new URL(newURL)));
}

function layOut() {
  fitStage();
  drawTimeline();
  redraw();
}

function showTimeline() {
  collectEvents();
  showHeader();
  showCaptions();
  showEvents(pauseAt);
  layOut();
}

async function fetchTimeline() {
  if (isScanned()) return;
  await stepAt(view.frame); // The server's scan would delay the first picture.
  Object.assign(game, (await readParcel("timeline/0")).description);
  showTimeline();
}

// The parcels follow this script, so that a file which is cut short can still say so.
addEventListener("DOMContentLoaded", () => {
  prepareCards();
  connectControls();
  showTimeline();
  readAddress(location);
  scan = fetchTimeline().catch(() => warn("frame", STOPPED));
  new ResizeObserver(layOut).observe(byId("stage"));
});
