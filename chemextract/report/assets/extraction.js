// The report of extract. The documents are already in the page; this counts and filters them.
// A key names a row of a table: "12" is a concept, and "12-40" a drug with an effect.

const CONCEPTS = readData("concepts");
// A longer document shows only the paragraphs that hold the chosen name.
const LONG_DOCUMENT = 4000;

const DOCUMENTS = $$("article").map((element) => ({
  element,
  names: $$("mark[data-c]", element).map((mark) => ({
    element: mark,
    key: mark.getAttribute("data-c"),
    score: +(mark.getAttribute("data-s") ?? 1),
  })),
  pairs: $$(".pairs > li", element).map((item) => ({
    element: item,
    key: `${item.dataset.drug}-${item.dataset.effect}`,
    score: +item.dataset.score,
  })),
}));

const isPair = (key) => key.includes("-");
const conceptsOf = (key) => key.split("-").map((number) => CONCEPTS[number]);
const nameOf = (key) => conceptsOf(key).map(({ name }) => name).join(" → ");
const tabOf = (key) => (isPair(key) ? "pairs" : CONCEPTS[key].kind);
const searchable = (concept) =>
  (concept.folded ??= fold([concept.name, ...concept.ids, ...concept.spellings.map(([text]) => text)].join("\n")));

const state = { tab: "chemical", key: "", least: {}, matching: [], tables: {}, passages: [], place: 0 };
const passing = (entry, list) => entry[list].filter(({ score }) => score >= state.least[list]);

function matches(entry, terms) {
  entry.folded ??= [
    fold($$(".citation, .columns, .text > *", entry.element).map((part) => part.textContent).join("\n")),
    ...new Set(entry.names.map(({ key }) => searchable(CONCEPTS[key]))),
  ].join("\n");
  return holdsAll(entry.folded, terms);
}

// Counts what passes the sliders in the documents that match the search.
function count() {
  const terms = searchTerms();
  state.least = { names: +$("#mention_score").value, pairs: +$("#relation_score").value };
  state.matching = terms.length ? DOCUMENTS.filter((entry) => matches(entry, terms)) : DOCUMENTS;
  const rows = new Map();
  for (const entry of state.matching) {
    for (const { key, score } of [...passing(entry, "names"), ...passing(entry, "pairs")]) {
      if (!rows.has(key)) rows.set(key, { key, documents: 0, mentions: 0, best: 0 });
      const row = rows.get(key);
      row.documents += row.last !== entry;
      row.mentions += 1;
      row.best = Math.max(row.best, score);
      row.last = entry;
    }
  }
  const sorted = [...rows.values()].sort(
    (a, b) => b.documents - a.documents || b.mentions - a.mentions || b.best - a.best,
  );
  for (const button of $$("[role=tab]")) {
    const all = sorted.filter(({ key }) => tabOf(key) === button.dataset.tab);
    // A search for a name narrows a table to that name; any other, to what its documents hold.
    const named = all.filter(({ key }) => terms.length && holdsAll(conceptsOf(key).map(searchable).join("\n"), terms));
    state.tables[button.dataset.tab] = named.length ? named : all;
    $("b", button).textContent = numeral(named.length || all.length);
  }
}

function tableRow({ key, documents, mentions, best }) {
  const link = make("a", nameOf(key));
  link.href = `#${key}`;
  const ids = make("small");
  if (!isPair(key)) ids.innerHTML = CONCEPTS[key].links;
  const measure = !isPair(key) ? numeral(mentions) : SCORED.pairs ? best.toFixed(2) : "";
  const row = make("tr", make("td", link, " ", ids), make("td", numeral(documents)), make("td", measure));
  row.dataset.key = key;
  row.className = isPair(key) ? "" : tabOf(key);
  row.ariaCurrent = key === state.key ? "true" : null;
  return row;
}

const tablePager = new Pager($("#index"), 100, (rows) => $("#index tbody").append(...rows.map(tableRow)));

function showTable() {
  for (const button of $$("[role=tab]")) button.ariaSelected = button.dataset.tab === state.tab;
  const pairs = state.tab === "pairs";
  $("#heading").textContent = pairs ? WORDS.pair : WORDS.name;
  $("#measure").textContent = !pairs ? WORDS.mentions : SCORED.pairs ? WORDS.score : "";
  $("#index tbody").replaceChildren();
  $("#index").scrollTop = 0;
  tablePager.reset(state.tables[state.tab]);
}

function showDocument(entry) {
  const { element } = entry;
  const chosen = state.key.split("-");
  for (const marked of $$(".chosen", element)) marked.classList.remove("chosen");
  for (const { element: mark, key, score } of entry.names) {
    mark.classList.toggle("weak", score < state.least.names);
    if (chosen.includes(key) && score >= state.least.names) {
      mark.classList.add("chosen");
      if (!isPair(state.key)) mark.closest(".text > *").classList.add("chosen");
    }
  }
  for (const { element: item, key, score } of entry.pairs) {
    item.hidden = score < state.least.pairs;
    item.classList.toggle("chosen", key === state.key);
  }
  const text = $(".text", element);
  const fold = state.key && text.children.length > 2 && text.textContent.length > LONG_DOCUMENT;
  if (fold && !$(".unfold", element)) {
    text.after(Object.assign(make("button", WORDS.whole_text), { className: "unfold" }));
  }
  element.classList.toggle("folded", Boolean(fold));
  element.classList.add("shown");
}

