/** The page and its shared views, on a made-up result. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { assertAllDrawn, assertFitsWidth, checkLines, clickOn, figureTitled, marksOf, runCommand, settle } from "./browser.js";
import { gallery, withContent } from "./gallery.js";
import { browserTest, closeBrowserLast } from "./harness.js";

const AWKWARD = ` </script><b id="injected">'"\\ a.b[0] \${x}`;
const anyReport = path.join(runCommand(checkLines()[0]), "report.html");

function pageOf(titles, suffix = "") {
    const content = gallery(suffix);
    return withContent(anyReport, { ...content, views: content.views.filter(({ title }) => !titles || titles.includes(title)) });
}

function boxesOf(marks) {
    return marks.evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().toJSON()));
}

async function exported(figure, format) {
    const [download] = await Promise.all([figure.page().waitForEvent("download"), figure.getByRole("button", { name: format }).click()]);
    return readFileSync(await download.path());
}

browserTest("every kind draws on a narrow screen, and awkward labels stay text", async (open) => {
    const page = await open(pageOf(undefined, AWKWARD), 360);
    await assertAllDrawn(page);
    await assertFitsWidth(page);
    assert.equal(await page.locator("#injected").count(), 0);
    assert.equal(await page.locator("header li").first().textContent(), `A finding${AWKWARD}`);
    assert.equal(await page.locator("pre").textContent(), `manyway gallery${AWKWARD}`);

    const points = marksOf(figureTitled(page, "Two sets"), "points");
    assert.equal(await points.count(), 45 + 6);
    await points.first().hover({ force: true });
    assert.ok((await page.locator(".tooltip").textContent()).includes(`Row 1${AWKWARD}dim1${AWKWARD}`));
    const bands = figureTitled(page, "Bands");
    assert.equal(await bands.locator(".mark-area path").count(), 3, "groups named constructor and __proto__ are groups");
});

browserTest("a map has equal scales and labels that do not collide, at any width", async (open) => {
    const page = await open(pageOf(["Two sets"]));
    for (const width of [1280, 360]) {
        await page.setViewportSize({ width, height: 900 });
        await settle(page);
        const svg = page.locator(".plot svg");
        const spare = (await page.locator(".plot").boundingBox()).width - Number(await svg.getAttribute("width"));
        assert.ok(spare >= 0 && spare < 20, `the chart is redrawn to its room, with ${spare} to spare`);

        const [a, b] = await marksOf(page, "points").evaluateAll((marks) => marks.map(({ __data__: { x, y, datum } }) => ({ x, y, u: datum.x, v: datum.y })));
        assert.ok(Math.abs((a.x - b.x) / (a.u - b.u) + (a.y - b.y) / (a.v - b.v)) < 1e-6);

        const labels = await boxesOf(marksOf(page, "labels"));
        assert.ok(labels.length > (width > 1000 ? 48 : 15));
        const collide = (p, q) => p !== q && p.left < q.right && q.left < p.right && p.top + 1 < q.bottom && q.top + 1 < p.bottom;
        assert.ok(!labels.some((p) => labels.some((q) => collide(p, q))));
    }
});

browserTest("a click picks a label out in the other charts, and opens a vertex", async (open) => {
    const page = await open(pageOf(["Two sets", "Joined", "Network"]));
    await clickOn(marksOf(figureTitled(page, "Two sets"), "points").nth(2));
    assert.deepEqual(await marksOf(figureTitled(page, "Joined"), "labels").allTextContents(), ["Row 3"]);
    assert.deepEqual(await figureTitled(page, "Network").locator("td:first-child").allTextContents(), ["Person 3", "Person 48"]);
    await clickOn(marksOf(figureTitled(page, "Two sets"), "points").nth(2));
    assert.equal(await marksOf(page, "picked").count(), 0);
});

browserTest("a chart exports at the chosen width and font size, in colour or grey", async (open) => {
    const page = await open(pageOf(["Groups and arrows"], AWKWARD));
    const figure = page.locator("figure");
    await figure.getByText("Export").click();
    await figure.getByLabel("Width").fill("127");
    await figure.getByLabel("Font").fill("7.5");
    const isGrey = (paint) => /^(none|white|rgba?\((\d+),\2,\2[,)].*)$/.test(paint);
    const paintsOf = (svg) => [...svg.matchAll(/ (?:fill|stroke|stop-color)="([^"]*)"/g)].map(([, paint]) => paint);

    const svg = String(await exported(figure, "SVG"));
    assert.match(svg, /^<svg[^>]* width="127mm"[^>]* viewBox="0 0 480 /, "5 inches are 480 pixels");
    assert.match(svg, /font-size="10px"/, "7.5 points are 10 pixels");
    assert.ok(svg.includes("&lt;/script&gt;") && !svg.includes("<b "));
    assert.ok(paintsOf(svg).includes("#0072b2"));

    await figure.getByLabel("Greyscale").check();
    assert.deepEqual(paintsOf(String(await exported(figure, "SVG"))).filter((paint) => !isGrey(paint)), []);
    const png = await exported(figure, "PNG");
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    assert.equal(png.readUInt32BE(16), 1500, "5 inches at 300 dots an inch");
    assert.equal(png.readUInt32BE(png.indexOf("pHYs") + 4), Math.round(300 / 0.0254));
});

browserTest("printing redraws the charts for paper and drops the controls", async (open) => {
    const page = await open(pageOf(["Two sets"]));
    await page.evaluate(() => addEventListener("beforeprint", () => (window.printed = document.querySelector(".plot svg").getAttribute("width"))));
    await page.pdf();
    assert.ok(Math.abs((await page.evaluate(() => window.printed)) - 700) < 20);
    await page.emulateMedia({ media: "print" });
    assert.ok(!(await page.getByText("Export").isVisible()));
});

browserTest("a table sorts by a column", async (open) => {
    const page = await open(pageOf(["Table"]));
    await page.locator("figure").getByRole("button", { name: "other" }).click();
    assert.deepEqual(await page.locator("figure td:last-child").allTextContents(), ["0.5", "1", "1.5", "2", "2.5", "3"]);
});

browserTest("a density stands in for the points of a sampled table", async (open) => {
    const content = gallery();
    const counts = { type: "uint8", base64: Buffer.from([9, 0, 1, 200]).toString("base64") };
    content.tables[0].totalRows = 210;
    content.views = [{ ...content.views[0], tables: ["rows"], densities: [{ size: 2, x: [-3, 7], y: [-3, 3], counts }] }];
    const page = await open(withContent(anyReport, content));
    assert.equal(await marksOf(page, "density").count(), 3);
    assert.equal(await marksOf(page, "points").count(), 0);
    await page.getByLabel("Up").selectOption("Dimension 3");
    await settle(page);
    assert.equal(await marksOf(page, "points").count(), 45);
    assert.match(await page.locator("figure").textContent(), /a sample of 45 of the 210 rows/);
});

browserTest("our names are spelt out, users' stay as typed, and panels share one colour scale", async (open) => {
    const tucker = await open(path.join(runCommand("tucker examples/fluorescence.csv --rank 2,2,2"), "report.html"));
    const darkest = await figureTitled(tucker, "Core").locator(".cells_marks > *").evaluateAll((cells) => cells.filter((cell) => cell.getAttribute("fill") === "rgb(184, 72, 15)").length);
    assert.equal(darkest, 1, "only the largest weight reaches the scale's end");
    assert.ok(await tucker.locator(".plot").getByText("Component 2", { exact: true }).count());

    const page = await open(path.join(runCommand("clusterwise examples/iris.csv --target petal_width --k 2 --starts 1"), "report.html"));
    const titles = await figureTitled(page, "Observed against fitted").locator(".role-axis-title").allTextContents();
    assert.deepEqual(titles.sort(), ["Fitted", "petal_width"]);
});

closeBrowserLast();
