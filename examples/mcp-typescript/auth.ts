// How Acme's server already checks its callers. Yours will do this in its own way.

import { type AuthInfo, OAuthError, OAuthErrorCode } from "@modelcontextprotocol/server";
import { jwtVerify } from "jose";
import { loginIssuer, loginSecret, publicUrl } from "./settings.ts";

export interface Caller {
  sub: string;
  org: string;
}

export async function verifyAccessToken(token: string): Promise<AuthInfo> {
  const checks = { algorithms: ["HS256"], issuer: loginIssuer, audience: publicUrl, requiredClaims: ["exp"] };
  const { payload } = await jwtVerify(token, loginSecret, checks).catch(() => {
    throw new OAuthError(OAuthErrorCode.InvalidToken, "The token is not valid for this server");
  });
  const { sub, org, exp } = payload;
  if (typeof sub !== "string" || typeof org !== "string") {
    throw new OAuthError(OAuthErrorCode.InvalidToken, "The token names no user or no organization");
  }
  const caller: Caller = { sub, org };
  return { token, clientId: sub, scopes: [], expiresAt: exp, extra: { caller } };
}

/** Returns the caller that verifyAccessToken found. */
export function callerOf(auth: AuthInfo | undefined): Caller {
  if (!auth?.extra?.caller) throw new Error("The request has no verified caller.");
  return auth.extra.caller as Caller;
}
