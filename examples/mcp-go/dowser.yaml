product: Acme

auth:
  # Whose claims the rules read. The secret is used only where Dowser verifies a token itself.
  - issuer: https://id.acme.example/
    audience: [dowser]
    secret: ${DOWSER_SECRET}

caller:
  orgs: claims.org_ids

docs:
  sources:
    - {path: docs, url: "https://docs.acme.example/"}

categories:
  - name: users
    allow: "true"
    scope: {field: org_id, to: caller.orgs}
    fields: {id: id, title: name, subtitle: email}
    file: users.csv
