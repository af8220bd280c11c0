// Draws the picture and the layers over it. Places are in the game's own pixels.

const { sizes } = game;
const PIXEL_ASPECT = sizes.pixel[0] / sizes.pixel[1];
const stage = byId("screen");
const pen = stage.getContext("2d");
const native = new OffscreenCanvas(game.width, game.height).getContext("2d");
const nativeImage = native.createImageData(game.width, game.height);
const inks = new Uint32Array(Uint8Array.from(game.palette.flatMap((rgb) => [...rgb, 255])).buffer);
let unit = 1; // Canvas pixels to a line of the game.

const colourOf = (name, alpha = 1) =>
  `rgb(${(game.colours[name] ?? game.colours.unknown).join(" ")} / ${alpha})`;
const onStage = ([x, y]) => [x * unit * PIXEL_ASPECT, y * unit];

function fitStage() {
  const { clientWidth, clientHeight } = byId("stage");
  const fit = Math.min(clientWidth / (game.width * PIXEL_ASPECT), clientHeight / game.height);
  unit = fit * devicePixelRatio;
  [stage.width, stage.height] = onStage([game.width, game.height]);
  stage.style.width = `${stage.width / devicePixelRatio}px`;
}

function stroke(colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width * unit });
  pen.lineJoin = pen.lineCap = "round";
  pen.setLineDash(dashes.map((length) => length * unit));
  pen.stroke();
}

function fill(colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/** Adds a line to the path. Through a tunnel it leaves by one side and returns by the other. */
function trace(points, maze) {
  const loop = maze?.width ?? game.width;
  points.forEach(([x, y], index) => {
    const [lastX, lastY] = points[index - 1] ?? [x, y];
    const wrap = Math.round((x - lastX) / loop) * loop;
    if (wrap) pen.lineTo(...onStage([x - wrap, y]));
    if (wrap || index === 0) pen.moveTo(...onStage([lastX + wrap, lastY]));
    pen.lineTo(...onStage([x, y]));
  });
}

function outlineBox([x, y], [width, height], radius) {
  pen.beginPath();
  const corner = onStage([x - width / 2, y - height / 2]);
  pen.roundRect(...corner, ...onStage([width, height]), radius * unit);
}

function outlineCircle(place, radius) {
  pen.beginPath();
  pen.arc(...onStage(place), radius * unit, 0, 2 * Math.PI);
}

function drawSprite([x, y], colour, label, dashes) {
  outlineBox([x, y], sizes.sprite, 2);
  stroke(colour, 0.6, dashes);
  if (!label) return;
  pen.font = `600 ${4 * unit}px Inter, system-ui, sans-serif`;
  Object.assign(pen, { textAlign: "center", fillStyle: colour, strokeStyle: "#000", lineWidth: unit });
  pen.setLineDash([]);
  const [, height] = sizes.sprite;
  const place = onStage([x, y < height ? y + height / 2 + 4.5 : y - height / 2 - 1.5]);
  pen.strokeText(label, ...place);
  pen.fillText(label, ...place);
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
    pen.beginPath();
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
      pen.beginPath();
      trace(path, maze);
      stroke(colourOf(name, 0.95), 0.9, [1.6, 2.2]);
      outlineCircle(path[Math.min(depth, path.length - 1)], 2.6);
      fill(colourOf(name));
      stroke("#000", 0.5);
    }
  },

  path({ path, target, maze }, heat, depth) {
    pen.beginPath();
    trace(path, maze);
    stroke(colourOf("path", 0.25), 3.6);
    stroke(colourOf("path"), 1.3);
    if (target) {
      outlineCircle(target, 4.6);
      stroke(colourOf("path"), 1);
    }
    if (depth < path.length) {
      outlineCircle(path[depth], 2.6);
      fill(colourOf("player"));
      stroke("#000", 0.5);
    }
  },

  read({ maze, pills, power_pills, ghosts, fruit, player }) {
    for (const node of maze ? flaggedNodes(pills) : []) {
      outlineBox(maze.centres[node], sizes.pill, 0.5);
      stroke(colourOf("pill", 0.8), 0.35);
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

/** Floor and walls: the picture's two commonest inks, black aside. */
function sceneryInks(picture) {
  const counts = new Uint32Array(256);
  for (const ink of picture) counts[ink] += ink > 0;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, 2);
}

function drawPicture(picture, hiddenInks = []) {
  const colours = inks.map((colour, ink) => (hiddenInks.includes(ink) ? 0 : colour));
  const pixels = new Uint32Array(nativeImage.data.buffer);
  for (let place = 0; place < pixels.length; place++) pixels[place] = colours[picture[place]];
  native.putImageData(nativeImage, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(native.canvas, 0, 0, stage.width, stage.height);
}

function drawStage(step, heat, depth) {
  const shown = Object.keys(LAYERS).filter((name) => byId(`layer-${name}`).checked);
  drawPicture(step.picture);
  if (!shown.length) return;
  // The scenery steps back behind the layers. The sprites and the score stay in front.
  pen.fillStyle = "rgb(6 10 34 / 0.66)";
  pen.fillRect(0, 0, stage.width, stage.height);
  for (const name of shown) LAYERS[name](step, heat, depth);
  drawPicture(step.picture, [0, ...sceneryInks(step.picture)]);
}
