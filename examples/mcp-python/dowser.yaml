product: Acme

# Dowser trusts only the tokens that Acme's MCP server signs for it.
auth:
  - issuer: https://mcp.acme.example/
    audience: [dowser]
    secret: ${DOWSER_SECRET}

caller:
  orgs: claims.org

categories:
  - name: users
    allow: "true"
    scope: {field: org, to: caller.orgs}
    fields: {id: id, title: name, subtitle: email}
    file: users.csv

docs:
  sources:
    - {path: docs, url: "https://docs.acme.example/"}
