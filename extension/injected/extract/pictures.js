// A picture's real address, also while a script that loads it lazily still shows a placeholder.

const LAZY_SOURCE = /^data-((lazy|lazyload|original|actual|delayed)-?)?(src|srcset|original|lazy|lazyload|echo)$/;
const PICTURE_FILE = /^[^\s{]+\.(avif|gif|jpe?g|png|svg|webp)([?#\s]|$)/i;
const PLACEHOLDER_FILE = /^data:|^$|\b(blank|spacer|placeholder|transparent|pixel|loading|lazy|1x1)[^/]*$/i;

/** @param {HTMLImageElement} image */
function pictureAddress(image) {
  const waiting = lazyAddress(image);
  return waiting ? (URL.parse(waiting, document.baseURI)?.href ?? "") : image.currentSrc || image.src;
}

/** The address that it will show once it is scrolled to, if the page names one. @param {HTMLImageElement} image */
function lazyAddress(image) {
  const lazy = addressIn([...image.attributes].filter(({ name }) => LAZY_SOURCE.test(name)));
  const isOnePixel = image.complete && image.naturalWidth === 1;
  if (lazy || !(isOnePixel || PLACEHOLDER_FILE.test(image.currentSrc || image.src))) return lazy;
  const sources = image.parentElement instanceof HTMLPictureElement ? image.parentElement.children : [];
  const attributes = [image, ...sources].flatMap((each) => [...each.attributes]);
  const named = attributes.filter(
    ({ name, value }) =>
      name === "srcset" || LAZY_SOURCE.test(name) || (name.startsWith("data-") && PICTURE_FILE.test(value)),
  );
  return addressIn(named) ?? addressWithoutScripts(image);
}

/** @param {Attr[]} attributes */
function addressIn(attributes) {
  const addresses = attributes.map(({ name, value }) => (name.endsWith("srcset") ? largestOf(value) : value.trim()));
  return addresses.find((address) => /[./]/.test(address) && !address.startsWith("data:"));
}

/** An address may hold commas, so only one after a space or a size parts two. @param {string} srcset */
function largestOf(srcset) {
  const candidates = [...srcset.matchAll(/([^\s,]\S*[^\s,])(?:\s+([\d.]+)[wx])?/g)];
  return candidates.sort((a, b) => Number(b[2] ?? 1) - Number(a[2] ?? 1))[0]?.[1] ?? "";
}

/** That of its copy in a `noscript` beside it, whose content is text while scripts run. @param {HTMLImageElement} image */
function addressWithoutScripts(image) {
  const picture = image.closest("picture") ?? image;
  const copy = [picture.nextElementSibling, picture.previousElementSibling].find((each) => each?.matches("noscript"));
  return /<img\b[^>]*\ssrc=["']?([^"'\s>]+)/i.exec(copy?.innerHTML ?? "")?.[1].replaceAll("&amp;", "&");
}
