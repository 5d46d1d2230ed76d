// Preloaded into every Node process that an agent starts, Playwright's driver among them. Playwright's
// `context.request` carries the browser's cookies and never enters the browser, so it would go around the gateway.
// This sends Node's own requests to the suite's hosts through the gateway. All other hosts are left alone.
const http = require("node:http");
const https = require("node:https");
const process = require("node:process");

const gateway = new URL(process.env.SKIDPAD_PROXY_URL);
const hosts = process.env.SKIDPAD_HOSTS.split(",");
const direct = http.request;

function isTheSuites(url) {
  const withPort = `${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
  const fits = (pattern, host) => (pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern);
  return hosts.some((pattern) => fits(pattern, url.host) || fits(pattern, withPort));
}

for (const [library, protocol] of [
  [http, "http:"],
  [https, "https:"],
]) {
  const { request } = library;
  library.request = (...given) => {
    const address = given.find((it) => typeof it === "string" || it instanceof URL);
    const options = given.find((it) => it && typeof it === "object" && it !== address) ?? {};
    const host = options.hostname ?? options.host ?? "localhost";
    let url;
    try {
      url = new URL(address ?? `${protocol}//${host}${options.port ? `:${options.port}` : ""}`);
    } catch {
      return request(...given);
    }
    if (!isTheSuites(url)) return request(...given);
    const path = url.origin + (options.path ?? url.pathname + url.search);
    const { method, headers, signal, timeout } = options;
    const to = { host: gateway.hostname, port: gateway.port, path, method, headers, signal, timeout, agent: false };
    return direct(to, ...given.filter((it) => typeof it === "function"));
  };
  library.get = (...given) => library.request(...given).end();
}
require("node:module").syncBuiltinESMExports();
