import { once } from "node:events";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser, openInspector } from "./support/browser.ts";
import { startHost } from "./support/inspector-host.ts";
import { chain, header, jsonLines, reply, user } from "./support/session-files.ts";

const sessionAbout = (topic) => ({ "a.jsonl": jsonLines([header(), ...chain([user(topic), reply("done")])]) });
const shows = (page, text) => page.getByText(text).first().waitFor();

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

describeInBrowser("the loopback host", () => {
  test("survives a reload, a second inspector and a tunnel", async () => {
    const { page, url } = await openInspector(sessionAbout("first topic"));
    const second = await startHost(sessionAbout("second topic"));
    onTestFinished(second.stop);
    const other = await page.context().newPage();
    await other.goto(second.url);
    await shows(other, "second topic");

    await page.getByText("first topic").first().click();
    await page.waitForURL(/#\/session\//);
    await page.reload();
    await shows(page, "first topic");

    const { port, search } = new URL(url);
    const tunnel = createTcpServer((near) => {
      const far = connect(Number(port), "127.0.0.1");
      near
        .on("error", () => far.destroy())
        .pipe(far.on("error", () => near.destroy()))
        .pipe(near);
    });
    await other.goto(`http://localhost:${await portOf(tunnel)}/${search}`);
    await shows(other, "first topic");
    expect(await other.getByText("second topic").count()).toBe(0);
  });

  test("a page on another port gets no answer, and its server no token", async () => {
    const { page, url } = await openInspector(sessionAbout("first topic"));
    const { origin, searchParams } = new URL(url);
    const received = [];
    const neighbour = createServer((request, response) => {
      received.push(request.rawHeaders);
      response.setHeader("content-type", "text/html").end("<p>neighbour</p>");
    });
    const other = await page.context().newPage();
    await other.goto(url);
    const address = `http://127.0.0.1:${await portOf(neighbour)}/assets/`;
    await Promise.all([other.waitForURL(address), other.evaluate((to) => location.assign(to), address)]);

    const outcome = await other.evaluate(
      (api) =>
        fetch(api, { method: "POST", body: "{}", credentials: "include" }).then(
          () => "answered",
          () => "refused",
        ),
      `${origin}/api/sessions`,
    );
    expect(outcome).toBe("refused");
    expect(received.length).toBeGreaterThan(0);
    expect(JSON.stringify(received)).not.toContain(searchParams.get("token"));
  });
});
