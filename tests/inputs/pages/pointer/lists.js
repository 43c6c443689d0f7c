const { library, layout } = Object.fromEntries(new URLSearchParams(location.search));
const LISTS = { todo: ["Wash", "Peel", "Chop", "Boil", "Mash", "Serve"] };
if (layout === "scrolling") for (let step = 1; step < 20; step++) LISTS.todo.push(`Step ${step}`);
if (layout === "board") Object.assign(LISTS, { done: ["Shop", "Plan", "Pay"], later: [] });
document.body.className = layout;
