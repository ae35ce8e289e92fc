// Draws the lanes of a line's worst request when the line is opened.
"use strict";

const bankCount = 32;
const bankBytes = 4;
const sectorBytes = 32;

// Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Pairs of a key and the lanes that have it, by rising key.
function grouped(lanes, keyOf) {
  const groups = new Map();
  for (const lane of lanes) groups.set(keyOf(lane), [...(groups.get(keyOf(lane)) ?? []), lane]);
  return [...groups].sort(([a], [b]) => a - b);
}

// "0–3, 8".
function laneList(lanes) {
  const runs = grouped(lanes, (lane) => lane - lanes.indexOf(lane)).map(([, run]) => run);
  return runs.map((run) => (run.length > 1 ? `${run[0]}–${run.at(-1)}` : run[0])).join(", ");
}

function laneWords(lanes) {
  return `${lanes.length > 1 ? "lanes" : "lane"} ${laneList(lanes)}`;
}

function drawSectors({ offsets, width }, lanes) {
  const sectorOf = (lane) => Math.floor(offsets[lane] / sectorBytes);
  const boxes = grouped(lanes, sectorOf).map(([sector, users]) => {
    const used = grouped(users, (lane) => offsets[lane] % sectorBytes).map(([start, sharers]) => {
      const piece = element("span", "");
      piece.style.gridColumn = `${start + 1} / span ${width}`;
      piece.title = `${laneWords(sharers)}: byte ${offsets[sharers[0]]}`;
      return piece;
    });
    return element("div", "sector",
      element("div", "sector-number", `sector ${sector}: ${used.length * width}/${sectorBytes}`),
      element("div", "bytes", ...used),
      laneWords(users));
  });
  return [
    element("p", "", "Each box is a 32-byte sector that moves whole. The bytes asked for are filled."),
    element("div", "sectors", ...boxes),
  ];
}

function drawPhase({ offsets, width, sharing }, lanes) {
  const banks = Array.from({ length: bankCount }, (_, bank) =>
    element("div", "bank", element("div", "bank-number", bank)));
  const wordOf = (lane) => Math.floor(offsets[lane] / bankBytes);
  for (const [, sharers] of grouped(lanes, sharing ? wordOf : (lane) => lane)) {
    for (let part = 0; part * bankBytes < width; ++part) {
      const word = wordOf(sharers[0]) + part;
      const turn = element("div", "turn", laneList(sharers));
      turn.title = `${laneWords(sharers)}: word ${word}`;
      banks[word % bankCount].append(turn);
    }
  }
  return element("div", "banks", ...banks);
}

function drawBanks(request, lanes) {
  const legend = `Under each bank are the lanes that ask it in these ${request.width}-byte accesses, a box a turn.`;
  const parts = [element("p", "", legend)];
  request.phases.forEach((mask, index) => {
    const members = lanes.filter((lane) => (mask >>> lane) & 1);
    if (request.phases.length > 1) parts.push(element("p", "", `Phase ${index + 1}: ${laneWords(members)}.`));
    parts.push(drawPhase(request, members));
  });
  return parts;
}

function drawTurns({ offsets }, lanes) {
  const boxes = grouped(lanes, (lane) => offsets[lane]).map(([offset, users]) =>
    element("div", "sector", element("div", "sector-number", `byte ${offset}`), laneWords(users)));
  return [
    element("p", "", "Each box is a turn, in which one address goes to all the lanes that want it."),
    element("div", "sectors", ...boxes),
  ];
}

function draw(figure) {
  const request = JSON.parse(figure.dataset.request);
  delete figure.dataset.request;
  const lanes = [...request.offsets.keys()].filter((lane) => request.offsets[lane] !== null);
  if (request.space === "local") {
    // Local memory interleaves the lanes word by word. The first word stands for a wider access.
    request.width = Math.min(request.width, bankBytes);
    request.offsets = request.offsets.map((offset, lane) =>
      (Math.floor(offset / bankBytes) * request.offsets.length + lane) * bankBytes + (offset % bankBytes));
  }
  figure.append(...({ shared: drawBanks, constant: drawTurns }[request.space] ?? drawSectors)(request, lanes));
}

function openLine(id) {
  const line = document.getElementById(id);
  if (line instanceof HTMLDetailsElement) line.open = true;
}

// `toggle` does not bubble, so it is caught on its way down.
document.addEventListener("toggle", ({ target }) => target.querySelectorAll("[data-request]").forEach(draw), true);
document.addEventListener("click", ({ target }) => target.hash && openLine(target.hash.slice(1)));
if (location.hash) openLine(location.hash.slice(1));
