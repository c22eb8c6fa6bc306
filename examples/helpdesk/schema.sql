-- A help desk that many businesses share, and the read-only role by which Dowser sees it.

-- An account is one business's workspace.
create table accounts (
  id   bigint primary key,
  name text not null
);

create table users (
  id      bigint primary key,
  subject text not null unique, -- the `sub` of this person's tokens
  name    text not null,
  email   text not null
);

-- A person may be an administrator in one account and an agent in another.
create table account_users (
  account_id bigint not null references accounts,
  user_id    bigint not null references users,
  role       text not null check (role in ('administrator', 'agent')),
  primary key (user_id, account_id)
);

create table inboxes (
  id         bigint primary key,
  account_id bigint not null references accounts,
  name       text not null,
  channel    text not null check (channel in ('email', 'chat'))
);

create table inbox_members (
  inbox_id bigint not null references inboxes,
  user_id  bigint not null references users,
  primary key (user_id, inbox_id)
);

-- Companies and their contacts are an account's customers.
create table companies (
  id          bigint primary key,
  account_id  bigint not null references accounts,
  name        text not null,
  domain      text not null,
  plan        text not null check (plan in ('starter', 'business', 'enterprise')),
  seats       integer not null,
  description text
);

create table contacts (
  id           bigint primary key,
  account_id   bigint not null references accounts,
  company_id   bigint references companies,
  name         text not null,
  email        text not null,
  phone        text,
  job_title    text,
  last_seen_at timestamptz
);

create table conversations (
  id               bigint primary key, -- the number that people quote
  account_id       bigint not null references accounts,
  inbox_id         bigint not null references inboxes,
  contact_id       bigint not null references contacts,
  assignee_id      bigint references users,
  subject          text not null,
  status           text not null check (status in ('open', 'pending', 'snoozed', 'resolved')),
  priority         text not null check (priority in ('low', 'normal', 'high', 'urgent')),
  labels           text[] not null default '{}',
  created_at       timestamptz not null default now(),
  last_activity_at timestamptz not null default now(),
  updated_at       timestamptz not null default now()
);
create index on conversations (updated_at);

create table watchers (
  conversation_id bigint not null references conversations on delete cascade,
  user_id         bigint not null references users,
  primary key (conversation_id, user_id)
);

create table messages (
  id              bigint generated always as identity primary key,
  conversation_id bigint not null references conversations on delete cascade,
  user_id         bigint references users, -- null where the contact wrote it
  private         boolean not null default false, -- a note between agents
  body            text not null,
  created_at      timestamptz not null default now()
);
create index on messages (conversation_id);

create role helpdesk_search login password 'example';
grant select on all tables in schema public to helpdesk_search;
