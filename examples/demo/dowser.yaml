# Bellwick, an invented company that sells booking software. `dowser demo` serves this
# file with a throwaway issuer and its own address in place of the .example ones.
# To try it as it is, from this folder:
#
#   dowser docs "retry writes"
#   dowser search mar --claims '{"sub": "u1", "permissions": ["query:ListUsersQuery"], "org_ids": [1001]}'

product: Bellwick
public_url: https://search.bellwick.example
origins: [https://console.bellwick.example]

auth:
  - issuer: https://id.bellwick.example/
    audience: [https://search.bellwick.example/mcp]

# What a token's claims say about its holder. A missing claim grants nothing.
caller:
  user: string(claims.sub)
  permissions: claims.permissions
  orgs: claims.org_ids
  staff: claims.platform_staff
  store_id: claims.store_id
  store_name: claims.store_name

docs:
  sources:
    - {path: docs, url: "https://docs.bellwick.example/"}
    - {path: openapi.yaml, url: "https://docs.bellwick.example/api/"}
  synonyms:
    - [voucher, coupon]
    - [booking, reservation]

categories:
  # Nothing limits this list to the caller's own, so the permission alone is not enough.
  - name: organizations
    allow: '"query:ListOrgsQuery" in caller.permissions && caller.staff'
    scope: none
    fields: {id: id, title: name, subtitle: domain, search: [name, domain], metadata: [plan]}
    url: https://console.bellwick.example/organizations/{domain}
    file: organizations.csv

  # One row for each membership: a caller gets the row of an organization that they share.
  - name: users
    allow: '"query:ListUsersQuery" in caller.permissions'
    scope: {field: org_id, to: caller.orgs, unless: caller.staff}
    fields:
      id: id
      title: name
      subtitle: email
      search: [name, email]
      codes: [phone]
      metadata: [organization, role]
    url: https://console.bellwick.example/users/{email}
    file: users.csv

  - name: vouchers
    allow: caller.staff
    scope: none
    fields: {id: id, title: code, subtitle: offer, codes: [code], search: [offer], metadata: [status]}
    url: https://console.bellwick.example/vouchers/{code}
    file: vouchers.csv

  # Customers see their organization's conversations that they started, are copied on, or that are shared with all of it.
  - name: conversations
    description: Customers' conversations with Bellwick's support team. "pending" waits for the customer.
    allow: '"query:ListConversationsQuery" in caller.permissions'
    scope:
      all:
        - {field: org_id, to: caller.orgs}
        - any:
            - {field: requester_id, to: "[caller.user]"}
            - {field: cc_ids, to: "[caller.user]"}
            - {field: shared_with, to: '["organization"]'}
      unless: caller.staff
    fields:
      id: id
      title: subject
      subtitle: customer
      search: [subject, customer]
      codes: [id]
      text: [messages]
      rank: last_activity_at
      filters: [org_id, {field: status, values: [open, pending, resolved]}]
      metadata: [status, last_activity_at]
    url: https://console.bellwick.example/conversations/{id}
    file: conversations.csv

# `dowser check` runs these.
expect:
  - claims: {sub: u1, permissions: ["query:ListUsersQuery"], org_ids: [1001]}
    search: marta lindqvist
    finds: [users/20001]
  - claims: {sub: u2, permissions: ["query:ListUsersQuery"], org_ids: [1002]}
    search: marta lindqvist
    never: [users/20001]
  # Marta is copied on 7117. A colleague of hers kept 7049 to its participants.
  - claims: {sub: "20001", permissions: ["query:ListConversationsQuery"], org_ids: [1001]}
    search: refund
    finds: [conversations/7117, conversations/7077]
    never: [conversations/7049]
  - docs: retry writes
    finds: ["https://docs.bellwick.example/developers/errors-and-retries#retry-writes-with-idempotency"]
