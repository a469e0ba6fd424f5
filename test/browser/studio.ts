import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { launchChromium } from "../../scripts/chromium.ts";
import { start } from "../support/command.ts";
import { scratchFolder } from "../support/scratch.ts";

/** A page at this address. The test fails if the page reports an error, or asks for anything from elsewhere. */
export async function visit(address) {
  const browser = await launchChromium();
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on(
    "request",
    (request) =>
      request
        .url()
        .replace(/^blob:/, "")
        .startsWith(address) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(address);

  const item = (id) => page.locator(`[data-item="${id}"]`);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const centreOf = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const drag = async (from, [x, y]) => {
    await page.mouse.move(...(await centreOf(from)));
    await page.mouse.down();
    await page.mouse.move(x, y, { steps: 5 });
    await page.mouse.up();
  };
  const downloadOf = async (action) => {
    const [download] = await Promise.all([page.waitForEvent("download"), action()]);
    return readFileSync(await download.path(), "utf8");
  };
  const results = page.getByRole("region", { name: "Results" });
  return {
    page,
    item,
    press,
    drag,
    downloadOf,
    results,
    field: (label) => page.getByLabel(label, { exact: true }),
    connect: async (from, to) => {
      await item(from).hover();
      await drag(item(from).locator("[data-exit] .reach").first(), await centreOf(item(to)));
    },
    data: (name) => downloadOf(() => page.getByLabel("Download data").selectOption(name)),
    run: async () => {
      await press("Run");
      await results.waitFor({ timeout: 120_000 });
    },
    save: async () => {
      await page.keyboard.press("Control+s");
      await page.getByRole("status").filter({ hasText: "· Saved" }).waitFor();
    },
  };
}

/** Runs `osdl studio` with these arguments in a folder of these files, and opens the address that it prints. */
export async function openStudio(files = {}, args = Object.keys(files).slice(0, 1)) {
  const folder = scratchFolder(files);
  const { child, output } = start(["studio", ...args, "--port", "0"], folder.path);
  await once(child.stdout, "data");
  const read = (name = args[0]) => readFileSync(join(folder.path, name), "utf8");
  return { ...(await visit(output.stdout.trim())), folder, read };
}
