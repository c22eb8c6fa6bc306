product: Help Desk

# A shared secret stands in for an identity provider. With a real one, leave `secret` out.
auth:
  - issuer: https://id.acme.example/
    audience: [dowser]
    secret: "${JWT_SECRET}"

# Tokens say only who the caller is. The lookup gives a row for each account that they belong to.
caller:
  lookup:
    sql:
      url: "${DATABASE_URL}"
      query: |
        select m.user_id, m.account_id, m.role,
          array(select inbox_id from inbox_members i where i.user_id = m.user_id) as inbox_ids
        from account_users m join users u on u.id = m.user_id
        where u.subject = $1
    ttl: 10s # a removed membership stops counting within this time
  orgs: lookup.map(m, m.account_id)
  administers: lookup.filter(m, m.role == "administrator").map(m, m.account_id)
  inboxes: lookup.map(m, m.inbox_ids).flatten()
  user: lookup.map(m, m.user_id)

categories:
  - name: conversations
    # The model is told the searched columns, the rank and the filters anyway, so a description says what they mean.
    description: >-
      Support conversations, or tickets. The id is the number that people quote. A label is a topic in one word, such as
      "invoice" or "bug". "pending" waits for the customer, and one that nobody has taken has the assignee "Unassigned".
      If a request has only a status or a priority, give it as the query as well as the filter.
    allow: "true"
    scope:
      any:
        # Administrators see their whole account. This is a leaf and not an `unless`, which would open their other accounts too.
        - {field: account_id, to: caller.administers}
        # Agents: my account, and my inbox, and assigned to me or watched by me.
        - all:
            - {field: account_id, to: caller.orgs}
            - {field: inbox_id, to: caller.inboxes}
            - any:
                - {field: assignee_id, to: caller.user}
                - {field: watcher_ids, to: caller.user}
    fields:
      id: id
      title: subject
      subtitle: customer
      # A search needs a query even with a filter, so status and priority are searched too: "urgent" lists the urgent ones.
      search: [subject, contact, contact_email, company, assignee, inbox, labels, status, priority]
      codes: [id]
      text: [messages]
      rank: last_activity_at
      filters:
        - {field: status, values: [open, pending, snoozed, resolved]}
        - {field: priority, values: [low, normal, high, urgent]}
        - {field: channel, values: [email, chat]}
        - account_id
        - assignee_id
      metadata: [status, assignee, priority, labels, inbox, account, created_at, last_activity_at]
    url: https://desk.acme.example/accounts/{account_id}/conversations/{id}
    sql:
      url: "${DATABASE_URL}"
      # Private notes stay out, so that an assistant which drafts a reply cannot quote one.
      query: |
        select c.*, a.name as account, i.name as inbox, i.channel, coalesce(u.name, 'Unassigned') as assignee,
          p.name as contact, p.email as contact_email, o.name as company, concat_ws(', ', p.name, o.name) as customer,
          array(select user_id from watchers w where w.conversation_id = c.id) as watcher_ids,
          (select string_agg(coalesce(author.name, p.name) || ': ' || m.body, E'\n\n' order by m.created_at)
           from messages m left join users author on author.id = m.user_id
           where m.conversation_id = c.id and not m.private) as messages
        from conversations c
        join accounts a on a.id = c.account_id
        join inboxes i on i.id = c.inbox_id
        join contacts p on p.id = c.contact_id
        left join companies o on o.id = p.company_id
        left join users u on u.id = c.assignee_id
      updated_at: updated_at
      refresh: 10s # full reads notice what does not touch updated_at, such as a removed watcher

  - name: contacts
    description: The customers who write in.
    allow: "true"
    scope: {field: account_id, to: caller.orgs}
    fields:
      id: id
      title: name
      subtitle: email
      search: [name, email, company, job_title]
      codes: [phone]
      rank: last_seen_at
      filters: [account_id]
      metadata: [company, job_title, phone, account, last_seen_at]
    url: https://desk.acme.example/accounts/{account_id}/contacts/{id}
    sql:
      url: "${DATABASE_URL}"
      query: |
        select p.*, o.name as company, a.name as account
        from contacts p join accounts a on a.id = p.account_id left join companies o on o.id = p.company_id

  - name: companies
    description: The companies that contacts work for.
    allow: "true"
    scope: {field: account_id, to: caller.orgs}
    fields:
      id: id
      title: name
      subtitle: domain
      search: [name, domain, plan]
      text: [description]
      rank: seats
      filters: [{field: plan, values: [starter, business, enterprise]}, account_id]
      metadata: [plan, seats, account]
    url: https://desk.acme.example/accounts/{account_id}/companies/{id}
    sql:
      url: "${DATABASE_URL}"
      query: select o.*, a.name as account from companies o join accounts a on a.id = o.account_id

  # The join gives a person one row for each account, so a caller learns only the role in an account that they share.
  - name: agents
    description: Colleagues who answer conversations, with the role "agent" or "administrator". An agent's id is a conversation's assignee_id.
    allow: "true"
    scope: {field: account_id, to: caller.orgs}
    fields:
      id: id
      title: name
      subtitle: email
      search: [name, email, role]
      filters: [account_id]
      metadata: [role, account]
    sql:
      url: "${DATABASE_URL}"
      query: |
        select u.id, u.name, u.email, m.role, m.account_id, a.name as account
        from users u join account_users m on m.user_id = u.id join accounts a on a.id = m.account_id

  - name: accounts
    description: The workspaces that the caller belongs to. An account's id is the account_id that keeps a search to it.
    allow: "true"
    scope: {field: account_id, to: caller.orgs}
    fields: {id: account_id, title: name, filters: [account_id]}
    sql:
      url: "${DATABASE_URL}"
      query: select id as account_id, name from accounts

expect:
  # Ben is an agent in the Billing inbox: 4928 is assigned to him, and 4998 to a colleague.
  - {claims: {sub: ben}, search: refund, finds: [conversations/4928], never: [conversations/4998]}
  # Ben and Marco both watch 4954, but Marco is not in its inbox.
  - {claims: {sub: ben}, search: "#4954", finds: [conversations/4954]}
  - {claims: {sub: marco}, search: "#4954", never: [conversations/4954]}
  # Felix has left the account, though he is still in that inbox and the assignee.
  - {claims: {sub: felix}, search: "#4954", never: [conversations/4954, contacts/1]}
  # Ada administers Tallybook, so she sees what nobody is assigned to there, and nothing of Shiftwise.
  - {claims: {sub: ada}, search: unassigned, finds: [conversations/4975], never: [conversations/4979, accounts/2]}
  # Noor administers Shiftwise, which gives her no more than an agent's view of Tallybook.
  - {claims: {sub: noor}, search: unassigned, finds: [conversations/4979], never: [conversations/4975]}
