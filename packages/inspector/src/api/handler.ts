import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { getMimeType } from "hono/utils/mime";
import * as z from "zod";
import type { SessionQueryName } from "../workers/session-queries.ts";
import { inputs } from "./inputs.ts";
import type { QueryInput, QueryName, QueryOutput } from "./queries.ts";

type LibraryQueryName = Exclude<QueryName, SessionQueryName>;

export interface Handlers {
  /** The queries over all sessions. */
  library: { [Name in LibraryQueryName]: (input: QueryInput<Name>) => QueryOutput<Name> | Promise<QueryOutput<Name>> };
  /** Answers any query about one session, as JSON. */
  session(name: SessionQueryName, input: QueryInput<SessionQueryName>): Promise<string>;
}

const SELF = "'self'";
const NONE = "'none'";

/** Session text is untrusted, so a page can run only our scripts and can reach no other origin. */
const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: [NONE],
    scriptSrc: [SELF],
    // Dialogs lock scrolling through a style element.
    styleSrc: [SELF, "'unsafe-inline'"],
    imgSrc: [SELF, "data:"],
    fontSrc: [SELF, "data:"],
    connectSrc: [SELF],
    baseUri: [NONE],
    formAction: [NONE],
    frameAncestors: [NONE],
  },
  // The loopback host reads its token from the page's address, which must reach no one else.
  referrerPolicy: "same-origin",
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

/** Names that start with a dot, escapes and backslashes never match, so a path cannot leave the folder. */
const RENDERER_FILE = /^(\/[\w-][\w.-]*)+$/;

function isQueryName(name: string): name is QueryName {
  return Object.hasOwn(inputs, name);
}

function inputOf<Name extends QueryName>(name: Name, body: unknown): QueryInput<Name> {
  const input = inputs[name].safeParse(body);
  if (!input.success) throw new HTTPException(400, { message: z.prettifyError(input.error) });
  return input.data;
}

function isLibraryQuery(library: Handlers["library"], name: QueryName): name is LibraryQueryName {
  return Object.hasOwn(library, name);
}

async function answerLibraryQuery<Name extends LibraryQueryName>(
  library: Handlers["library"],
  name: Name,
  body: unknown,
): Promise<string> {
  return JSON.stringify(await library[name](inputOf(name, body)));
}

async function rendererFile(rendererDir: string, path: string): Promise<Response> {
  const bytes = RENDERER_FILE.test(path) ? await readFile(join(rendererDir, path)).catch(() => null) : null;
  if (bytes)
    return new Response(bytes, { headers: { "content-type": getMimeType(path) ?? "application/octet-stream" } });
  const message =
    path === "/index.html" ? "The inspector is not built. Run `npm run build`." : "There is no such file.";
  throw new HTTPException(404, { message });
}

/** The API and the renderer's files. Each host decides who may reach it. */
export function createHandler(handlers: Handlers, rendererDir: string): (request: Request) => Promise<Response> {
  const app = new Hono();
  app.use(headers);
  app.post("/api/:name", async (context) => {
    const name = context.req.param("name");
    if (!isQueryName(name)) throw new HTTPException(404, { message: `There is no query called ${name}.` });
    const body: unknown = await context.req.json().catch(() => {
      throw new HTTPException(400, { message: "The request's body is not JSON." });
    });
    const json = isLibraryQuery(handlers.library, name)
      ? await answerLibraryQuery(handlers.library, name, body)
      : await handlers.session(name, inputOf(name, body));
    return new Response(json, { headers: { "content-type": "application/json", "cache-control": "no-store" } });
  });
  app.get("*", ({ req }) => rendererFile(rendererDir, req.path === "/" ? "/index.html" : req.path));
  app.notFound((context) => context.json({ error: "There is no such route." }, 404));
  app.onError((error, context) => context.json({ error: error.message }, statusOf(error)));
  return async (request) => app.fetch(request);
}

/** Queries throw a `RangeError` when asked for a session, call or item that does not exist. */
function statusOf(error: Error): HTTPException["status"] {
  if (error instanceof HTTPException) return error.status;
  return error instanceof RangeError ? 404 : 500;
}
