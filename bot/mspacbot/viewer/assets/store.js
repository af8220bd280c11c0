// The game's data. Frames come in parcels of under a second, from the page itself or the server.

const byId = (id) => document.getElementById(id);
/** A served page opens at once, and gets these when the server has scanned the whole game. */
const UNSCANNED = { played_by: [], stretches: [], events: [], rescues: [], scores: [], states: [] };
const game = { ...UNSCANNED, ...JSON.parse(byId("game").textContent) };
const isScanned = () => game.played_by.length > 0;
const KEPT_PARCELS = 8;
const DIRECTIONS = ["up", "right", "down", "left"];
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const isPressed = (move, way) => move.includes(DIRECTIONS[way].toUpperCase());
/** Another agent: its decisions on the recorded frames, or with an `outcome`, a future of its own. */
const { other } = game;
const future = other?.outcome ? other : null;
const differences = other?.differences ?? [];
const lastFrame = Math.max(game.last_frame, future?.last_frame ?? 0);

/** The index of the last entry whose first item is at most `frame`, or 0. */
function indexAt(entries, frame) {
  let [low, high] = [0, entries.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (entries[middle][0] <= frame) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The nearest frame that the recording holds. A gap is crossed in the given direction. */
function heldFrame(frame, forwards) {
  frame = Math.min(Math.max(frame, game.first_frame), lastFrame);
  if (frame > game.last_frame) return frame;
  const index = indexAt(game.segments, frame);
  const [first, count] = game.segments[index];
  if (frame < first + count) return frame;
  return forwards ? game.segments[index + 1][0] : first + count - 1;
}

async function readParcel(name) {
  let source;
  if (game.embedded) {
    if (!byId(name)?.nextElementSibling) return null; // In a file that is cut off, the last parcel is broken.
    const text = atob(byId(name).textContent);
    source = new Response(Uint8Array.from(text, (letter) => letter.charCodeAt(0)));
  } else {
    source = await fetch(name);
  }
  const unzipped = source.body.pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(unzipped).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const description = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { description, data: new Uint8Array(buffer, 4 + length) };
}

function decodeSteps({ description: rows, data }) {
  const numbers = new DataView(data.buffer, data.byteOffset);
  let [offset, step] = [0, data.length ? { size: [game.width, game.height] } : {}];
  return rows.map((row, index) => {
    const isWhole = index === 0 || row.size;
    step = { ...step, ...row };
    if (!data.length) return step; // This parcel has decisions, and no pictures.
    const pixels = step.size[0] * step.size[1];
    step.picture = isWhole ? data.slice(offset, (offset += pixels)) : step.picture.slice();
    if (!isWhole) {
      const bytes = pixels < 2 ** 16 ? 2 : 4;
      const word = (at) => numbers[`getUint${8 * bytes}`](offset + bytes * at, true);
      const count = word(0);
      const newPixels = offset + bytes * (1 + count);
      for (let change = 0, place = 0; change < count; change++) {
        place += word(1 + change);
        step.picture[place] = data[newPixels + change];
      }
      offset = newPixels + count;
    }
    return step;
  });
}

function decodeWeights({ description: entries, data }) {
  return entries.map((entry) => entry && { ...entry, levels: data.subarray(entry.offset) });
}

/** A node's weight at a step of the search, and then each behaviour's share of it. */
function weightsOfNode({ levels, steps, nodes, shares }, step, node) {
  const floats = new DataView(levels.buffer, levels.byteOffset + steps * nodes);
  return [null, ...shares].map((_, array) => floats.getFloat32(4 * ((array * steps + step) * nodes + node), true));
}

/** Looks up a frame's entry in parcels of one kind; undefined where the page has no parcel. */
function parcelReader(kind, segments, decode) {
  const kept = new Map();
  return async (frame) => {
    const index = indexAt(segments, frame);
    if (!kept.has(index)) {
      kept.set(index, readParcel(`${kind}/${index}`).then((parcel) => parcel && decode(parcel)));
      if (kept.size > KEPT_PARCELS) kept.delete(kept.keys().next().value);
    }
    const entries = await kept.get(index);
    return entries ? (entries[frame - segments[index][0]] ?? null) : undefined;
  };
}

const recordedAt = parcelReader("frames", game.segments, decodeSteps);
const otherAt = parcelReader("other", other?.segments, decodeSteps);
const weightsAt = parcelReader("weights", game.segments, decodeWeights);

/** Where one future has ended and the other goes on, its last step stays. */
const stepAt = (frame) => recordedAt(Math.min(frame, game.last_frame));

async function otherStepAt(frame) {
  if (!other) return null;
  if (frame < other.first_frame) return stepAt(frame);
  const step = await otherAt(Math.min(frame, other.last_frame));
  return future || !step ? step : { ...(await stepAt(frame)), ...step };
}

const differenceAt = (frame) => differences.findIndex(({ start, stop }) => start <= frame && frame < stop);

/** The last chance that a frame belongs to. Each lasts until the death that followed it. */
const rescueAt = (frame) => game.rescues.find((each) => each.frame <= frame && frame <= each.death);

/** The nodes whose bits are set in a row's `pills` or `power_pills`. */
function flaggedNodes(hex) {
  const nodes = [];
  for (let node = 0; node < hex.length * 4; node++) {
    if (parseInt(hex[node >> 2], 16) & (8 >> (node & 3))) nodes.push(node);
  }
  return nodes;
}
