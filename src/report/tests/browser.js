/** Runs the command, and opens its reports in Chromium. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const COMMAND = process.env.MANYWAY ?? path.join(ROOT, "build/manyway");

const scratch = mkdtempSync(path.join(tmpdir(), "manyway-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function scratchPath(name) {
    return path.join(mkdtempSync(path.join(scratch, "case-")), name);
}

/** Runs `manyway LINE`, a line for the shell, and gives its result's folder. */
export function runCommand(line) {
    const folder = scratchPath("result");
    execFileSync("sh", ["-fc", `"$0" ${line} --quiet --out "$1"`, COMMAND, folder], { cwd: ROOT });
    return folder;
}

function subfolders(folder) {
    return readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory()).map(({ name }) => path.join(folder, name));
}

/** Every line of every method's checks.txt, after the method's name. */
export function checkLines() {
    const methods = subfolders(path.join(ROOT, "src/methods")).flatMap(subfolders).filter((folder) => existsSync(path.join(folder, "method.c")));
    return methods.flatMap((folder) => readFileSync(path.join(folder, "checks.txt"), "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => `${path.basename(folder).replaceAll("_", "-")} ${line}`));
}

export function launch() {
    const folders = process.env.PATH.split(path.delimiter);
    const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => path.join(folder, name)));
    const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync) ?? "chromium";
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Gives the drawn page, and a list that gathers its errors and its requests for anything else. */
export async function openReport(context, file, width = 1280) {
    const page = await context.newPage();
    const url = pathToFileURL(file).href;
    const problems = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("request", (request) => request.url() === url || /^(data|blob):/.test(request.url()) || problems.push(`request for ${request.url()}`));
    await page.setViewportSize({ width, height: 900 });
    await page.goto(url);
    if (!problems.length) await page.waitForSelector("body[data-state=ready]", { timeout: 120_000 });
    return { page, problems };
}

/** Waits for the charts to follow a click or a new width. */
export function settle(page) {
    return page.evaluate(async () => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
}

export async function assertAllDrawn(page) {
    const undrawn = await page.$$eval("figure", (figures) => figures
        .filter((figure) => figure.dataset.state !== "drawn" || !figure.querySelector(".role-mark > *, canvas, td, th, li, .status"))
        .map((figure) => figure.querySelector("h3").textContent));
    assert.deepEqual(undrawn, [], "every view is drawn");
    assert.equal(await page.locator('.plot [d*="NaN"], .plot [transform*="NaN"]').count(), 0, "every mark has a place");
}

export async function assertFitsWidth(page) {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, "nothing sticks out");
}

export function figureTitled(page, title) {
    return page.locator("figure", { has: page.getByRole("heading", { name: title, exact: true }) });
}

/** The marks of a chart's named layer. */
export function marksOf(chart, layer) {
    return chart.locator(`.${layer}_marks > *`);
}

/** Clicks where a mark is, whatever lies on top of it, as a reader does. */
export async function clickOn(mark) {
    await mark.click({ force: true });
    await settle(mark.page());
}
