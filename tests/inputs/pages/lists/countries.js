// What every list offers, and what it holds at first. A page draws the one list that its address names.
const COUNTRIES = ["Austria", "Guinea-Bissau", "Equatorial Guinea", "Guinea", "Nigeria", "Niger", "Korea, Republic of"];
for (let number = 0; number < 150; number++) COUNTRIES.push(`Land ${number}`);
const SETUP = new URLSearchParams(location.search).get("setup");
const IS_MULTIPLE = SETUP.includes("multiple");
const INITIAL = IS_MULTIPLE ? ["Niger", "Land 120", "Land 3", "Nigeria"] : "Niger";

async function searchCountries(query) {
  await fetch(`/slow?ms=300&query=${encodeURIComponent(query)}`);
  return COUNTRIES.filter((name) => name.toLowerCase().includes(query.toLowerCase())).slice(0, 10);
}
