"""What the server reads from its environment."""

import os


def _secret(name: str) -> bytes:
    secret = os.environ.get(name, "").encode()
    if len(secret) < 32:
        raise SystemExit(f"Set {name} to a secret of at least 32 bytes.")
    return secret


PORT = int(os.environ.get("PORT", "3000"))

# Where clients reach this server. A caller's token must name it as its audience.
PUBLIC_URL = os.environ.get("PUBLIC_URL", "http://127.0.0.1:3000/mcp")
LOGIN_ISSUER = "https://login.acme.example/"
LOGIN_SECRET = _secret("LOGIN_SECRET")

DOWSER_URL = os.environ.get("DOWSER_URL", "http://127.0.0.1:8080/mcp")
DOWSER_SECRET = _secret("DOWSER_SECRET")
