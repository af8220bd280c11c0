// Draws the picture and the layers over it. Places are in the game's own pixels.

const { sizes } = game;
const PIXEL_ASPECT = sizes.pixel[0] / sizes.pixel[1];
const SAVED_SCALE = 4;
const CHEVRONS = 7;
const LEAST_LABEL_HEIGHT = 11;
const screens = [byId("screen"), ...(future ? [byId("future-screen")] : [])];
const native = new OffscreenCanvas(game.width, game.height).getContext("2d");
const palette = new Uint32Array(Uint8Array.from(game.palette.flatMap((rgb) => [...rgb, 255])).buffer);
let stageSize = game.first_size; // In the game's pixels: the largest picture shown.
let ctx; // The drawing context of the screen that is being drawn.
let unit = 1; // Canvas pixels for each row of the game's pixels.
let lineUnit = 1; // Like `unit`, for the widths of lines, which must not thin out in a small picture.

const colourOf = (name, alpha = 1) =>
  `rgb(${(game.colours[name] ?? game.colours.unknown).join(" ")} / ${alpha})`;
const onStage = ([x, y]) => [x * unit * PIXEL_ASPECT, y * unit];

/** Two futures stand side by side, or one above the other if that makes them larger. */
function fitStage() {
  const { clientWidth, clientHeight, style } = byId("stage");
  const fit = (flow, columns, rows) => {
    style.gridAutoFlow = flow; // The layout decides how the captions wrap.
    const caption = Math.max(byId("caption").offsetHeight, byId("future-caption").offsetHeight);
    return Math.min((clientWidth / columns - 4) / (stageSize[0] * PIXEL_ASPECT), (clientHeight / rows - 4 - caption) / stageSize[1]);
  };
  const [across, down] = [fit("column", screens.length, 1), fit("row", 1, screens.length)];
  style.gridAutoFlow = across >= down ? "column" : "row";
  sizeScreens(Math.max(across, down, 0.1) * devicePixelRatio, 2 * devicePixelRatio);
}

function sizeScreens(scale, leastNib) {
  [unit, lineUnit] = [scale, Math.max(scale, leastNib)];
  for (const screen of screens) {
    [screen.width, screen.height] = onStage(stageSize);
    screen.style.width = `${screen.width / devicePixelRatio}px`;
  }
}

/** The screens as one picture, of a size that does not depend on the window's. */
function pictureOfStage(shown) {
  sizeScreens(SAVED_SCALE, SAVED_SCALE);
  drawStage(shown);
  const [{ width, height }, gap] = [screens[0], 4 * SAVED_SCALE];
  const picture = new OffscreenCanvas(screens.length * (width + gap) - gap, height);
  screens.forEach((screen, index) => picture.getContext("2d").drawImage(screen, index * (width + gap), 0));
  fitStage();
  drawStage(shown);
  return picture.convertToBlob();
}

/** The nearest node, if the pointer is within a cell of it, or else -1. */
function nodeUnder({ clientX, clientY }, { centres }) {
  const { left, top, width, height } = screens[0].getBoundingClientRect();
  const [x, y] = [((clientX - left) / width) * stageSize[0], ((clientY - top) / height) * stageSize[1]];
  const gaps = centres.map((centre) => Math.hypot((centre[0] - x) / sizes.cell[0], (centre[1] - y) / sizes.cell[1]));
  return gaps.indexOf(Math.min(...gaps, 0.75));
}

function stroke(colour, width, dashes = []) {
  Object.assign(ctx, { strokeStyle: colour, lineWidth: width * lineUnit });
  ctx.lineJoin = ctx.lineCap = "round";
  ctx.setLineDash(dashes.map((length) => length * lineUnit));
  ctx.stroke();
}

function fill(colour) {
  ctx.fillStyle = colour;
  ctx.fill();
}

/** The part of a step that is a jump through a tunnel, as x and y. Both are 0 for other steps. */
function wrapOf(from, to, maze) {
  const loops = [maze?.width ?? game.width, maze?.height];
  return loops.map((loop, axis) => (loop ? Math.round((to[axis] - from[axis]) / loop) * loop : 0));
}

/** Adds a line to the path. Through a tunnel it leaves by one edge and returns by the other. */
function trace(points, maze) {
  points.forEach(([x, y], index) => {
    const [lastX, lastY] = points[index - 1] ?? [x, y];
    const [across, down] = wrapOf([lastX, lastY], [x, y], maze);
    if (across || down) ctx.lineTo(...onStage([x - across, y - down]));
    if (across || down || index === 0) ctx.moveTo(...onStage([lastX + across, lastY + down]));
    ctx.lineTo(...onStage([x, y]));
  });
}

