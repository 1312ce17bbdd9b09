// Filters the report's mutants, and opens the one that a link names.

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

const filters = element("filters", HTMLDivElement);
const operator = element("operator", HTMLSelectElement);
const verdict = element("verdict", HTMLSelectElement);
const search = element("search", HTMLInputElement);
const failing = element("failing", HTMLInputElement);
const shown = element("shown", HTMLOutputElement);
const mutants = [...document.querySelectorAll("details")].map((card) => ({
  card,
  // Not the source: its neighbouring lines would match nearly any name.
  text: [...card.querySelectorAll("summary, dd")]
    .map((part) => part.textContent)
    .join(" ")
    .toLowerCase(),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { card, text } of mutants) {
    card.hidden = !(
      ["", card.dataset.operator].includes(operator.value) &&
      ["", card.dataset.verdict].includes(verdict.value) &&
      (!failing.checked || card.dataset.fails === "true") &&
      words.every((word) => text.includes(word))
    );
  }
  const count = mutants.filter(({ card }) => !card.hidden).length;
  shown.value = `${count} of ${mutants.length} shown`;
}

/** @param {DOMStringMap} cell The operator and verdict to show; all where absent. */
function select(cell) {
  operator.value = cell.operator ?? "";
  verdict.value = cell.verdict ?? "";
  search.value = "";
  failing.checked = false;
  filter();
}

/** @param {string} hash */
function reveal(hash) {
  const card = document.getElementById(hash.slice(1));
  if (card instanceof HTMLDetailsElement) {
    if (card.hidden) {
      select({});
    }
    card.open = true;
    card.scrollIntoView();
  }
}

for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    select(button.dataset);
    filters.scrollIntoView({ block: "nearest" });
  });
}
for (const link of document.querySelectorAll("a")) {
  link.addEventListener("click", () => reveal(link.hash));
}
filters.addEventListener("input", filter);
filters.hidden = false;
filter();
reveal(location.hash);
