// Finds the control that leads back towards the first page of some rows.

/** The number 1, or else the first control that points back. Null on the first page. @param {number | null} rowsId */
function findWayBack(rowsId) {
  const firstRow = elementOf(rowsId);
  const rows = firstRow && holderOfRows(firstRow, null);
  const described = pressableElements().flatMap((each) => pagerControlOf(each) ?? []);
  const controls = new Map(described.map((each) => [each.element, each]));
  /** @param {PagerControl} control */
  const isInPagerOfRows = (control) => {
    const bar = pagerBarOf(control, controls, rows);
    if (!(bar.hasNumbers || bar.statesRows || bar.statesPages || bar.isNamedPager)) return false;
    if (rows && (isInsideRow(control.element, rows) || pagesOtherRows(control, bar.nodes, rows))) return false;
    if (turnsSomethingElse(control, bar.text, rows) || formRiskOf(control, bar, rows)) return false;
    const current = currentPageIn(bar.run, 0);
    return control.text === "1" ? !!current && current.first > 1 : current?.first !== 1;
  };
  const live = described.filter((each) => !isPagerDisabled(idOf(each.element)));
  const backward = live.filter((each) => each.wording === "back" || arrowOf(each) === "backward");
  const found = [...live.filter((each) => each.text === "1"), ...backward].find(isInPagerOfRows);
  return found ? idOf(found.element) : null;
}
