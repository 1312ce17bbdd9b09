// Shows one file at a time, filters the findings, and moves through them by key.

/**
 * @typedef {object} Finding
 * @property {string} id
 * @property {HTMLElement} file The section that holds it.
 * @property {Record<string, string>} facets Its value for each of the menus.
 * @property {string} tone
 * @property {string} words What a search looks in.
 * @property {boolean} shown Whether it passes the filters.
 */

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

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

const filters = element("filters", HTMLDivElement);
const search = element("search", HTMLInputElement);
const overview = element("overview", HTMLElement);
const detail = element("detail", HTMLElement);
const menus = ["status", "verdict", "operator", "tier"].map((id) =>
  element(id, HTMLSelectElement),
);
const files = all(document, ".file");
const findings = readIndex();
const byId = new Map(findings.map((finding) => [`m-${finding.id}`, finding]));

let page = overview;
/** @type {Finding | undefined} */
let selected;

/** @returns {Finding[]} */
function readIndex() {
  /** @type {[string, number, ...string[]][]} */
  const rows = JSON.parse(element("index", HTMLDivElement).textContent ?? "");
  const paths = files.map((file) => file.querySelector("h2")?.textContent);
  return rows.map(
    ([id, file, verdict, operator, tier, status, tone, text]) => ({
      id,
      file: files[file],
      facets: { verdict, operator, tier, status },
      tone,
      words: `${id} ${paths[file]} ${operator} ${text}`.toLowerCase(),
      shown: true,
    }),
  );
}

/** The row of a finding whose file has been opened. @param {Finding} finding */
function rowOf(finding) {
  return element(`m-${finding.id}`, HTMLDetailsElement);
}

// Filters

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  /** @param {HTMLSelectElement} menu */
  const allowed = (menu) =>
    menu.id === "status" ? menu.value.split(" ") : [menu.value];
  const wanted = menus
    .filter((menu) => menu.value)
    .map((menu) => ({ facet: menu.id, values: allowed(menu) }));
  for (const finding of findings) {
    finding.shown =
      wanted.every(({ facet, values }) =>
        values.includes(finding.facets[facet]),
      ) && words.every((word) => finding.words.includes(word));
  }
  const shown = findings.filter((finding) => finding.shown);
  const filled = new Set(shown.map((finding) => `#${finding.file.id}`));
  for (const link of all(document, "nav li a")) {
    link.classList.toggle(
      "empty",
      !filled.has(link.getAttribute("href") ?? ""),
    );
  }
  element("shown", HTMLOutputElement).value =
    `${shown.length} of ${findings.length}`;
  markPage();
}

/** @param {Record<string, string | undefined>} facets Any value passes where one is absent. */
function setFilters(facets) {
  for (const menu of menus) {
    menu.value = facets[menu.id] ?? "";
  }
  search.value = "";
  filter();
}

const TONES = ["neutral", "good", "warning", "bad"];

/** Hides the open file's rows that fail the filters, and gives each line its worst row's colour. */
function markPage() {
  /** @type {HTMLElement | undefined} */
  let line;
  for (const part of all(page, "[data-n], .mutant")) {
    const finding = byId.get(part.id);
    if (!finding) {
      line = part;
      delete line.dataset.tone;
      continue;
    }
    part.hidden = !finding.shown;
    const worst = TONES.indexOf(line?.dataset.tone ?? "");
    if (line && finding.shown && TONES.indexOf(finding.tone) > worst) {
      line.dataset.tone = finding.tone;
    }
  }
}

// Syntax colours

const TOKENS =
  /(?<comment>\/\/.*)|(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])')|\b(?:(?<keyword>as|async|await|break|const|continue|crate|dyn|else|enum|false|fn|for|if|impl|in|let|loop|match|mod|move|mut|pub|ref|return|self|static|struct|super|trait|true|type|unsafe|use|where|while)|(?<type>[A-Z]\w*)|(?<number>\d\w*)|(?<call>\w+(?=!?\()))\b/g;

/** @param {HTMLElement} code */
function colour(code) {
  const text = code.textContent ?? "";
  /** @type {(string | Node)[]} */
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const groups = Object.entries(match.groups ?? {});
    const span = document.createElement("span");
    span.className = groups.find(([, token]) => token)?.[0] ?? "";
    span.textContent = match[0];
    parts.push(text.slice(end, match.index), span);
    end = match.index + match[0].length;
  }
  code.replaceChildren(...parts, text.slice(end));
}

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      all(target, "[data-n]").forEach(colour);
      nearScreen.unobserve(target);
    }
  },
  { root: document.querySelector("main"), rootMargin: "100%" },
);

// Moving about

