// Adds Dowser's tools to an MCP server, by forwarding each request as its caller.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  type CallToolResult,
  isSpecType,
  type ListToolsResult,
  type McpServer,
  type Tool,
} from "@modelcontextprotocol/server";
import { SignJWT } from "jose";
import type { Caller } from "./auth.ts";
import { dowserSecret, dowserUrl } from "./settings.ts";

const forwarded = new Set(["get_search", "read_docs", "search_docs"]);
const timeoutMs = 10_000;

// Dowser describes its tools in the same way to every caller, so its last list can be shown while it is down.
let lastListed: Tool[] = [];

/** Adds the tools to a server that answers only this caller, and that has a tool of its own. */
export function addDowserTools(mcp: McpServer, caller: Caller): void {
  mcp.server.use("tools/list", async (request, context, next) => {
    const own = (await next(request, context)) as ListToolsResult;
    return { ...own, tools: [...own.tools, ...(await listTools(caller))] };
  });
  mcp.server.use("tools/call", (request, context, next) => {
    const { params } = request;
    if (!isSpecType.CallToolRequestParams(params) || !forwarded.has(params.name)) return next(request, context);
    return callTool(caller, params.name, params.arguments);
  });
}

async function listTools(caller: Caller): Promise<Tool[]> {
  try {
    const { tools } = await askDowser(caller, (client, signal) => client.listTools({}, { signal }));
    lastListed = tools.filter((tool) => forwarded.has(tool.name));
  } catch (error) {
    console.error("Dowser did not list its tools:", error);
  }
  return lastListed;
}

async function callTool(caller: Caller, name: string, args?: Record<string, unknown>): Promise<CallToolResult> {
  try {
    const { content, structuredContent, isError } = await askDowser(caller, (client, signal) =>
      client.callTool({ name, arguments: args }, { signal }),
    );
    return { content, structuredContent, isError };
  } catch (error) {
    console.error(`Dowser did not answer ${name}:`, error);
    const text = "Search is unavailable at the moment, so nothing was searched. Try again shortly.";
    return { content: [{ type: "text", text }], isError: true };
  }
}

/** Each request gets a client and a token of its own, so no caller can be sent under another's identity. */
async function askDowser<T>(caller: Caller, ask: (client: Client, signal: AbortSignal) => Promise<T>): Promise<T> {
  const headers = { Authorization: `Bearer ${await tokenFor(caller)}` };
  const client = new Client({ name: "acme", version: "1.0.0" }, { versionNegotiation: { mode: "auto" } });
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const transport = new StreamableHTTPClientTransport(dowserUrl, { requestInit: { headers } });
    await client.connect(transport, { signal, timeout: timeoutMs });
    return await ask(client, signal);
  } finally {
    await client.close();
  }
}

/** MCP forbids passing the caller's own token on, so Dowser gets a new one, from the issuer in dowser.yaml. */
function tokenFor({ sub, org }: Caller): Promise<string> {
  const token = new SignJWT({ iss: "https://mcp.acme.example/", aud: "dowser", sub, org });
  return token.setProtectedHeader({ alg: "HS256" }).setExpirationTime("1m").sign(dowserSecret);
}
