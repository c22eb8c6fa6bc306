"""How Acme's server already checks its callers. Yours will do this in its own way."""

from dataclasses import dataclass

import jwt
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken, TokenVerifier

from settings import LOGIN_ISSUER, LOGIN_SECRET, PUBLIC_URL


@dataclass(frozen=True)
class Caller:
    sub: str
    org: str


class LoginVerifier(TokenVerifier):
    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            claims = jwt.decode(
                token,
                LOGIN_SECRET,
                algorithms=["HS256"],
                issuer=LOGIN_ISSUER,
                audience=PUBLIC_URL,
                options={"require": ["exp", "sub", "org"]},
            )
        except jwt.InvalidTokenError:
            return None
        return AccessToken(token=token, client_id=claims["sub"], scopes=[], resource=PUBLIC_URL, claims=claims)


def current_caller() -> Caller:
    """Return the caller of the request that is being answered."""
    token = get_access_token()
    if token is None or token.claims is None:
        raise PermissionError("The request has no verified caller.")
    return Caller(sub=token.claims["sub"], org=token.claims["org"])