/** @param {HTMLElement} section */
function openPage(section) {
  const unparsed = section.querySelector("noscript");
  if (unparsed) {
    section.insertAdjacentHTML("beforeend", unparsed.textContent ?? "");
    unparsed.remove();
    all(section, ".block").forEach((block) => nearScreen.observe(block));
  }
  if (section !== page) {
    page.hidden = true;
    page = section;
    page.hidden = false;
    markPage();
  }
  for (const link of all(document, "nav a")) {
    const isOpen = link.getAttribute("href") === `#${page.id}`;
    link.ariaCurrent = isOpen ? "page" : null;
  }
}

function deselect() {
  if (selected) {
    rowOf(selected).open = false;
  }
  all(page, ".touched").forEach((line) => line.classList.remove("touched"));
  selected = undefined;
  detail.hidden = true;
}

/** @param {Finding} finding */
function select(finding) {
  deselect();
  if (!finding.shown) {
    setFilters({});
  }
  openPage(finding.file);
  selected = finding;
  const row = rowOf(finding);
  row.open = true;
  markLines(row);
  showDetail(row);
  history.replaceState(null, "", `#${row.id}`);
  return row;
}

/** Marks the lines that a row's mutant edits. @param {HTMLElement} row */
function markLines(row) {
  /** @type {Element | null} */
  let above = row;
  while (above?.matches(".mutant")) {
    above = above.previousElementSibling;
  }
  if (above instanceof HTMLElement && above.dataset.n) {
    const lines = all(page, "[data-n]");
    for (const line of lines.slice(
      Number(above.dataset.n) - 1,
      Number(row.dataset.end),
    )) {
      line.classList.add("touched");
    }
  }
}

/** Copies a row to the pane beside the source. @param {HTMLElement} row */
function showDetail(row) {
  const heading = document.createElement("div");
  heading.className = "heading";
  for (const part of all(row, "summary > *")) {
    heading.append(part.cloneNode(true));
  }
  const card = all(row, ".card")[0].cloneNode(true);
  detail.replaceChildren(heading, card);
  all(detail, ".diff > *, .witness").forEach(colour);
  for (const command of all(detail, ".command")) {
    const copy = document.createElement("button");
    copy.textContent = "Copy";
    copy.addEventListener("click", async () => {
      await navigator.clipboard.writeText(command.textContent ?? "");
      copy.textContent = "Copied";
    });
    command.previousElementSibling?.append(copy);
  }
  detail.hidden = false;
  detail.scrollTop = 0;
}

/** @param {Finding | undefined} finding */
function jumpTo(finding) {
  if (finding) {
    select(finding).scrollIntoView();
  }
}

/** Goes to the nearest finding that passes the filters, round the end. @param {1 | -1} direction */
function step(direction) {
  const order = direction === 1 ? findings : findings.toReversed();
  const start = selected
    ? order.indexOf(selected) + 1
    : Math.max(
        0,
        order.findIndex((finding) => finding.file === page),
      );
  const onward = [...order.slice(start), ...order.slice(0, start)];
  jumpTo(onward.find((finding) => finding.shown));
}

function followLink() {
  const id = location.hash.slice(1);
  if (byId.has(id)) {
    jumpTo(byId.get(id));
    return;
  }
  deselect();
  openPage(files.find((file) => file.id === id) ?? overview);
  page.scrollIntoView();
  jumpTo(findings.find((finding) => finding.file === page && finding.shown));
}

// Events

/** @type {Record<string, () => void>} */
const KEYS = {
  j: () => step(1),
  n: () => step(1),
  k: () => step(-1),
  p: () => step(-1),
  "/": () => search.focus(),
  o: () => (location.hash = "overview"),
};

addEventListener("keydown", (event) => {
  if (event.target === search) {
    if (event.key === "Enter") {
      search.blur();
      step(1);
    }
  } else if (
    Object.hasOwn(KEYS, event.key) &&
    !(event.ctrlKey || event.metaKey || event.altKey)
  ) {
    event.preventDefault();
    KEYS[event.key]();
  }
});
addEventListener("hashchange", followLink);
addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const finding = byId.get(target.closest("summary")?.parentElement?.id ?? "");
  const count = target.closest("button[data-verdict]");
  if (finding) {
    event.preventDefault();
    if (finding === selected) {
      deselect();
    } else {
      select(finding);
    }
  } else if (count instanceof HTMLElement) {
    setFilters(count.dataset);
    jumpTo(findings.find((finding) => finding.shown));
  }
});
element("next", HTMLButtonElement).addEventListener("click", () => step(1));
element("previous", HTMLButtonElement).addEventListener("click", () =>
  step(-1),
);
filters.addEventListener("input", filter);

document.body.classList.add("scripted");
files.forEach((file) => (file.hidden = true));
filters.hidden = false;
const needsAction = findings.some(({ facets }) =>
  ["fails", "advisory"].includes(facets.status),
);
setFilters({ status: needsAction ? "fails advisory" : "" });
followLink();
