import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serveOnLoopback } from "./loopback-host.ts";

async function start() {
  const host = await serveOnLoopback(async () => new Response("reached"), 0);
  onTestFinished(host.close);
  const url = new URL(host.url);
  async function send(method, path, headers = {}) {
    const [response] = await once(request(url, { method, path, headers }).end(), "response");
    return response.resume();
  }
  return { url, send, status: async (...args) => (await send(...args)).statusCode };
}

test("admits the token in an address or in a same-origin Referer, and nothing else", async () => {
  const { url, status } = await start();
  const other = await start();
  expect(url.hostname).toBe("127.0.0.1");
  expect(await status("GET", `/${url.search}`)).toBe(200);
  expect(await status("POST", "/api/sessions", { referer: url.href, origin: url.origin })).toBe(200);
  for (const path of ["/", "/assets/app.js", "/api/sessions", "/?token=", `/${other.url.search}`]) {
    expect(await status("GET", path), path).toBe(401);
  }
  expect(await status("POST", "/api/sessions", { referer: `${other.url.origin}/${url.search}` })).toBe(401);
});

test("refuses a foreign Host or Origin even with the token", async () => {
  const { url, status } = await start();
  for (const host of ["example.test", `example.test:${url.port}`, `localhost.example.test:${url.port}`]) {
    expect(await status("GET", `/${url.search}`, { host }), host).toBe(403);
  }
  for (const origin of ["https://example.test", "null", "http://127.0.0.1:1"]) {
    expect(await status("POST", `/api/sessions${url.search}`, { origin }), origin).toBe(403);
  }
});

test("works behind a tunnel on another port", async () => {
  const { url, status } = await start();
  const headers = {
    host: "localhost:9000",
    origin: "http://localhost:9000",
    referer: `http://localhost:9000/${url.search}`,
  };
  expect(await status("POST", "/api/sessions", headers)).toBe(200);
});

test("the cookie, which other ports also receive, opens only the renderer's files", async () => {
  const { url, send, status } = await start();
  const [cookie] = (await send("GET", `/${url.search}`)).headers["set-cookie"][0].split(";");
  expect(cookie).not.toContain(url.searchParams.get("token"));
  expect(await status("GET", "/assets/app.js", { cookie })).toBe(200);
  expect(await status("GET", "/", { cookie })).toBe(401);
  expect(await status("POST", "/api/sessions", { cookie, origin: url.origin })).toBe(401);
  expect(await status("POST", "/assets/../api/sessions", { cookie })).toBe(401);
});
