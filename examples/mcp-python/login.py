"""Stands in for Acme's login: `python login.py USER ORG` prints a token for this server."""

import sys
import time

import jwt

from settings import LOGIN_ISSUER, LOGIN_SECRET, PUBLIC_URL

if len(sys.argv) != 3:
    raise SystemExit("Usage: python login.py USER ORG")

sub, org = sys.argv[1:]
claims = {"iss": LOGIN_ISSUER, "aud": PUBLIC_URL, "sub": sub, "org": org, "exp": int(time.time()) + 3600}
print(jwt.encode(claims, LOGIN_SECRET, algorithm="HS256"))
