"""Acme's MCP server. ServerWithDowser in place of MCPServer is all that it needed to offer search."""

from mcp.server.auth.settings import AuthSettings
from pydantic import AnyHttpUrl

from auth import LoginVerifier, current_caller
from dowser import ServerWithDowser
from settings import LOGIN_ISSUER, PORT, PUBLIC_URL

server = ServerWithDowser(
    "acme",
    token_verifier=LoginVerifier(),
    auth=AuthSettings(
        issuer_url=AnyHttpUrl(LOGIN_ISSUER),
        resource_server_url=AnyHttpUrl(PUBLIC_URL),
        validate_token_resource=True,
    ),
)


@server.tool()
async def whoami() -> str:
    """Names the signed-in user and their organization."""
    caller = current_caller()
    return f"{caller.sub} of {caller.org}"


if __name__ == "__main__":
    server.run("streamable-http", port=PORT, stateless_http=True, json_response=True)
