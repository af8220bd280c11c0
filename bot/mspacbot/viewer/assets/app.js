// Playing, seeking and the keyboard.

const view = { frame: game.first_frame, depth: 3, playing: false, drawing: false, stale: false };
const deaths = game.events.filter(({ kind }) => kind === "death").map(({ frame }) => frame);
const WEIGHTS_PATIENCE_MS = 8;
let pendingWeights = null;
let addressTimer = null;

/** Draws the latest wanted frame. Frames wanted meanwhile are skipped, never queued. */
async function redraw() {
  view.stale = true;
  if (view.drawing) return;
  view.drawing = true;
  try {
    while (view.stale) {
      view.stale = false;
      const { frame } = view;
      const step = await stepAt(frame);
      const heat = byId("layer-weights").checked ? await weightsIfQuick(frame) : null;
      drawStage(step, heat, view.depth);
      showPanel(step, frame);
      showSearchTime(step, heat, view.depth);
      movePlayhead(frame);
      Object.assign(document.body.dataset, { frame, settled: !pendingWeights });
    }
  } catch (error) {
    setPlaying(false);
    warn(game.embedded ? `This file is damaged: ${error}` : "mspacbot replay has stopped. Run it again.");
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
  redraw();
  // Browsers refuse to change the address more than a few times a second for long.
  if (view.playing || view.dragging) addressTimer ??= setTimeout(writeAddress, 400);
  else writeAddress();
}

function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = null;
  history.replaceState(null, "", `#frame=${view.frame}`);
}

function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1) || location.search).get("frame");
  seek(/^\d+$/.test(wanted) ? Number(wanted) : view.frame);
}

function pauseAt(frame) {
  setPlaying(false);
  seek(frame);
}

function setPlaying(playing) {
  if (playing && view.frame === game.last_frame) seek(game.first_frame);
  cancelAnimationFrame(view.animation);
  view.playing = playing;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (playing) view.animation = requestAnimationFrame((now) => advance(now, now, 0));
  else writeAddress();
}

/** `owed` is the game time, in frames, that has passed and is not yet shown. */
async function advance(now, before, owed) {
  const { animation } = view;
  const { elapsed_frames } = await stepAt(view.frame);
  if (!view.playing || animation !== view.animation) return;
  const pace = Math.min(Math.max(elapsed_frames, 1), 6); // A video may hold every second frame.
  owed += (Math.min(now - before, 100) / 1000) * game.rate * byId("speed").value;
  if (owed >= pace) seek(view.frame + Math.floor(owed / pace));
  if (view.frame === game.last_frame) return setPlaying(false);
  const ahead = heldFrame(view.frame + game.rate / 2, true);
  stepAt(ahead);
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

const stride = (event) => (event.shiftKey ? game.rate : 1);
const ACTIONS = {
  play: () => setPlaying(!view.playing),
  back: (event) => pauseAt(view.frame - stride(event)),
  forward: (event) => pauseAt(view.frame + stride(event)),
  "next-death": () => pauseAt(deaths.find((frame) => frame > view.frame)),
  "previous-death": () => pauseAt(deaths.findLast((frame) => frame < view.frame)),
};
const KEYS = {
  " ": ACTIONS.play,
  arrowleft: ACTIONS.back,
  arrowright: ACTIONS.forward,
  n: ACTIONS["next-death"],
  p: ACTIONS["previous-death"],
  arrowup: () => changeSpeed(1),
  arrowdown: () => changeSpeed(-1),
  home: () => pauseAt(game.first_frame),
  end: () => pauseAt(game.last_frame),
  "[": () => setDepth(view.depth - 1),
  "]": () => setDepth(view.depth + 1),
};

function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  const ownsKey = event.target === byId("frame") || (event.target === byId("depth") && event.key.length > 1);
  if (!action || ownsKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
}

function connectControls() {
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
  byId("layers").querySelectorAll("input").forEach((box, index) => {
    box.onchange = redraw;
    KEYS[index + 1] = () => box.click();
  });
  byId("depth").oninput = ({ target }) => setDepth(target.valueAsNumber);
  byId("frame").onfocus = () => setPlaying(false);
  byId("frame").onchange = ({ target }) => seek(target.valueAsNumber);
  byId("frame").onkeyup = ({ key, target }) => key === "Enter" && target.blur();
  const track = byId("track");
  track.onpointerdown = (pointer) => {
    track.setPointerCapture(pointer.pointerId);
    seek(frameUnder(pointer));
    view.dragging = true;
  };
  track.onlostpointercapture = () => (view.dragging = false);
  track.onpointermove = (pointer) => {
    if (view.dragging) seek(frameUnder(pointer));
    else track.title = describeTimeline(pointer);
  };
  addEventListener("keydown", onKey);
  addEventListener("hashchange", readAddress);
}

function layOut() {
  fitStage();
  drawTimeline();
  redraw();
}

showHeader();
showEvents(pauseAt);
connectControls();
readAddress();
layOut();
new ResizeObserver(layOut).observe(byId("stage"));
