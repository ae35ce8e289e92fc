// On every page: the key that leads to the search, and which lessons are open to the reader.
"use strict";

(() => {
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
    if (event.target.matches("input:not([type=checkbox]), select")) return;
    event.preventDefault();
    (document.getElementById("query") ?? document.querySelector(".frame input")).select();
  });

  // A site may be shared by a class, so the ticks are kept by the browser, if it allows that.
  const KEY = "warplab-finished";
  const numbersIn = (text) => text?.match(/\d+/g) ?? [];
  const ifAllowed = (work) => {
    try {
      return work();
    } catch {
      return null;
    }
  };
  const finished = new Set(numbersIn(ifAllowed(() => localStorage.getItem(KEY))));

  function showStandings() {
    for (const entry of document.querySelectorAll("[data-lesson]")) {
      const isOpen = numbersIn(entry.dataset.needs).every((need) => finished.has(need));
      const standing = finished.has(entry.dataset.lesson) ? "finished" : isOpen ? "open now" : "";
      entry.dataset.standing = standing;
      entry.querySelector(".standing").textContent = standing;
    }
  }

  for (const box of document.querySelectorAll("[data-lesson] input")) {
    const { lesson } = box.parentElement.dataset;
    box.checked = finished.has(lesson);
    box.addEventListener("change", () => {
      if (box.checked) finished.add(lesson);
      else finished.delete(lesson);
      ifAllowed(() => localStorage.setItem(KEY, [...finished].join()));
      showStandings();
    });
  }
  showStandings();
})();
