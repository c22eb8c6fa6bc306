"""Adds Dowser's tools to an MCP server, by forwarding each request as its caller."""

import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import anyio
import httpx2
import jwt
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool

from auth import Caller, current_caller
from settings import DOWSER_SECRET, DOWSER_URL

FORWARDED = {"get_search", "read_docs", "search_docs"}
TIMEOUT_SECONDS = 10

logger = logging.getLogger(__name__)


class ServerWithDowser(MCPServer):
    """An MCPServer that offers Dowser's tools beside its own."""

    # Dowser describes its tools in the same way to every caller, so its last list can be shown while it is down.
    _last_listed: Sequence[Tool] = ()

    async def list_tools(self) -> list[Tool]:
        try:
            async with _connect(current_caller()) as dowser:
                listed = await dowser.list_tools()
            self._last_listed = [tool for tool in listed.tools if tool.name in FORWARDED]
        except Exception:
            logger.exception("Dowser did not list its tools")
        return [*await super().list_tools(), *self._last_listed]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if name not in FORWARDED:
            return await super().call_tool(name, arguments, context)
        try:
            async with _connect(current_caller()) as dowser:
                result = await dowser.call_tool(name, arguments)
        except Exception:
            logger.exception("Dowser did not answer %s", name)
            text = "Search is unavailable at the moment, so nothing was searched. Try again shortly."
            return CallToolResult(content=[TextContent(text=text)], is_error=True)
        # The result's _meta names the server that answered, which for our client is this one.
        return result.model_copy(update={"meta": None})


@asynccontextmanager
async def _connect(caller: Caller) -> AsyncIterator[Client]:
    """Each request gets a client and a token of its own, so no caller can be sent under another's identity."""
    headers = {"Authorization": f"Bearer {_token_for(caller)}"}
    with anyio.fail_after(TIMEOUT_SECONDS):
        async with (
            httpx2.AsyncClient(headers=headers, timeout=TIMEOUT_SECONDS) as http,
            Client(streamable_http_client(DOWSER_URL, http_client=http), validate_tool_results=False) as client,
        ):
            yield client


def _token_for(caller: Caller) -> str:
    """MCP forbids passing the caller's own token on, so Dowser gets a new one, from the issuer in dowser.yaml."""
    claims = {
        "iss": "https://mcp.acme.example/",
        "aud": "dowser",
        "sub": caller.sub,
        "org": caller.org,
        "exp": int(time.time()) + 60,
    }
    return jwt.encode(claims, DOWSER_SECRET, algorithm="HS256")
