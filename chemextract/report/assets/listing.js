// A table whose rows are already in the page; this filters them.

const ROWS = $$("tbody > tr").map((element) => ({ element }));

const pager = new Pager($("#listing"), 40, (rows) => {
  for (const { element } of rows) element.classList.add("shown");
  highlightTerms($$("tr.shown"));
});

function update() {
  const terms = searchTerms();
  const group = $("#group").value;
  const least = +($("#least_score")?.value ?? 0);
  const matching = ROWS.filter((row) => {
    const { dataset } = row.element;
    // A row with no score was not screened, and no slider may hide that.
    if ((group && dataset.group !== group) || +(dataset.score ?? 1) < least) return false;
    return !terms.length || holdsAll((row.folded ??= fold(row.element.textContent)), terms);
  });
  for (const { element } of pager.visible) element.classList.remove("shown");
  $("#count").textContent = say("rows_shown", { shown: matching.length, total: ROWS.length });
  pager.reset(matching);
}
watchFilters(update);
update();
