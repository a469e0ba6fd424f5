import { expect } from "vitest";
import { openStudio } from "./studio.ts";

/** Moves, renames and changes a hybrid model's server, saves it, opens it afresh, and compares its results with Node's. */
export async function editSaveAndReopen(text, server) {
  const { page, item, drag, field, save, read, run, data, folder } = await openStudio({ "hybrid.osdl.json": text });
  const original = JSON.parse(text);

  await drag(item(server), [700, 150]);
  await save();
  expect({ ...JSON.parse(read()), views: original.views }).toEqual(original);
  expect(JSON.parse(read()).views).not.toEqual(original.views);
  expect(read().split('"views"')[0]).toBe(text.split('"views"')[0]);

  await field("Name").fill("crew");
  await field("Label").fill("Night crew");
  await field("Kind of service time").selectOption("triangular");
  await field("Max").fill("1.25");
  await save();
  expect(read()).not.toMatch(new RegExp(`\\b${server}\\.\\w`));

  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await item("crew").getByText("Night crew").click();
  expect(await field("Max").inputValue()).toBe("1.25");

  await run();
  const inNode = folder.osdl("run", "hybrid.osdl.json", "--json");
  const { scenarios } = JSON.parse(await data("report.json"));
  expect(scenarios[0].summary.some(({ std }) => std > 0)).toBe(true);
  // JSON prints the shortest digits that identify a double, so equal numbers here are equal bits.
  expect(scenarios).toEqual(JSON.parse(inNode.stdout).scenarios);
}
