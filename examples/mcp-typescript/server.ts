// Acme's MCP server. The call to addDowserTools is all that it needed to offer search.

import type { AddressInfo } from "node:net";
import { createMcpExpressApp, requireBearerAuth } from "@modelcontextprotocol/express";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, getOAuthProtectedResourceMetadataUrl, McpServer } from "@modelcontextprotocol/server";
import { type Caller, callerOf, verifyAccessToken } from "./auth.ts";
import { addDowserTools } from "./dowser.ts";
import { loginIssuer, port, publicUrl } from "./settings.ts";

function serverFor(caller: Caller): McpServer {
  const mcp = new McpServer({ name: "acme", version: "1.0.0" });
  mcp.registerTool("whoami", { description: "Names the signed-in user and their organization." }, () => ({
    content: [{ type: "text", text: `${caller.sub} of ${caller.org}` }],
  }));
  addDowserTools(mcp, caller);
  return mcp;
}

// The SDK builds a server for each request.
const handle = toNodeHandler(createMcpHandler(({ authInfo }) => serverFor(callerOf(authInfo))));
const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(new URL(publicUrl));

const app = createMcpExpressApp();
app.get(new URL(resourceMetadataUrl).pathname, (_request, response) => {
  response.json({ resource: publicUrl, authorization_servers: [loginIssuer] });
});
app.all("/mcp", requireBearerAuth({ verifier: { verifyAccessToken }, resourceMetadataUrl }), (request, response) =>
  handle(request, response, request.body),
);

const listener = app.listen(port, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`Acme is running on http://127.0.0.1:${(listener.address() as AddressInfo).port}`);
});
