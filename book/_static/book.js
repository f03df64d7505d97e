// The book is spelt in the British way, and its search understands the American way too.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const british = {
    center: "centre",
    behavior: "behaviour",
    color: "colour",
    neighbor: "neighbour",
    modeling: "modelling",
  };
  const american = new RegExp(`\\b(${Object.keys(british).join("|")})\\b`, "gi");
  const query = Search.query;
  Search.query = (words) => query(words.replace(american, (word) => british[word.toLowerCase()]));
});

// Folds open for whatever the reader came to see, and are as they were after Back or a reload.
(() => {
  const folds = (which = "") => [...document.querySelectorAll(`article details${which}`)];

  function reveal(target) {
    if (!target) return;
    const inTheWay = folds(":not([open])").filter((fold) => fold.contains(target) || fold.parentNode === target);
    for (const fold of inTheWay) fold.open = true;
    if (inTheWay.length) target.scrollIntoView({ behavior: "instant" });
  }

  const revealLinked = () => reveal(document.getElementById(decodeURIComponent(location.hash.slice(1))));

  function revealSearchedWords() {
    const found = [...document.querySelectorAll("article .highlighted")];
    if (location.hash || !found.length) return;
    const first = found.find((word) => word.checkVisibility()) ?? found[0];
    reveal(first);
    first.scrollIntoView({ behavior: "instant", block: "center" });
  }

  const key = `folds ${location.pathname}`;
  const lasting = () => folds(":not(.explorer *)"); // An explorer draws its own later, so they would shift the count.
  addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(lasting().map((fold) => fold.open))));
  addEventListener("hashchange", revealLinked);
  addEventListener("DOMContentLoaded", () => {
    const returning = performance.getEntriesByType("navigation")[0].type !== "navigate";
    const wereOpen = returning && JSON.parse(sessionStorage.getItem(key));
    if (wereOpen) lasting().forEach((fold, place) => (fold.open = wereOpen[place]));
    else revealLinked();
    setTimeout(revealSearchedWords, 20); // Sphinx marks them after 10 ms.
  });

  // Paper is white, and has no folds.
  const page = document.documentElement.dataset;
  let onScreen;
  addEventListener("beforeprint", () => {
    onScreen = { theme: page.theme, closed: folds(":not([open], .evidence, .runs, .terms, .above-input)") };
    page.theme = "light";
    for (const fold of onScreen.closed) fold.open = true;
  });
  addEventListener("afterprint", () => {
    page.theme = onScreen.theme;
    for (const fold of onScreen.closed) fold.open = false;
  });
})();
