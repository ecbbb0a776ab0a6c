import { CAUSE, CRD, PLAN, expect, file, manyDestroys, planOf, test, update } from "./support.js";

/** Lets a test stand between the page and its worker, for the next request only. */
const interceptNextRequest = (page, fault) =>
  page.evaluate((fault) => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function () {
      Worker.prototype.postMessage = post;
      if (fault === "garble") post.call(this, "not a request");
    };
  }, fault);

test("long work shows progress, and newer input cancels it", async ({ whyplan, page }) => {
  await interceptNextRequest(page, "never answer");
  await whyplan.plan.fill("Error: slow");
  await expect(page.getByRole("progressbar")).toBeVisible();

  await whyplan.plan.fill(PLAN);
  await expect(whyplan.cards).toContainText(CAUSE);
  await expect(page.getByRole("progressbar")).toBeHidden();
});

test("after a crash the input is kept and the engine recovers", async ({ whyplan, page }) => {
  await whyplan.crdPicker.setInputFiles(file("search.yaml", CRD));
  await expect(whyplan.cards).toContainText("SearchCluster");
  await interceptNextRequest(page, "garble");
  await whyplan.planPicker.setInputFiles(file("plan.txt", PLAN));
  await expect(whyplan.explanation.getByRole("alert")).toContainText("The engine crashed");
  await expect(whyplan.plan).toHaveValue(PLAN);

  await whyplan.button("Try again").click();
  await expect(whyplan.cards).toContainText("search.yaml, line");
});

test("editing the plan does not read the CRDs again", async ({ whyplan, page }) => {
  await page.addInitScript(() => {
    window.steps = [];
    window.Worker = class extends Worker {
      constructor(source) {
        super(source);
        this.addEventListener("message", ({ data }) => window.steps.push(data[1]?.Progress?.ReadingCrds));
      }
    };
  });
  await whyplan.visit();
  await whyplan.crdPicker.setInputFiles(file("search.yaml", CRD));
  await expect(whyplan.cards).toContainText("SearchCluster");
  for (const name of ["first", "second"]) {
    await whyplan.plan.fill(PLAN.replaceAll("logs", name));
    await expect(whyplan.cards).toContainText(`kubernetes_manifest.${name}`);
  }
  expect(await page.evaluate(() => window.steps.filter((step) => step === "search.yaml"))).toHaveLength(1);
});

test("the answer for one plan is gone as soon as another is pasted", async ({ whyplan, page }) => {
  await whyplan.explain(planOf([update("flags")], "0 to add, 1 to change, 0 to destroy"));
  await expect(whyplan.explanation).toContainText("Nothing wrong found");
  await interceptNextRequest(page, "never answer");
  await whyplan.plan.fill(manyDestroys());
  await expect(whyplan.explanation).toHaveText("");
  await expect(whyplan.button("Copy as Markdown")).toBeDisabled();
});

test("under random timing, an answer is shown as current only for its own input", async ({ whyplan, page }) => {
  await page.addInitScript(() => {
    let seed = 7;
    window.random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    // Around the time that cancelled work may run on, so that its reply and its deadline race.
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.pageModule) return post.call(this, message);
      setTimeout(() => post.call(this, message), [0, 20, 230, 245, 255, 400][window.random(6)]);
    };
  });
  await whyplan.visit();
  const plans = [planOf([update("flags")], "0 to add, 1 to change, 0 to destroy"), manyDestroys()];
  const wrong = await page.evaluate(async (plans) => {
    const [box, explanation] = [document.querySelector("#plan"), document.querySelector(".explanation")];
    const wait = (time) => new Promise((resolve) => setTimeout(resolve, time));
    const enter = async (text) => {
      box.value = text;
      box.dispatchEvent(new InputEvent("input", { bubbles: true }));
      await wait(window.random(4) * 80);
      // A slow machine: replies and timers pile up behind a busy page.
      for (const end = performance.now() + window.random(3) * 130; performance.now() < end; );
    };
    const wrong = [];
    for (let round = 0; round < 16; round++) {
      await enter(plans[round % 2]);
      for (let presses = window.random(4); presses > 0; presses--) await enter(`${box.value}\n`);
      do await wait(50);
      while (explanation.ariaBusy === "true");
      if (!explanation.textContent.includes(["Nothing wrong found", "63 will be destroyed"][round % 2])) wrong.push(round);
    }
    return wrong;
  }, plans);
  expect(wrong).toEqual([]);
});

test("the example that warms the page up is drawn, and is in no frame", async ({ whyplan, page }) => {
  await page.addInitScript(() => {
    window.seen = { comings: 0, frames: 0 };
    new MutationObserver((records) => {
      const isOnBody = ({ target, addedNodes }) => target === document.body && addedNodes[0]?.matches?.("div:not(#app)");
      window.seen.comings += records.filter(isOnBody).length;
    }).observe(document, { childList: true, subtree: true });
    const watch = () => {
      window.seen.frames += document.querySelectorAll(".card").length;
      requestAnimationFrame(watch);
    };
    watch();
  });
  await whyplan.visit();
  await page.waitForFunction(() => window.seen.comings > 0);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  expect(await page.evaluate(() => window.seen)).toEqual({ comings: 1, frames: 0 });
  await expect(whyplan.plan).toHaveValue("");
});
