// Tells a pager's "Next" from that of a wizard, a form or a checkout, which must never be pressed.

const WIZARD_NAMES =
  /\b(wizard|stepper|steps|multi ?step|step (next|nav|navigation|indicator|actions)|next step|checkout|survey|quiz|onboarding)\b/;
const CURRENT_STEP = /\bstep\b.*\b(active|current)\b|\b(active|current) step\b/;
const STEP_OF_WIZARD =
  /(?<!\p{L})(step|questions?|schritt|étape|paso|passo|etapa|stap|steg|krok|adım|шаг|ステップ|步骤)\s*\d|第.步|\d\s*단계/iu;
const CHECKOUT_WORDS = anyWordOf(
  `check-?out cart basket your_bag (?:review|confirm)_(?:your_)?order order_(?:summary|review) warenkorb kasse panier carrito
  carrinho carrello winkelwagen koszyk корзина оформление_заказа bestellübersicht bestellung_(?:prüfen|bestätigen)
  récapitulatif cesta varukorg handlekurv indkøbskurv ostoskori košík kosár sepet(?:im)? keranjang giỏ_hàng кошик καλάθι
  (?:سلة|عربة)_(?:التسوق|المشتريات) السلة سبد_خرید (?:סל|עגלת)_ה?קניות`,
  "购物车 購物車 [确確][认認][订訂][单單] カート 買い物かご 内容の?ご?確認 장바구니 주문\\s?확인 ตะกร้า",
);
const ASKS_TO_CONFIRM =
  /^\W*(please )?(review|confirm|verify|check your|bestätigen|confirme[rz]|confirmar|подтвердите)(?!\p{L})/iu;
const QUANTITY_WORDS = anyWordOf(
  "qty quantity menge anzahl quantité qté cantidad quantidade quantità aantal antal ilość adet количество кол-во (?:ال)?كمية כמות",
  "数量 數量 個数 수량",
);
const SUM_WORDS = anyWordOf(
  "(?:sub)?total[e]? (?:zwischen|gesamt)?summe gesamt(?:betrag)? totaal razem toplam итого المجموع الإجمالي",
  "[合小][計计] 总计 합계",
);
const LEAST_ROWS_OF_FULL_PAGE = 10;
const FORM_BUTTON_WORDS = /^\W*(back|cancel|finish|submit|skip|save\b.*|abbrechen|annuler|cancelar)\W*$/i;
const FILTER_WORDS = /search|filter|find|query|keyword|sort|page|such|recherch|busca|поиск|搜索|検索|\bq\b/i;
const ENTRY_FIELDS =
  "textarea, select[required], input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset], [type=search], [type=range], [type=checkbox]:not([required]))";
const BINDING_FIELDS = "[required], textarea, [type=radio], [type=password], [type=email], [type=tel], [type=file]";

/** Whether an address names a step of a wizard or a checkout. @param {string} address */
function namesStep(address) {
  const { pathname, search } = new URL(address);
  const words = `${pathname} ${search}`.toLowerCase().replace(/[\W\d_]+/g, " ");
  const step = /\b(step|stage|pay|payment|shipping|delivery|billing|confirm\w*|finish|submit)\b/;
  return [step, WIZARD_NAMES, CHECKOUT_WORDS].some((each) => each.test(words));
}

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

/**
 * Whether rows seem to be put up for approval: fewer than fill a page, with quantities and prices, with a sum, or under
 * a heading that asks to confirm them.
 * @param {Element} control @param {Element} rows
 */
function awaitsApproval(control, rows) {
  const lines = matchesCss(rows, TABLES) ? Array.from(rowsOf(rows)) : childElementsOf(rows);
  if (lines.length >= LEAST_ROWS_OF_FULL_PAGE) return false;
  const scope = sharedAncestorOf(rows, control);
  const [first, last] = [lines[0], lines.at(-1)].map((each) => (each ? leadingTextOf(each) : ""));
  const hasPrices = /\p{Sc}|\d[.,]\d\d\b|\d\s*[円元원]/u.test(last);
  const amounts = `${last} ${textOutsideRows(scope)}`.match(/\p{L}+\W*\d[\d.,]*\s*\p{Sc}?/gu) ?? [];
  return (
    (hasPrices && (QUANTITY_WORDS.test(first) || amounts.some((each) => SUM_WORDS.test(each)))) ||
    queryWithin(scope, "h1, h2, legend").some((each) => ASKS_TO_CONFIRM.test(textContentOf(each)))
  );
}

/** Whether anything but its own word or arrow says that a control turns pages. @param {PagerControl} control @param {PagerBar} bar */
function hasSignOfPager({ element, address, wording }, bar) {
  const isCounted = bar.hasNumbers || bar.statesRows || bar.statesPages;
  const isWorded = wording === "next page" || wording === "more";
  const isPaged = !!address && kindOfAddress(address) === "paged";
  return isCounted || isWorded || isPaged || bar.isNamedPager || bar.isPostback || sendsPageNumber(element);
}

/** Whether the form that a control sends has a field for the page. @param {Element} control */
function sendsPageNumber(control) {
  const form = formSentBy(control);
  const fields = form ? [control, ...queryWithin(form, "[type=hidden]")] : [];
  return fields.some((each) =>
    [PAGE_PARAMETER, OFFSET_PARAMETER, /cursor/i].some((pattern) => pattern.test(attr(each, "name") ?? "")),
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
  const hasFormButtons = bar.entries.some((each) => each.control && FORM_BUTTON_WORDS.test(each.text));
  return (form && !sendsPageNumber(element)) || hasFormButtons ? "may send" : "";
}
