// What the words and the class names on a pager's controls mean.

/** A pattern for whole words, or for any place in scripts that have no spaces. @param {string} words @param {string} [unspaced] */
function anyWordOf(words, unspaced) {
  const spaced = `(?<![\\p{L}\\p{M}])(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ")})(?![\\p{L}\\p{M}])`;
  return new RegExp(unspaced ? `${spaced}|${unspaced.split(" ").join("|")}` : spaced, "iu");
}

const NEXT_WORDS = anyWordOf(
  `next older forward weiter vor vorwärts nächste[rsn]? ältere suivante?s? suiv siguientes? sig pr[oó]xim[oa]s? seguintes?
  avançar successiv[aoie] succ prossim[ao] avanti volgende oudere nästa neste næste næsta seuraava[t]? järgmine nākamā
  kitas następn[aey] dalej starsze další ďalšia ďalej nasledujúca následující naslednja sljedeća sledeća következő
  următo(?:area|r|rul) înainte sonraki [iİ]leri següent hurrengoa berikutnya selanjutnya seterusnya susunod tiếp(?:_theo)?
  sau следующ\\p{L}+ след далее дальше впер[её]д наступн\\p{L}+ далі следващ\\p{L}+ напред следећа επόμεν\\p{L}+ הבאה?
  التالي[ةه]? بعدی? اگلا अगला अगले পরবর্তী அடுத்து inayofuata`,
  "下一?[页頁] 后一?页 後一?頁 次へ 次の 次ページ ^次$ 다음 ถัดไป ต่อไป",
);
const PREVIOUS_WORDS = anyWordOf(
  `prev previous newer back first zurück vorherige[rs]? neuere erste précédente?s? première anterior(?:es)? primera
  precedente indietro vorige föregående forrige edellinen poprzedni[ae]? předchozí előző önceki sebelumnya trước
  предыдущ\\p{L}+ назад попередн\\p{L}+ προηγούμεν\\p{L}+ הקודם السابقة? قبلی पिछला`,
  "上一?[页頁] 首页 前へ 前の 이전 ก่อนหน้า",
);
const LAST_WORDS = anyWordOf(
  `last end oldest letzte ende derni[eè]re? fin [uú]ltim[oa] laatste sista siste sidste viimeinen ostatnia poslední utolsó
  son terakhir cuối последн\\p{L}+ конец остання τελευταία האחרון الأخيرة?`,
  "[末尾][页頁] 最[後后] 마지막",
);
const PAGE_WORDS = anyWordOf(
  `pages? seiten? p[aá]gina pág pagine sida side sivu strona strana stránka oldal sayfa halaman trang страниц\\p{L} стр
  сторінка σελίδα עמוד ה?דף (?:ال)?صفح[ةه] पृष्ठ`,
  "[页頁] ページ 페이지 หน้า",
);
/** These may stand beside "next" or "more", and leave the meaning as it is. */
const ROW_WORDS = anyWordOf(
  `go goto to the of on see show view load set button link results? rows records items entries posts articles products
  stories zur gehe einträge beiträge ergebnisse aller à la a ir vai alla para naar résultats resultados`,
  "[のへ件条]",
);
const PLURAL_ROWS = /\b(results|rows|records|items|entries|posts|articles|products|stories)\b/i;
/** A "next" or "more" of one of these is not about rows. */
const OTHER_THINGS = anyWordOf(
  `steps? question article post story chapter lesson topic thread product item record slides? image photo picture video track
  day week month year decade tab match filters? options details info information text description categories tags brands
  columns actions about payment shipping checkout review confirm submit save schritt beitrag monat étape mois paso mes etapa`,
  "下一步 下一篇 次の記事 次の月",
);
const MORE_WORDS = anyWordOf(
  `more mehr weitere plus davantage más mais altri altro più meer fler flere mer lisää więcej více další több daha
  lainnya lebih thêm ещ[её] больше ще більше περισσότερα עוד المزيد بیشتر और`,
  "更多 もっと さらに 더\\s?보기 เพิ่มเติม",
);
const LOAD_WORDS = anyWordOf(
  `load show see view get fetch laden anzeigen zeigen charger afficher voir cargar mostrar ver carregar carica mostra laad
  toon visa ladda vis näytä lataa pokaż załaduj wczytaj načíst zobrazit göster yükle muat tampilkan xem tải показать
  загрузить показати φόρτωση טען הצג تحميل عرض نمایش देखें`,
  "加[载載] 載入 [显顯]示 查看 見る 表示 読み込 보기 โหลด",
);
/** These unfold or open a text. */
const READ_WORDS = anyWordOf(
  "read learn lesen erfahren lire savoir leer saber leia leggi lees читать",
  "阅读 続きを読む",
);
const MARKS_CURRENT_WORDS = anyWordOf("current you[’']re you are on go goto to", "第");

/** @param {string} text @param {RegExp[]} patterns */
function withoutWords(text, ...patterns) {
  return patterns.reduce((rest, pattern) => rest.replace(new RegExp(pattern, "giu"), " "), text);
}

/**
 * @typedef {"next page" | "next" | "next something" | "more" | "more something" | "back" | "last" | "other" | ""} PagerWording
 * "something" stands for words that are not known. "other" is about something else than rows.
 */

/** @param {string} label @returns {PagerWording} */
function pagerWordingOf(label) {
  const [isNext, isMore] = [NEXT_WORDS.test(label), MORE_WORDS.test(label)];
  if (READ_WORDS.test(label) || OTHER_THINGS.test(label)) return "other";
  if (!isNext && PREVIOUS_WORDS.test(label)) return "back";
  if (!isNext && LAST_WORDS.test(label)) return "last";
  if (!isNext && !isMore) return "";
  const hasOtherWords = /\p{L}{3}/u.test(
    withoutWords(label, NEXT_WORDS, MORE_WORDS, PAGE_WORDS, ROW_WORDS, LOAD_WORDS),
  );
  if (!isNext) return hasOtherWords && !LOAD_WORDS.test(label) ? "more something" : "more";
  if (/\d\s*pages/i.test(label)) return "last"; // It jumps over pages.
  if (hasOtherWords) return "next something";
  return PAGE_WORDS.test(label) || PLURAL_ROWS.test(label) ? "next page" : "next";
}

/** The words in what programs call an element: "btnNext_page" gives "btn next page". @param {Element} element */
function codeNamesOf(element) {
  const stated = "class id name part slot data-testid data-icon data-action data-page data-ref data-role icon".split(
    " ",
  );
  const file = attr(element, "src")?.replace(/^data:.*|^.*\/|\.\w+(\?.*)?$/g, "");
  const symbol = tagOf(element) === "use" ? (attr(element, "href") ?? attr(element, "xlink:href")) : "";
  const customTag = tagOf(element).includes("-") ? tagOf(element) : "";
  // Utility classes say where a thing is put, and not what it is.
  const layout =
    /\S*[:[]\S*|\b(float|pull|text|align|justify|items|flex|border|rounded|is)-?(left|right|end|start)\b/gi;
  return [...stated.map((name) => attr(element, name)), file, symbol, customTag]
    .join(" ")
    .replace(layout, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^a-z]+/gi, " ")
    .toLowerCase();
}
