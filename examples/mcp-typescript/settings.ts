export const port = Number(process.env.PORT ?? 3000);

/** Where clients reach this server. A caller's token must name it as its audience. */
export const publicUrl = process.env.PUBLIC_URL ?? "http://127.0.0.1:3000/mcp";
export const loginIssuer = "https://login.acme.example/";
export const loginSecret = secret("LOGIN_SECRET");

export const dowserUrl = new URL(process.env.DOWSER_URL ?? "http://127.0.0.1:8080/mcp");
export const dowserSecret = secret("DOWSER_SECRET");

function secret(name: string): Uint8Array {
  const bytes = new TextEncoder().encode(process.env[name]);
  if (bytes.length < 32) throw new Error(`Set ${name} to a secret of at least 32 bytes.`);
  return bytes;
}
