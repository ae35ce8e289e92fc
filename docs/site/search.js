// Finds the sections of SEARCH_INDEX that hold all the words of a query.
"use strict";

(() => {
  const MOST_SHOWN = 40;
  const EXCERPT = 220;
  const query = document.getElementById("query");
  const found = document.getElementById("found");
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  /** A word is found at the start of a longer one, but "row" is not found in "narrow". */
  const startOfWord = (word) => (/^[a-z\d]/i.test(word) ? "(?<![a-z\\d])" : "") + literal(word);
  const times = (pattern, text) => text.match(pattern)?.length ?? 0;

  /** 0 unless the section has every pattern. A heading counts most, and repeats count little. */
  function score({ page, heading, text }, patterns, phrase) {
    const each = patterns.map((pattern) =>
      8 * Math.sign(times(pattern, heading || page)) + Math.sign(times(pattern, page)) +
      Math.log2(1 + times(pattern, text)));
    if (each.includes(0)) return 0;
    return each.reduce((a, b) => a + b) + 4 * Math.sign(times(phrase, `${heading} ${text}`));
  }

  /** An element that holds `text` as text, with what `pattern` matches marked. */
  function marked(tag, text, pattern) {
    const element = document.createElement(tag);
    text.split(pattern).forEach((piece, at) =>
      element.append(at % 2 === 0 ? piece : Object.assign(document.createElement("mark"), { textContent: piece })));
    return element;
  }

  function excerpt(text, at) {
    const start = at > EXCERPT / 3 ? text.lastIndexOf(" ", at - EXCERPT / 3) + 1 : 0;
    const end = text.indexOf(" ", start + EXCERPT);
    return (start > 0 ? "\u2026 " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} \u2026`);
  }

  function update() {
    const words = query.value.match(/\S+/g) ?? [];
    const patterns = words.map((word) => new RegExp(startOfWord(word), "gi"));
    const phrase = new RegExp(words.map(startOfWord).join(" "), "gi");
    const any = new RegExp(`(${words.map(startOfWord).join("|")})`, "i");
    const hits = (words.length === 0 ? [] : SEARCH_INDEX)
      .map((section) => ({ ...section, score: score(section, patterns, phrase) }))
      .filter((hit) => hit.score > 0).sort((a, b) => b.score - a.score);

    found.replaceChildren(...hits.slice(0, MOST_SHOWN).map(({ address, page, heading, text }) => {
      const item = document.createElement("li");
      item.append(Object.assign(marked("a", heading || page, any), { href: address }));
      if (heading) item.append(marked("small", page, any));
      const at = text.search(phrase);
      item.append(marked("p", excerpt(text, at < 0 ? text.search(any) : at), any));
      return item;
    }));
    document.getElementById("count").textContent =
      words.length === 0 ? "Type some words. The arrow keys go through what is found, and Enter opens it."
      : hits.length === 0 ? "No section has all of those words."
      : `${hits.length} section${hits.length === 1 ? "" : "s"}${hits.length > MOST_SHOWN ? `; here are the best ${MOST_SHOWN}` : ""}.`;
  }

  query.addEventListener("input", () => {
    update();
    history.replaceState(null, "", `?${new URLSearchParams({ q: query.value })}`);  // For the way back.
  });
  query.form.addEventListener("submit", (event) => {
    event.preventDefault();
    found.querySelector("a")?.click();
  });
  addEventListener("keydown", (event) => {
    const stops = [query, ...found.querySelectorAll("a")];
    const at = stops.indexOf(event.target);
    const next = stops[at + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (at < 0 || !next) return;
    event.preventDefault();
    next.focus();
  });
  query.value = (new URLSearchParams(location.search).get("q") ?? "").slice(0, query.maxLength);
  update();
})();
