// Finds the control that leads to the next page of some rows.

/** @param {{first: number | null, last: number | null}} _ */
function findPager(_) {
  const control = queryWithin(document.documentElement, PAGER_CONTROLS).find(
    (each) => isShown(each) && isLiveControl(each, LEADS_ON),
  );
  return control ? { id: idOf(control), rank: 1, isDisabled: false, isDoubtful: false } : null;
}

/** @param {number} _ */
function mayLoadOnScroll(_) {
  return false;
}
