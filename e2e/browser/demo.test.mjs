import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, eventually, fixture, newPage } from "./chromium.mjs";

test("the home page shows one query for each persona, its rules, and the MCP call", async (t) => {
  const page = await newPage(t);
  await page.goto(fixture.url);
  await page.getByRole("searchbox").fill("brightkiln p");
  const column = (persona, selector) => page.locator(`[data-persona=${persona}] ${selector}`).allTextContents();
  await eventually(() => column("staff", "[data-category=organizations] a"), ["Brightkiln Pottery"]);
  assert.deepEqual(await column("admin", "[data-category=organizations] li"), []);
  assert.deepEqual(await column("admin", ".tag"), ["Not allowed", "Sees only 1001", "Not allowed"]);
  assert.match((await column("admin", ".rules"))[0], /caller\.staff →\sfalse/);
  assert.deepEqual(await column("nobody", "li"), []);

  const json = async (selector) => JSON.parse((await page.locator(selector).textContent()) || "{}");
  await page.getByText("Organization admin").first().click();
  await eventually(async () => (await json("#reply")).searched, ["users"]);
  assert.deepEqual((await json("#call")).params, { name: "get_search", arguments: { q: "brightkiln p" } });
  const token = await page.locator("[value=admin]").getAttribute("data-token");
  assert.ok((await page.locator("#line").textContent()).endsWith(`${fixture.url}/mcp --header "Authorization: Bearer ${token}"`));
  await page.getByText("search_docs").click();
  await eventually(async () => (await json("#reply")).store, { id: 1001, name: "Brightkiln Pottery" });

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("renee.kuehn");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${fixture.url}/users/renee.kuehn%40brightkiln.example?as=admin`);
  await eventually(() => column("nobody", ".found"), ["Finds no such record."]);
  assert.ok((await column("admin", "dd")).includes("Renée Kühn"));
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing on the pages in the ${colorScheme} theme`, async (t) => {
    const page = await newPage(t, { colorScheme });
    for (const [path, ready] of [
      ["/", "#reply:not(:empty)"],
      ["/organizations/brightkiln.example", "[data-persona=nobody] .found p"],
      ["/docs/developers/errors-and-retries", "table"],
    ]) {
      await page.goto(fixture.url + path);
      await page.locator(ready).waitFor();
      await assertAccessible(page);
    }
  });
}