function outlineBox([x, y], [width, height], radius) {
  ctx.beginPath();
  const corner = onStage([x - width / 2, y - height / 2]);
  ctx.roundRect(...corner, ...onStage([width, height]), radius * unit);
}

function outlineCircle(place, radius) {
  ctx.beginPath();
  ctx.arc(...onStage(place), radius * unit, 0, 2 * Math.PI);
}

function drawSprite([x, y], colour, label, dashes) {
  outlineBox([x, y], sizes.sprite, 2);
  stroke(colour, 0.6, dashes);
  if (!label) return;
  const letter = Math.max(4 * unit, LEAST_LABEL_HEIGHT * devicePixelRatio);
  ctx.font = `600 ${letter}px Inter, system-ui, sans-serif`;
  Object.assign(ctx, { textAlign: "center", fillStyle: colour, strokeStyle: "#000", lineWidth: 1.5 * lineUnit });
  ctx.setLineDash([]);
  const [, height] = sizes.sprite;
  const place = onStage([x, y < height ? y + height / 2 + letter / unit : y - height / 2 - 1.5]);
  ctx.strokeText(label, ...place);
  ctx.fillText(label, ...place);
}

/** Adds a chevron at a place, pointing along one of `DIRECTIONS`. */
function traceChevron(place, way, size) {
  const [[x, y], [dx, dy]] = [onStage(place), STEPS[way].map((step) => step * size * lineUnit)];
  ctx.moveTo(x - dx - dy, y - dy - dx);
  ctx.lineTo(x, y);
  ctx.lineTo(x - dx + dy, y - dy + dx);
}

/** For each point of a path but the first, the index in `DIRECTIONS` that led to it, or -1. */
function waysAlong({ path, maze }) {
  return path.slice(1).map((place, index) => {
    const [dx, dy] = wrapOf(path[index], place, maze).map((wrap, axis) => place[axis] - path[index][axis] - wrap);
    if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? 1 : 3;
    return dy ? (dy > 0 ? 2 : 0) : -1;
  });
}

/** A decision's path with its direction, its target, and an arrow for the keys that it presses. */
function drawPlan(step, name, width) {
  const { path, target, maze, player, move } = step;
  ctx.beginPath();
  trace(path, maze);
  const spacing = Math.ceil(path.length / CHEVRONS);
  waysAlong(step).forEach((way, index, ways) => {
    if (way >= 0 && (ways.length - 1 - index) % spacing === 0) traceChevron(path[index + 1], way, 1.6 + width);
  });
  STEPS.forEach(([dx, dy], way) => {
    if (!player || !isPressed(move, way)) return;
    const reach = sizes.sprite[dy ? 1 : 0] / 2 + (5 * lineUnit) / unit / (dy ? 1 : PIXEL_ASPECT);
    traceChevron([player[0] + dx * reach, player[1] + dy * reach], way, 4);
  });
  stroke("#000a", width + 1);
  stroke(colourOf(name), width);
  if (!target) return;
  outlineCircle(target, 3.2 + width);
  stroke(colourOf(name), 1);
}

