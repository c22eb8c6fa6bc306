// Keeps the status page current. A plain reload would leave the browser's error
// page in its place, for good, the first time that the server did not answer.

const PAUSE_MS = 2000;
const TIMEOUT_MS = 5000;

/** @returns {Promise<void>} */
async function update() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const report = page.querySelector("main");
  if (!response.ok || !report) throw new Error(`the server answered ${response.status}`);
  // Someone who is copying an error would lose the selection. The page's clock shows that it stands still.
  if (getSelection()?.type === "Range") return;
  document.title = page.title;
  document.querySelector("main")?.replaceWith(report);
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const answered = await update().then(() => true, () => false);
  document.getElementById("lost")?.toggleAttribute("hidden", answered);
}

export {};
