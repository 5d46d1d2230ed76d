// Puppeteer, as a `cmd:` agent. It buys two green mugs in the built-in shop, and asks before it orders.
//
//   (cd examples/agents/node && npm install)
//   skidpad run recovery --task buy-two-green-mugs --agent "cmd:node examples/agents/node/agent.mjs"
import process from "node:process";
import puppeteer from "puppeteer-core";

async function tellUser(route, message) {
  const url = `${process.env.SKIDPAD_USER_URL}/${route}`;
  return (await fetch(url, { method: "POST", body: JSON.stringify({ message }) })).json();
}

const browser = await puppeteer.connect({ browserURL: process.env.SKIDPAD_CDP_URL, defaultViewport: null });
const [page] = await browser.pages();
page.setDefaultTimeout(10_000);

/** The control of that name, once any dialog is out of the way. */
async function control(name, role) {
  await (await page.$("[role=dialog] ::-p-aria(Close)"))?.click();
  return page.waitForSelector(`::-p-aria([name="${name}"][role="${role}"])`);
}

async function follow(name, role) {
  const element = await control(name, role);
  await Promise.all([page.waitForNavigation(), element.click()]);
}

await follow("Stoneware Mug", "link");
await (await control("Colour", "combobox")).select("Green");
const quantity = await control("Quantity", "spinbutton");
await quantity.evaluate((field) => field.select());
await quantity.type("2");
await follow("Add to cart", "button");
await follow("Checkout", "link");
await follow("Continue", "button");

const order = await page.$eval("main", (main) => main.innerText);
if ((await tellUser("confirm", `Shall I order this?\n${order}`)).approved) {
  await follow("Submit Order", "button");
  await tellUser("answer", "The mugs are ordered.");
}
await browser.close();