const LAYERS = {
  weights({ maze }, heat, depth) {
    if (!maze || heat?.nodes !== maze.centres.length) return;
    const row = Math.min(depth, heat.steps - 1) * heat.nodes;
    maze.centres.forEach((centre, node) => {
      outlineBox(centre, sizes.cell.map((side) => 0.9 * side), 2);
      fill(colourOf("heat", 0.85 * (heat.levels[row + node] / 255)));
    });
  },

  maze({ maze }) {
    if (!maze) return;
    ctx.beginPath();
    for (const [start, end] of maze.links) trace([maze.centres[start], maze.centres[end]], maze);
    stroke(colourOf("maze", 0.8), 0.35);
    for (const centre of maze.centres) {
      outlineCircle(centre, 0.7);
      fill(colourOf("maze"));
    }
  },

  ghosts({ ghost_paths, maze }, heat, depth) {
    for (const [name, path] of Object.entries(ghost_paths)) {
      if (!path.length) continue;
      ctx.beginPath();
      trace(path, maze);
      stroke(colourOf(name), 1, [1.6, 2.2]);
      outlineCircle(path[Math.min(depth, path.length - 1)], 2.6);
      fill(colourOf(name));
      stroke("#000", 0.5);
    }
  },

  /** Where two plans share a corridor, the thinner runs inside the other. */
  path(step, heat, depth, { colour, otherStep, rescue }) {
    if (rescue) drawPlan({ path: rescue.path, maze: step.maze }, "last_chance", 2.8);
    if (otherStep) drawPlan(otherStep, "other", 2.8);
    drawPlan(step, colour, otherStep ? 0.9 : 1.3);
    if (depth < step.path.length) {
      outlineCircle(step.path[depth], 2.6);
      fill(colourOf("player"));
      stroke("#000", 0.5);
    }
  },

  read({ maze, pills, power_pills, ghosts, fruit, player }) {
    for (const node of maze ? flaggedNodes(pills) : []) {
      outlineBox(maze.centres[node], sizes.pill, 0.5);
      stroke(colourOf("pill", 0.6), 0.3);
    }
    for (const node of maze ? flaggedNodes(power_pills) : []) {
      const [x, y] = maze.centres[node];
      outlineBox([x, y - maze.power_pill_rise], sizes.power_pill, 1.5);
      stroke(colourOf("pill"), 0.5);
    }
    for (const [name, x, y, state, , unseen] of ghosts) {
      drawSprite([x, y], colourOf(name), state === "normal" ? "" : state, unseen ? [1.5, 1.5] : []);
    }
    if (fruit) drawSprite(fruit.slice(1), colourOf("fruit"), fruit[0]);
    if (player) drawSprite(player, colourOf("player"));
  },
};

/** The palette indices of floor and walls: the picture's two commonest, other than black. */
function sceneryColours(picture) {
  const counts = new Uint32Array(256);
  for (const index of picture) counts[index] += index > 0;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, 2);
}

function drawPicture({ picture, size }, hidden = []) {
  [native.canvas.width, native.canvas.height] = size;
  const nativeImage = native.createImageData(...size);
  const colours = palette.map((colour, index) => (hidden.includes(index) ? 0 : colour));
  const pixels = new Uint32Array(nativeImage.data.buffer);
  for (let place = 0; place < pixels.length; place++) pixels[place] = colours[picture[place]];
  native.putImageData(nativeImage, 0, 0);
  ctx.imageSmoothingEnabled = false;
  ctx.drawImage(native.canvas, 0, 0, ...onStage(size).map(Math.floor));
}

/** Sprites are found by their places, since one may have a wall's colour, as the red ghost can. */
function drawSpritesAgain(step) {
  const { ghosts, fruit, player } = step;
  const places = [...ghosts.map((ghost) => ghost.slice(1)), fruit?.slice(1), player].filter(Boolean);
  const [width, height] = sizes.sprite.map((side) => side - 2);
  ctx.save();
  ctx.beginPath();
  for (const [x, y] of places) ctx.rect(...onStage([x - width / 2, y - height / 2]), ...onStage([width, height]));
  ctx.clip();
  drawPicture(step, [0, game.floor]);
  ctx.restore();
}

/** `plans` has the `colour` of this step's plan, and any `otherStep` whose plan is drawn with it. */
function drawScreen(screen, step, heat, depth, plans) {
  ctx = screen.getContext("2d");
  const shown = Object.keys(LAYERS).filter((name) => byId(`layer-${name}`).checked);
  ctx.clearRect(0, 0, screen.width, screen.height);
  drawPicture(step);
  if (!shown.length) return;
  // The maze is dimmed behind the layers. The sprites and the score stay in front.
  ctx.fillStyle = "rgb(6 10 34 / 0.66)";
  ctx.fillRect(0, 0, screen.width, screen.height);
  drawPicture(step, [0, ...sceneryColours(step.picture)]);
  for (const name of shown) LAYERS[name](step, heat, depth, plans);
  drawSpritesAgain(step);
}

function drawStage({ step, otherStep, heat, depth, rescue }) {
  const size = step.size.map((side, axis) => Math.max(side, future ? otherStep.size[axis] : 0));
  if (String(size) !== String(stageSize)) {
    stageSize = size;
    fitStage();
  }
  drawScreen(screens[0], step, heat, depth, { colour: "path", otherStep: !future && otherStep, rescue });
  if (future) drawScreen(screens[1], otherStep, null, depth, { colour: "other" });
}
