import assert from "node:assert/strict";
import path from "node:path";
import { figureTitled, marksOf, runCommand, settle } from "../../../../report/tests/browser.js";
import { browserTest, closeBrowserLast } from "../../../../report/tests/harness.js";

const result = runCommand("indscal examples/state_economies.csv --map examples/states-albers-10m.json");

browserTest("the maps zoom and pan together", async (open) => {
    const page = await open(path.join(result, "report.html"));
    const figure = figureTitled(page, "On the map");
    const [first, second] = [0, 1].map((index) => figure.locator(".panel").nth(index));
    const box = (panel) => marksOf(panel, "places").first().evaluate((place) => {
        const { x, width } = place.getBBox();
        return { x, width };
    });
    assert.equal(await marksOf(second, "places").count(), 48);
    const whole = await box(second);

    await figure.getByRole("button", { name: "Zoom in" }).click();
    await settle(page);
    const zoomed = await box(second);
    assert.ok(Math.abs(zoomed.width / whole.width - 1.6) < 0.01);

    await first.locator(".plot").hover({ position: { x: 200, y: 100 } });
    const plot = await first.locator(".plot").boundingBox();
    await page.mouse.down();
    await page.mouse.move(plot.x + 240, plot.y + 100, { steps: 2 });
    await page.mouse.up();
    await settle(page);
    assert.ok(Math.abs((await box(second)).x - zoomed.x - 40) < 3);
    assert.deepEqual(await box(first), await box(second));
});

closeBrowserLast();