const documentPager = new Pager($("#documents"), 20, (entries) => {
  entries.forEach(showDocument);
  highlightTerms($$("article.shown"));
});

function listDocuments(entries, first = 0) {
  for (const { element } of documentPager.visible) element.classList.remove("shown");
  $("#documents").scrollTop = 0;
  $("#earlier").hidden = !first;
  documentPager.reset(entries, first);
}

function showDocuments() {
  const list = isPair(state.key) ? "pairs" : "names";
  state.passages = (state.key ? state.matching : []).flatMap((entry) =>
    passing(entry, list).filter(({ key }) => key === state.key).map(({ element }) => ({ entry, element })),
  );
  const listed = state.key ? [...new Set(state.passages.map(({ entry }) => entry))] : state.matching;
  $("#count").textContent = say("shown", { shown: listed.length, total: DOCUMENTS.length });
  listDocuments(listed);
}

function showChoice() {
  $("#choice").hidden = !state.key;
  for (const row of $$("#index tbody tr")) row.ariaCurrent = row.dataset.key === state.key ? "true" : null;
  if (!state.key) return;
  $("#index [aria-current]")?.scrollIntoView({ block: "nearest" });
  const concepts = conceptsOf(state.key);
  const [{ drawing, source }] = concepts;
  const spellings = concepts.flatMap(({ spellings }) => spellings);
  $("#choice h2").textContent = nameOf(state.key);
  $("#ids").innerHTML = concepts.map(({ links }) => links).join(" ");
  $("#spellings").textContent =
    `${WORDS.written_as}: ${spellings.map(([text, times]) => `${text} ×${numeral(times)}`).join(" · ")}`;
  $("#choice figure").hidden = !drawing;
  if (drawing) $("#choice img").src = drawing;
  $("#choice figcaption").textContent = source ?? "";
}

function goTo(place, block = "center") {
  const total = state.passages.length;
  $(".current")?.classList.remove("current");
  state.place = total ? (place + total) % total : -1;
  $("#place").textContent = say("passage", { number: state.place + 1, total });
  if (!total) return;
  const { entry, element } = state.passages[state.place];
  const { items, first, shown, batch } = documentPager;
  const at = items.indexOf(entry);
  // Laying out all the documents before a far one would take seconds.
  if (at < first || at > shown + batch) listDocuments(items, at);
  documentPager.showUpTo(at + 1);
  element.classList.add("current");
  element.scrollIntoView({ block });
}

// The choice lives in the address, so that Back undoes it and a link can lead to it.
function followAddress(from) {
  const key = location.hash.slice(1);
  state.key = /^\d+(-\d+)?$/.test(key) && conceptsOf(key).every(Boolean) ? key : "";
  if (state.key && tabOf(state.key) !== state.tab) {
    state.tab = tabOf(state.key);
    showTable();
  }
  showChoice();
  showDocuments();
  const place = state.passages.findIndex(({ element }) => element === from);
  goTo(Math.max(place, 0), place > 0 ? "center" : "nearest");
}

function choose(key, from) {
  history.pushState(null, "", `#${key}`);
  followAddress(from);
}

addEventListener("popstate", () => followAddress());
$("#previous").onclick = () => goTo(state.place - 1);
$("#next").onclick = () => goTo(state.place + 1);
$("#earlier").onclick = () => listDocuments(documentPager.items);
$("#clear").onclick = () => choose("");
$("nav").onclick = ({ target }) => {
  state.tab = target.closest("button")?.dataset.tab ?? state.tab;
  showTable();
};
$("#index tbody").onclick = (event) => {
  if (event.target.closest("a.id")) return;
  event.preventDefault();
  const { key } = event.target.closest("tr").dataset;
  choose(key === state.key ? "" : key);
};
$("#documents").onclick = ({ target }) => {
  // A click that ends a selection of text is someone copying it.
  if (!getSelection().isCollapsed && !target.matches("button")) return;
  const mark = target.closest("mark[data-c]:not(.weak)");
  const item = target.closest(".pairs b")?.closest("li");
  if (mark) choose(mark.dataset.c, mark);
  else if (item) choose(`${item.dataset.drug}-${item.dataset.effect}`, item);
  else if (target.matches(".unfold")) target.closest("article").classList.remove("folded");
};
$("#documents").onscroll = $("#documents").onmouseleave = () => ($("#tip").hidden = true);
$("#documents").onmouseover = ({ target }) => {
  const mark = target.closest("mark[data-c]");
  const tip = $("#tip");
  tip.hidden = !mark;
  if (!mark) return;
  const { name, ids } = CONCEPTS[mark.dataset.c];
  const facts = [...ids, mark.dataset.s && `${WORDS.score} ${mark.dataset.s}`, mark.dataset.note];
  tip.replaceChildren(make("b", name), facts.filter(Boolean).join(" · "));
  const { left, top, bottom } = mark.getClientRects()[0];
  const fitsBelow = bottom + tip.offsetHeight + 6 < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(left, innerWidth - 370))}px`;
  tip.style.top = `${fitsBelow ? bottom + 6 : top - tip.offsetHeight - 6}px`;
};

const SCORED = { names: $("mark[data-s]"), pairs: $(".pairs .score") };
$("#mention_score").parentElement.hidden = !SCORED.names;
$("#relation_score").parentElement.hidden = !SCORED.pairs;
$("[data-tab=other]").hidden = !CONCEPTS.some(({ kind }) => kind === "other");

function update() {
  count();
  showTable();
  followAddress();
}
watchFilters(update);
update();
