// The explorer's form: from its fields to a request, and from that to the page.
"use strict";

(() => {
  const OFFSET_LIMIT = 2n ** 32n;  // As for `warplab cost`.
  const MOST_THREADS = 1024;
  const form = document.getElementById("request");
  const fields = form.elements;
  const preset = document.getElementById("preset");
  const part = (id) => document.getElementById(id);
  const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

  /** Runs `work` on a field's text, and blames that field for its InputError. */
  function using(field, work) {
    try {
      return work(field.value);
    } catch (error) {
      if (error instanceof InputError) error.field = field;
      throw error;
    }
  }

  function blame(field, message) {
    throw Object.assign(new InputError(message), { field });
  }

  /** An expression, or a list of one index for each lane. The index of an idle lane is null. */
  function parseIndices(text, block, row) {
    if (!text.includes(",") && text.trim() !== "-") return parseExpression(text, block, row);
    const entries = text.split(",").map((entry) => entry.trim());
    if (entries.some((entry) => !/^(\d+|-)$/.test(entry)))
      throw new InputError("With commas, this is a list: give each lane a number, or - if it is idle.");
    if (entries.length > WARP_SIZE)
      throw new InputError(`This list has ${entries.length} entries, and a warp has 32 lanes.`);
    return (lane) => ((entries[lane] ?? "-") === "-" ? null : BigInt(entries[lane]));
  }

  function wholeNumber(field, least) {
    if (!/^\d+$/.test(field.value.trim()) || BigInt(field.value) < least)
      blame(field, `Give a whole number, ${least} or more.`);
    return BigInt(field.value);
  }

  function readBlock() {
    const [width, height] = [wholeNumber(fields.across, 1), wholeNumber(fields.down, 1)];
    const threads = Number(width * height);
    if (threads > MOST_THREADS) {
      blame(width > MOST_THREADS ? fields.across : fields.down,
            `A block has at most ${MOST_THREADS} threads, and this one has ${threads}.`);
    }
    const warp = wholeNumber(fields.warp, 0);
    const warps = Math.ceil(threads / WARP_SIZE);
    if (warp >= warps) blame(fields.warp, `This block has ${counted(warps, "warp")}, numbered from 0.`);
    return { width, height, warp, lanes: threads - Number(warp) * WARP_SIZE };
  }

  function readRequest() {
    const [block, row] = [readBlock(), wholeNumber(fields.row, 1)];
    const indexOf = using(fields.index, (text) => parseIndices(text, block, row));
    const condition = using(fields.active, (text) => parseExpression(text.trim() ? text : "1", block));
    const isActive = (lane) => lane < block.lanes && condition(lane);
    const [spare, every] = [wholeNumber(fields.spare, 0), wholeNumber(fields.every, 1)];
    const width = Number(fields.width.value);
    const offsetOf = (lane) => {
      const index = indexOf(lane);
      if (index === null) return null;
      const offset = (index + index / every * spare) * BigInt(width);
      if (index >= 0n && offset < OFFSET_LIMIT) return Number(offset);
      throw new InputError(`Lane ${lane} has index ${index}, which is ` +
        `${index < 0n ? "before the array's start" : "4 GiB or more into the array"}. ` +
        "Change the index, or make that lane idle.");
    };
    const offsets = Array.from({ length: WARP_SIZE }, (_, lane) =>
      (using(fields.active, () => isActive(lane)) ? using(fields.index, () => offsetOf(lane)) : null));
    return { width, store: fields.operation.value === "store", offsets };
  }

  function sectorSentence({ cost, ideal, bytes }) {
    if (cost === 0) return "Every lane is idle.";
    return `The lanes use ${bytes} of the ${cost * SECTOR_BYTES} bytes that move. ` +
      (cost === ideal ? "No fewer sectors could hold them." : `${counted(ideal, "sector")} could hold them.`);
  }

  function bankSentence({ cost, ideal, phases, phaseLanes }) {
    if (cost === 0) return "Every lane is idle.";
    const served = phaseLanes < WARP_SIZE ? `The warp is served in phases of ${phaseLanes} lanes. ` : "";
    if (cost === ideal) return `${served}No lanes conflict.`;
    const last = phases.flatMap((phase) => phase.words).reduce((a, b) => (b.turn > a.turn ? b : a));
    return `${served}Bank ${last.bank} is asked for ${last.turn + 1} different words, so lanes ` +
      `take turns. ${counted(ideal, "wavefront")} would do.`;
  }

  function showSpace(name, total, sentence, { shapes, height }) {
    part(`${name}-cost`).textContent = total;
    part(`${name}-why`).textContent = sentence;
    const picture = part(`${name}-picture`);
    picture.setAttribute("height", height);
    picture.setAttribute("aria-label", `${total}. ${sentence}`);
    picture.innerHTML = shapes;  // Made of numbers alone.
  }

  function showTable({ offsets }) {
    part("lanes").replaceChildren();
    offsets.forEach((offset, lane) => {
      const row = part("lanes").insertRow();
      const cells = offset === null ? ["idle", "", "", ""]
        : [offset, sectorOf(offset), wordOf(offset), wordOf(offset) % BANK_COUNT];
      for (const text of [lane, ...cells]) row.insertCell().textContent = text;
    });
  }

  function show(request) {
    const [global, shared] = [globalCost(request), sharedCost(request)];
    showSpace("global", counted(global.cost, "sector"), sectorSentence(global),
              sectorPicture(request, global));
    showSpace("shared", counted(shared.cost, "wavefront"), bankSentence(shared),
              bankPicture(request, shared));
    showTable(request);
    part("totals").textContent =
      `${counted(global.cost, "sector")} in global memory, ${counted(shared.cost, "wavefront")} in shared`;
    part("command").textContent = `./warplab cost --width ${request.width}` +
      `${request.store ? " --store" : ""} --offsets=${request.offsets.map((at) => at ?? "-").join(",")}`;
  }

  function showError({ field, message, at }) {
    field.setAttribute("aria-invalid", "true");
    part("totals").textContent = "";
    part("problem").textContent = `${field.labels[0].textContent}: ${message}`;
    if (at === undefined) return;
    const quote = part("problem").appendChild(document.createElement("code"));
    const mark = document.createElement("mark");
    const [culprit = " ", ...rest] = field.value.slice(at);
    mark.textContent = culprit;
    quote.append(field.value.slice(0, at), mark, rest.join(""));
  }

  function update() {
    for (const field of fields) field.removeAttribute("aria-invalid");
    part("problem").textContent = "";
    try {
      show(readRequest());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      showError(error);
    }
    part("results").hidden = part("problem").textContent !== "";
  }

  /** Fields that `values` leaves out get their defaults. */
  function fill(values) {
    form.reset();
    for (const field of fields) {
      const value = values.get(field.name) ?? null;
      if (value === null) continue;
      if (field.type !== "radio") field.value = value.slice(0, field.maxLength);
      else if (field.value === value) field.checked = true;
    }
    update();
  }

  // The address holds the request, so that a lesson or a bookmark can lead to it.
  const remember = () => history.replaceState(null, "", `#${new URLSearchParams(new FormData(form))}`);
  function followAddress() {
    const values = new URLSearchParams(location.hash.slice(1));
    if (!values.has("index")) return;
    preset.value = "";
    fill(values);
  }

  form.addEventListener("input", () => {
    preset.value = "";
    update();
  });
  form.addEventListener("change", remember);
  form.addEventListener("submit", (event) => event.preventDefault());
  preset.addEventListener("change", () => {
    fill(new Map(Object.entries(preset.selectedOptions[0].dataset)));
    remember();
  });
  addEventListener("hashchange", followAddress);
  update();
  followAddress();
})();
