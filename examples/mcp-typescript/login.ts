// Stands in for Acme's login: `node login.ts USER ORG` prints a token for this server.

import { SignJWT } from "jose";
import { loginIssuer, loginSecret, publicUrl } from "./settings.ts";

const [sub, org] = process.argv.slice(2);
if (!sub || !org) throw new Error("Usage: node login.ts USER ORG");

const token = new SignJWT({ iss: loginIssuer, aud: publicUrl, sub, org });
console.log(await token.setProtectedHeader({ alg: "HS256" }).setExpirationTime("1h").sign(loginSecret));
