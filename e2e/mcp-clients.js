// Lists and calls the tools with both generations of the official TypeScript
// client, and prints what came back. Listing first makes a client check each
// result against the tool's output schema.
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HTTP1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { url, token, issuer, binary, dir, page } = JSON.parse(process.argv[2]);

const generations = [
  { name: "1.x", Client: Client1, HTTP: HTTP1, Stdio: Stdio1 },
  { name: "2.x", Client: v2.Client, HTTP: v2.StreamableHTTPClientTransport, Stdio: Stdio2 },
  { name: "2.x", Client: v2.Client, HTTP: v2.StreamableHTTPClientTransport, Stdio: Stdio2, options: { versionNegotiation: { mode: "auto" } } },
];

const calls = {
  records: { name: "get_search", arguments: { q: "acme" } },
  docs: { name: "search_docs", arguments: { query: "replays" } },
  read: { name: "read_docs", arguments: { url: page } },
  empty: { name: "search_docs", arguments: { query: "" } },
  absent: { name: "read_docs", arguments: { url: "https://docs.signs.example/absent" } },
};

const sessions = [];
for (const { name, Client, HTTP, Stdio, options } of generations) {
  const transports = {
    http: new HTTP(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }),
    stdio: new Stdio({ command: binary, args: ["stdio"], cwd: dir, env: { ISSUER: issuer, DOWSER_TOKEN: token } }),
  };
  for (const [kind, transport] of Object.entries(transports)) {
    const client = new Client({ name: "e2e", version: "1" }, options);
    await client.connect(transport);
    const session = {
      client: name,
      transport: kind,
      revision: client.getNegotiatedProtocolVersion?.() ?? transport.protocolVersion,
      tools: (await client.listTools()).tools.map((tool) => tool.name),
      calls: {},
    };
    for (const [label, call] of Object.entries(calls)) {
      session.calls[label] = await client.callTool(call);
    }
    await client.close();
    sessions.push(session);
  }
}
console.log(JSON.stringify(sessions));
