// Tells a pager's "Next" from that of a wizard, a form or a checkout, which must never be pressed.

const WIZARD_NAMES =
  /\b(wizard|stepper|steps|multi ?step|step (next|nav|navigation|indicator|actions)|next step|checkout|survey|quiz|onboarding)\b/;
const CURRENT_STEP = /\bstep\b.*\b(active|current)\b|\b(active|current) step\b/;
const STEP_OF_WIZARD =
  /(?<!\p{L})(step|questions?|schritt|étape|paso|passo|etapa|stap|steg|krok|adım|шаг|ステップ|步骤)\s*\d|第.步|\d\s*단계/iu;
const CHECKOUT_WORDS = anyWordOf(
  `check-?out cart basket your_bag (?:review|confirm)_(?:your_)?order order_(?:summary|review) warenkorb kasse panier carrito
  carrinho carrello winkelwagen koszyk корзина оформление_заказа`,
  "购物车 カート 장바구니",
);
const FORM_BUTTON_WORDS = /^\W*(back|cancel|finish|submit|skip|save\b.*|abbrechen|annuler|cancelar)\W*$/i;
const FILTER_WORDS = /search|filter|find|query|keyword|sort|page|such|recherch|busca|поиск|搜索|検索|\bq\b/i;
const ENTRY_FIELDS =
  "textarea, select[required], input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset], [type=search], [type=range], [type=checkbox]:not([required]))";
const BINDING_FIELDS = "[required], textarea, [type=radio], [type=password], [type=email], [type=tel], [type=file]";

/** The form that pressing a control would send. @param {Element} control */
function formSentBy(control) {
  const isButton = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
  return isButton && /submit|image/.test(control.type) ? control.form : null;
}

/** Whether the control, or what holds it apart from the rows, is called a wizard's. @param {PagerControl} control @param {Element | null} rows */
function isWizardControl({ element, names }, rows) {
  const own = lineageOf(element)
    .slice(0, 4)
    .filter((each) => each !== document.body && !(rows && isWithin(rows, each)));
  const hasStep = (/** @type {Element} */ each) => queryWithin(each, "[aria-current=step]").length > 0;
  return [names, ...own.map(codeNamesOf)].some((each) => WIZARD_NAMES.test(each)) || own.slice(0, 3).some(hasStep);
}

/** Whether the page shows that it is one step of several, or a checkout. @param {Element} control */
function isStepOfProcess(control) {
  const lineage = lineageOf(control);
  const page = lineage.find((each) => matchesCss(each, "dialog, [role=dialog], body")) ?? document.documentElement;
  const headings = queryWithin(page, "h1, h2, legend").filter(isShown).map(textContentOf);
  const indicators = queryWithin(page, "[aria-current=step], [class*=step i], [class*=wizard i]").filter(
    (each) =>
      attr(each, "aria-current") === "step" ||
      [WIZARD_NAMES, CURRENT_STEP].some((name) => name.test(codeNamesOf(each))),
  );
  return (
    lineage.some((each) => WIZARD_NAMES.test(codeNamesOf(each))) ||
    indicators.some((each) => isShown(each) && !queryWithin(each, "input").length) ||
    [document.title, location.pathname, ...headings].some((each) => CHECKOUT_WORDS.test(each)) ||
    STEP_OF_WIZARD.test(textOutsideRows(page))
  );
}

/** @param {Element} element @returns {string} */
function textOutsideRows(element) {
  if (matchesCss(element, "script, style, td, [role=row], article") || !isShown(element)) return "";
  return childrenOf(element)
    .slice(0, SEARCHED_SIBLINGS)
    .map((child) => (child instanceof Element ? textOutsideRows(child) : child instanceof Text ? child.data : ""))
    .join(" ");
}

/** The fields that a control may send, without those that filter the rows or name a page. @param {Element} control @param {Element | null} rows @param {Node[]} bar */
function fieldsSentBy(control, rows, bar) {
  const form = lineageOf(control).find((each) => each instanceof HTMLFormElement);
  const scope = form ?? (rows ? sharedAncestorOf(rows, control) : document.documentElement);
  const filterButton = queryWithin(scope, "button, [type=submit]").find((each) =>
    /^\W*(search|filter|find|apply|go|suchen|rechercher|buscar)\W*$/i.test(attr(each, "value") ?? textContentOf(each)),
  );
  /** @param {Element} field */
  const isFilter = (field) =>
    FILTER_WORDS.test(secrecyOf(field).hints.join(" ")) ||
    !!field.closest(
      "thead, [role=search], [role=columnheader], [role=toolbar], [role=combobox], aside, header, footer",
    ) ||
    (!!filterButton && isDrawnBefore(field, filterButton)) ||
    (bar.some((each) => each instanceof Element && isWithin(field, each)) && /^\d+$/.test(Reflect.get(field, "value")));
  return queryWithin(scope, ENTRY_FIELDS).filter(
    (field) => isShown(field) && (field.closest("form") ?? undefined) === form && !isFilter(field),
  );
}

/**
 * "sends" if the control is a form's, "may send" if that cannot be ruled out.
 * @param {PagerControl} control @param {PagerBar} bar @param {Element | null} rows @returns {"sends" | "may send" | ""}
 */
function formRiskOf(control, bar, rows) {
  const { element, address } = control;
  if (isWizardControl(control, rows)) return "sends";
  if (bar.isPostback) return "";
  if (address && kindOfAddress(address) === "paged" && !STEP_OF_WIZARD.test(bar.text)) return "";
  const form = formSentBy(element);
  const fields = fieldsSentBy(element, rows, bar.nodes);
  if (bar.statesRows || (bar.hasNumbers && bar.isNamedPager)) {
    const answers = fields.filter((each) => matchesCss(each, "[required]") || (!!rows && isWithin(each, rows)));
    return form && answers.length ? "may send" : "";
  }
  if (isStepOfProcess(element)) return bar.isNamedPager || bar.statesPages ? "may send" : "sends";
  const isBinding = fields.some((each) => matchesCss(each, BINDING_FIELDS));
  if (form && fields.length)
    return isBinding || !(bar.hasNumbers || bar.isNamedPager || bar.statesPages) ? "sends" : "may send";
  if (bar.hasNumbers || control.wording === "more") return "";
  if (bar.isNamedPager || bar.statesPages || control.wording === "next page") return isBinding ? "may send" : "";
  if (fields.length) return isBinding || element.closest("form") ? "sends" : "may send";
  const namesPage =
    form &&
    [element, ...queryWithin(form, "[type=hidden]")].some((each) =>
      [PAGE_PARAMETER, OFFSET_PARAMETER, /cursor/i].some((pattern) => pattern.test(attr(each, "name") ?? "")),
    );
  const hasFormButtons = bar.entries.some((each) => each.control && FORM_BUTTON_WORDS.test(each.text));
  return (form && !namesPage) || hasFormButtons ? "may send" : "";
}
