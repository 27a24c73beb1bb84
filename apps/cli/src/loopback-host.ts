import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";

export interface LoopbackHost {
  /** The page's address, token included. */
  url: string;
  close(): Promise<void>;
}

type Fetch = (request: Request) => Promise<Response>;

/** Any port passes, because an SSH tunnel brings requests from a port of the user's choosing. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d+))?$/;

function newSecret(): string {
  return randomBytes(24).toString("hex");
}

function isSecret(given: string | null | undefined, secret: string): boolean {
  const [left, right] = [Buffer.from(given ?? ""), Buffer.from(secret)];
  return left.length === right.length && timingSafeEqual(left, right);
}

/**
 * The token stays in the page's address, and the browser repeats that in the Referer of each same-origin request.
 * A cookie cannot carry it: browsers send cookies to every port of a host. So the cookie holds a lesser secret,
 * good only for the renderer's own files, which scripts and style sheets request without the page's Referer.
 */
function guard(fetch: Fetch, token: string): Hono {
  const filePass = newSecret();
  return new Hono().all("*", async (context) => {
    const { req } = context;
    const host = req.header("host") ?? "";
    const origin = `http://${host}`;
    const loopback = LOOPBACK_HOST.exec(host);
    if (!loopback) return context.json({ error: "The Host must be 127.0.0.1 or localhost." }, 403);
    if ((req.header("origin") ?? origin) !== origin) return context.json({ error: "The Origin is foreign." }, 403);

    const cookie = `plimsoll-${loopback[1] ?? 80}`;
    const referrer = URL.parse(req.header("referer") ?? "");
    const given = req.query("token") ?? (referrer?.origin === origin ? referrer.searchParams.get("token") : null);
    const isFile = req.method === "GET" && req.path.startsWith("/assets/");
    if (!isSecret(given, token) && !(isFile && isSecret(getCookie(context, cookie), filePass))) {
      return context.json({ error: "Open the address that `plimsoll open` printed, with its token." }, 401);
    }
    context.res = await fetch(req.raw);
    if (req.path === "/") setCookie(context, cookie, filePass, { httpOnly: true, sameSite: "Strict", path: "/assets" });
    return context.res;
  });
}

/** Serves `fetch` on 127.0.0.1 to whoever has the address. Port 0 picks a free one. */
export async function serveOnLoopback(fetch: Fetch, port: number): Promise<LoopbackHost> {
  const token = newSecret();
  const server = createServer(getRequestListener(guard(fetch, token).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(`Port ${port} is already in use. Choose another, or leave out --port for any free one.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close(): Promise<void> {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
