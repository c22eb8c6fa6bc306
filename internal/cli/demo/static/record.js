// A record's page. It has no way to the data but each persona's own search.

import { element, find, personas, search } from "./site.js";

const key = find("#record").textContent;

for (const persona of personas) {
  const panel = find(`[data-persona=${persona.key}] [data-category]`);
  const { results } = await search(persona, { q: key, category: panel.dataset.category });
  const record = results.find(({ title, subtitle }) => title === key || subtitle === key);
  if (record) {
    const { id, title, subtitle, metadata } = record;
    const rows = Object.entries({ title, subtitle, id, ...metadata }).flatMap(([name, value]) => [
      element("dt", {}, name),
      element("dd", {}, String(value)),
    ]);
    find(".found", panel).append(element("dl", {}, ...rows));
  } else {
    find(".found", panel).append(element("p", { className: "muted" }, "Finds no such record."));
  }
}
