import { chromium } from "playwright-core";

/** Starts a headless Chromium that makes no calls of its own. */
export const launch = (executablePath) =>
  chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
