// Logs in with the official client, searches, and prints the answer and the client's requests.
// Usage: node client.mjs MCP_URL USER QUERY
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, user, q] = process.argv.slice(2);
const redirectUrl = "http://127.0.0.1/callback"; // Never called: the code is read from the redirect.

const saved = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "e2e", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => {
    saved.client = client;
  },
  tokens: () => saved.tokens,
  saveTokens: (tokens) => {
    saved.tokens = tokens;
  },
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => {
    saved.verifier = verifier;
  },
  redirectToAuthorization: (page) => {
    saved.page = page;
  },
};

const requests = [];
async function recordingFetch(target, init) {
  const response = await fetch(target, init);
  requests.push(`${response.status} ${new URL(target).pathname}`);
  return response;
}

// Does what a person and their browser would: submits the login and consent forms.
async function logIn(page) {
  const cookies = new Map();
  let body;
  while (!page.href.startsWith(redirectUrl)) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(page, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const html = await response.text();
    if (response.status >= 400) throw new Error(`${page.pathname} answered ${response.status}: ${html}`);
    const prompt = html.match(/name="prompt" value="(\w+)"/)?.[1];
    body = prompt && new URLSearchParams({ prompt, login: user, password: "any" });
    page = new URL(response.headers.get("location") ?? html.match(/action="([^"]+)"/)[1], page);
  }
  if (!page.searchParams.has("code")) throw new Error(`the provider gave no code: ${page.search}`);
  return page.searchParams.get("code");
}

const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider, fetch: recordingFetch });
const client = new Client({ name: "e2e", version: "1" });

const first = transport();
await client.connect(first).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
await first.finishAuth(await logIn(saved.page));

await client.connect(transport());
const result = await client.callTool({ name: "get_search", arguments: { q } });
await client.close();
console.log(JSON.stringify({ requests, answer: JSON.parse(result.content[0].text) }));
