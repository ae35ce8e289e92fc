// What one load or store costs: the rule of autograder/analysis/costs/request_cost.cpp.
//
// A request is { width, store, offsets }, with a byte offset for each of 32 lanes, or null for an
// idle one.
"use strict";

const WARP_SIZE = 32;
const SECTOR_BYTES = 32;
const BANK_COUNT = 32;
const BANK_BYTES = 4;

const activeLanes = ({ offsets }) => [...offsets.keys()].filter((lane) => offsets[lane] !== null);
const sectorOf = (offset) => Math.floor(offset / SECTOR_BYTES);
const wordOf = (offset) => Math.floor(offset / BANK_BYTES);

/** The sectors that the lanes touch, in order, and the fewest that could hold their bytes. */
function globalCost(request) {
  const distinct = [...new Set(activeLanes(request).map((lane) => request.offsets[lane]))];
  const sectors = [...new Set(distinct.map(sectorOf))].sort((a, b) => a - b);
  const bytes = distinct.length * request.width;
  return { sectors, bytes, cost: sectors.length, ideal: Math.ceil(bytes / SECTOR_BYTES) };
}

function lanesInPhase(request) {
  const { width, store, offsets } = request;
  const pairsUp = (distance) => activeLanes(request).every(
    (lane) => [null, offsets[lane]].includes(offsets[lane ^ distance]));
  const lanes = BANK_COUNT * BANK_BYTES / Math.max(width, BANK_BYTES);
  return !store && width > BANK_BYTES && (pairsUp(1) || pairsUp(2)) ? 2 * lanes : lanes;
}

/** Each phase that has an active lane, as the words it serves: { bank, turn, lanes }. */
function sharedCost(request) {
  const length = lanesInPhase(request);
  const phases = [];
  for (let first = 0; first < WARP_SIZE; first += length) {
    const words = new Map();
    const queues = new Array(BANK_COUNT).fill(0);
    for (const lane of activeLanes(request).filter((at) => at >= first && at < first + length)) {
      const word = wordOf(request.offsets[lane]);
      const bank = word % BANK_COUNT;
      if (!words.has(word)) words.set(word, { bank, turn: queues[bank]++, lanes: [] });
      words.get(word).lanes.push(lane);
    }
    if (words.size > 0) phases.push({ words: [...words.values()], turns: Math.max(...queues) });
  }
  const cost = phases.reduce((sum, phase) => sum + phase.turns, 0);
  return { phases, phaseLanes: length, cost, ideal: phases.length };
}
