#!/bin/sh
# Prints an hour's token for a subject, signed with JWT_SECRET: ./token.sh ada
set -eu
encode() { openssl base64 -A | tr '+/' '-_' | tr -d '='; }
header=$(printf '{"alg":"HS256","typ":"JWT"}' | encode)
claims=$(printf '{"iss":"https://id.acme.example/","aud":"dowser","sub":"%s","exp":%s}' "$1" $(($(date +%s) + 3600)) | encode)
signature=$(printf '%s.%s' "$header" "$claims" | openssl dgst -sha256 -hmac "$JWT_SECRET" -binary | encode)
echo "$header.$claims.$signature"
