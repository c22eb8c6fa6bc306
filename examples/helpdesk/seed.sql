-- Three invented accounts, with 4,000 conversations from January 2025 to June 2026. Every run makes the same rows.

-- roll gives a number from 0 to sides - 1. It hashes its key, since random() differs between versions of PostgreSQL.
create function pg_temp.roll(key text, sides bigint) returns integer language sql immutable
  as $$ select (('x' || left(md5(key), 7))::bit(28)::integer % sides)::integer $$;

create function pg_temp.pick(key text, choices anyarray) returns anyelement language sql immutable
  as $$ select choices[1 + pg_temp.roll(key, nullif(cardinality(choices), 0))] $$;

insert into accounts values (1, 'Tallybook'), (2, 'Shiftwise'), (3, 'Parcelpoint');

insert into users values
  (1, 'ada', 'Ada Okoye', 'ada@tallybook.example'),
  (2, 'ben', 'Ben Hartley', 'ben@tallybook.example'),
  (3, 'priya', 'Priya Raman', 'priya@tallybook.example'),
  (4, 'marco', 'Marco Bellini', 'marco@tallybook.example'),
  (5, 'noor', 'Noor Haddad', 'noor@supportcrew.example'),
  (6, 'felix', 'Felix Brandt', 'felix@tallybook.example'),
  (7, 'grace', 'Grace Mensah', 'grace@shiftwise.example'),
  (8, 'hugo', 'Hugo Lefèvre', 'hugo@shiftwise.example'),
  (9, 'ines', 'Inês Araújo', 'ines@parcelpoint.example'),
  (10, 'kofi', 'Kofi Boateng', 'kofi@parcelpoint.example');

-- Noor is an agent at Tallybook and an administrator at Shiftwise. Felix has left, but is still in an inbox.
insert into account_users values
  (1, 1, 'administrator'), (1, 2, 'agent'), (1, 3, 'agent'), (1, 4, 'agent'), (1, 5, 'agent'),
  (2, 5, 'administrator'), (2, 7, 'agent'), (2, 8, 'agent'),
  (3, 9, 'administrator'), (3, 10, 'agent');

insert into inboxes values
  (1, 1, 'Support', 'email'), (2, 1, 'Billing', 'email'), (3, 1, 'Sales', 'chat'),
  (4, 2, 'Support', 'chat'), (5, 2, 'Billing', 'email'), (6, 2, 'Sales', 'email'),
  (7, 3, 'Support', 'email'), (8, 3, 'Billing', 'email'), (9, 3, 'Sales', 'chat');

insert into inbox_members values
  (1, 2), (1, 3), (1, 5), (1, 6), (2, 2), (2, 4), (2, 5), (3, 1), (3, 4),
  (4, 7), (4, 8), (5, 5), (5, 7), (6, 8),
  (7, 9), (7, 10), (8, 10), (9, 9);

-- Tallybook has every company as a customer, and the other accounts have some of them too.
insert into companies
select row_number() over (order by a.id, c.name collate "C"), a.id, c.name, c.domain || '.example', c.plan, c.seats / a.id, c.description
from accounts a, (values
  ('Acme Corporation', 'acme', 'enterprise', 420, 'Makes industrial tools in three factories. Renews each March, and pays by bank transfer.'),
  ('Globex', 'globex', 'enterprise', 310, 'Energy trader with offices in Rotterdam and Houston. Requires single sign-on.'),
  ('Initech', 'initech', 'business', 95, 'Writes software for banks. Uses the API heavily at the end of each month.'),
  ('Wayne Enterprises', 'wayne', 'enterprise', 560, 'A holding company with eleven subsidiaries, each invoiced separately.'),
  ('Umbrella Health', 'umbrella', 'enterprise', 240, 'Runs private clinics. Their data must stay in the EU.'),
  ('Northwind Traders', 'northwind', 'business', 60, 'Imports speciality foods. Busiest in November and December.'),
  ('Fernhill Studio', 'fernhill', 'starter', 8, 'A design studio in Bristol, referred by their accountant.'),
  ('Brightkiln Ceramics', 'brightkiln', 'business', 35, 'A pottery with two shops and an online store.'),
  ('Tern Logistics', 'tern', 'business', 120, 'Road freight across Scandinavia. Most of their staff use the mobile app.'),
  ('Müller & Söhne', 'mueller', 'business', 48, 'A family bakery chain in Bavaria. Prefers to be answered in German.'),
  ('Juniper Dental', 'juniper', 'starter', 12, 'A dental practice that is about to open a second surgery.'),
  ('Saltmarsh Brewing', 'saltmarsh', 'starter', 15, 'A craft brewery. Moved to us from spreadsheets.'),
  ('Copperfield Legal', 'copperfield', 'business', 70, 'A law firm. Sends a security questionnaire every year.'),
  ('Oakmere School', 'oakmere', 'business', 85, 'An independent school, on the discount for education.'),
  ('Lantern Media', 'lantern', 'starter', 18, 'Produces podcasts, with many freelancers who come and go.'),
  ('Kingfisher Travel', 'kingfisher', 'business', 54, 'A tour operator that bills in six currencies.'),
  ('Redwood Robotics', 'redwood', 'business', 110, 'Builds warehouse robots. Growing fast, and asking about the enterprise plan.'),
  ('Café Lumière', 'lumiere', 'starter', 9, 'Three cafés in Lyon.'),
  ('Quayside Hotels', 'quayside', 'enterprise', 275, 'Fourteen hotels on the south coast. Adds seasonal staff each summer.'),
  ('Meadow Trust', 'meadow', 'starter', 14, 'A wildlife charity, on the discount for non-profits.')
) c (name, domain, plan, seats, description)
where a.id = 1 or pg_temp.roll(c.domain || a.id, 2) = 0 or c.domain = 'acme';

-- A larger company has more contacts, and no two in one company share a given name.
insert into contacts
select id, account_id, company_id, given || ' ' || family,
  lower(translate(given || '.' || family, 'éëíñöøü''', 'eeinoou')) || '@' || domain,
  format('+1 (%s) 555-01%s', 201 + pg_temp.roll('area' || id, 780), lpad((id % 100)::text, 2, '0')),
  pg_temp.pick('job' || id, array['Office manager', 'Accountant', 'Head of finance', 'IT administrator', 'Developer',
    'Operations lead', 'Buyer', 'HR manager', 'Project manager', 'Analyst'])
from (
  select row_number() over (order by c.id, n) as id, c.account_id, c.id as company_id, c.domain,
    givens[1 + (pg_temp.roll('given' || c.id, 40) + 7 * n) % cardinality(givens)] as given,
    pg_temp.pick('family' || c.id || '/' || n, families) as family
  from companies c, generate_series(1, 4 + c.seats / 20) n,
    string_to_array('Aisha Alice Arjun Callum Carlos Chloé Daniel Dara Elena Emma Femi Freya Hannah Imran Isla Jack James Jane Janet José '
      'Kate Lars Leah Li Lucía Maria Mark Mei Nadia Olga Oliver Omar Paul Renée Rosa Sam Søren Tom Wayne Zoë', ' ') givens,
    string_to_array('Abbott Adeyemi Bennett Campbell Chen Cooper Delaney Desai Ellis Fischer Fraser García Ibrahim Jennings Kaur Khan Kim '
      'Kowalski Kühn Lindqvist Marsh Muñoz Nakamura Ng Nguyen Novak O''Neill Patel Reid Rossi Sato Silva Thompson Walsh Weber Young', ' ') families
) people;

insert into contacts
select 1000 + row_number() over (order by p.email), 1, c.id, p.name, p.email, p.phone, p.job_title
from (values
  ('Li Ng', 'l.ng@wayne.example', '+1 (212) 555-0177', 'Group controller', 'Wayne Enterprises'),
  ('Wayne Thompson', 'wthompson@mail.example', null, 'Freelance bookkeeper', null)
) p (name, email, phone, job_title, company)
left join companies c on c.name = p.company and c.account_id = 1;

-- What customers write about. In the texts, {n} becomes a reference number and {month} the month of writing.
create temporary table topics (id serial, inbox text, labels text[], subjects text[], question text, answer text);
insert into topics (inbox, labels, subjects, question, answer) values
  ('Billing', '{refund}', array['Refund for invoice INV-{n}', 'Charged twice in {month}', 'Duplicate payment on our card'],
    'Our card was charged twice for invoice INV-{n}. Could you refund the second payment?',
    'I can see both payments, and have refunded the second. It should reach your card within five working days.'),
  ('Billing', '{refund}', array['Still waiting for our refund', 'Refund has not arrived', 'Where is our money?'],
    'You promised a refund two weeks ago, and there is nothing on our bank statement.',
    'The refund went to a card that has since expired. Your bank can trace it with the reference RF-{n}.'),
  ('Billing', '{refund,cancellation}', array['Renewed by mistake', 'Refund request: annual plan', 'We meant to cancel before the renewal'],
    'The annual plan renewed yesterday, but we stopped using it in the spring. Can we cancel and get a refund?',
    'You are within the thirty days, so I have cancelled the plan and refunded it in full.'),
  ('Billing', '{invoice}', array['Wrong VAT number on invoice INV-{n}', 'Please correct our invoice'],
    'Invoice INV-{n} shows our old VAT number and address, so our accountant will not accept it.',
    'I have issued a credit note and a new invoice with the right details.'),
  ('Billing', '{invoice}', array['Copy of the {month} invoice', 'Invoices for our audit', 'Purchase order number missing'],
    'Could you send the {month} invoice as a PDF, with our purchase order PO-{n} on it?',
    'It is attached. Future invoices will carry the purchase order number too.'),
  ('Billing', '{payment}', array['Payment failed', 'Card declined at renewal', 'Account suspended after a failed payment'],
    'We got an email that our payment failed, although the card works everywhere else.',
    'Your bank asked for 3-D Secure confirmation. I have sent a link where you can approve the payment.'),
  ('Billing', '{payment}', array['Paying by bank transfer', 'Switch from card to direct debit'],
    'Our finance team no longer allows subscriptions on company cards. What other ways are there to pay?',
    'I have moved you to bank transfer, with thirty days to pay. Our IBAN is on each invoice.'),
  ('Billing', '{payment,dispute}', array['Chargeback raised in error', 'Unknown charge on our statement'],
    'A colleague did not recognize your name on the statement, and opened a chargeback with the bank.',
    'Please ask the bank to withdraw the dispute. Your account stays active meanwhile.'),
  ('Billing', '{cancellation}', array['Cancel our subscription', 'Closing our account', 'Moving to another provider'],
    'We are moving to a cheaper competitor at the end of {month}. Please cancel, and tell us how long you keep our data.',
    'I am sorry to see you go. The plan ends with this period, and we keep your data for ninety days.'),
  ('Billing', '{seats}', array['Billed for people who have left', 'Reduce our seats', 'Downgrade to a smaller plan'],
    'We are paying for seats that nobody uses. Can you remove them?',
    'I have removed the unused seats. The difference is a credit on your next invoice.'),
  ('Support', '{login}', array['Cannot log in', 'Password reset email never arrives', 'Locked out of my account'],
    'I have asked for a password reset three times and no email has come, not even in spam.',
    'Your mail server bounced an earlier message, so we had stopped sending. Please try the reset once more.'),
  ('Support', '{login,security}', array['Lost my phone with the 2FA app', 'Two-factor codes are rejected'],
    'I have a new phone, and my two-factor authentication codes no longer work. I did not keep the recovery codes.',
    'Your administrator has confirmed who you are, so I have reset two-factor authentication for you.'),
  ('Support', '{sso,login}', array['SSO login loops back to the start', 'SAML certificate expired', 'Single sign-on stopped working'],
    'Since this morning nobody can get in through single sign-on. Okta reports an invalid SAML signature.',
    'The signing certificate had expired. Upload the new metadata under Settings, and logins will work again.'),
  ('Support', '{sso}', array['Setting up SSO with Entra ID', 'Question about SCIM provisioning'],
    'We want single sign-on, with leavers removed automatically. Do you support SCIM?',
    'We do. Create a provisioning token under Settings, and paste it into your identity provider.'),
  ('Support', '{export,bug}', array['CSV export times out', 'Export is missing rows', 'Cannot export the {month} report'],
    'The CSV export runs for ten minutes, and then stops with a timeout or leaves out half of the rows.',
    'Large exports now run in the background, and you get an email with a link when the file is ready.'),
  ('Support', '{import}', array['Import fails on line {n}', 'Accents are garbled after an import'],
    'We imported our spreadsheet from Excel, and names with accents came out as question marks.',
    'Save the file as CSV UTF-8 and import it again. I have undone the first import.'),
  ('Support', '{api}', array['API returns 429', 'Raise our rate limit', 'Nightly sync is throttled'],
    'Our nightly sync hits the API rate limit after about {n} requests.',
    'I have doubled your rate limit. The bulk endpoint would also save most of those requests.'),
  ('Support', '{api,bug}', array['Webhooks are not delivered', 'Duplicate webhook events', 'Webhook signature does not match'],
    'Some webhooks never reach us and others come twice. The last good one was event evt_{n}.',
    'Your endpoint took over ten seconds, so we retried. Answer first, and process the event afterwards.'),
  ('Support', '{mobile,bug}', array['App crashes on Android', 'Mobile app closes when I attach a photo'],
    'Since the last update, the Android app crashes whenever I attach a photo.',
    'We found the crash, and the fix is in the store now. Please update the app.'),
  ('Support', '{mobile}', array['No push notifications on iPhone', 'Notifications arrive hours late'],
    'Push notifications on my iPhone come late or not at all.',
    'Please allow time-sensitive notifications for the app, and then sign out and in again.'),
  ('Support', '{outage}', array['Is the site down?', 'Error 502 on every page', 'Outage this morning'],
    'Our whole team gets a 502 Bad Gateway error, and we cannot work.',
    'A database failover caused an outage of twenty minutes. Everything is back, and no data was lost.'),
  ('Support', '{performance}', array['Dashboard is very slow', 'Reports take minutes to load'],
    'The dashboard has been slow since the start of {month}. Some reports never finish loading.',
    'One report read your whole history each time. It now loads in about two seconds.'),
  ('Support', '{bug}', array['Times are off by an hour', 'Wrong time zone in reminders'],
    'Since the clocks changed, every reminder shows a time that is one hour out.',
    'Your workspace had a fixed offset in place of a time zone. I have set it to your city.'),
  ('Support', '{integration}', array['Slack integration disconnected', 'Calendar sync has stopped', 'Reconnecting our integrations'],
    'Nothing has reached Slack or our calendars since the colleague who connected them left.',
    'The integrations used that colleague''s access. Reconnect them with a shared account.'),
  ('Support', '{privacy}', array['GDPR request: delete my data', 'Erase a former employee''s records'],
    'Under the GDPR, please delete all personal data that you hold on a former employee.',
    'The data is erased, and will leave our backups within thirty days. The reference is DP-{n}.'),
  ('Support', '{permissions}', array['Transfer ownership of the workspace', 'Make a colleague an admin'],
    'Our owner is on parental leave, and nobody else may invite people or change settings.',
    'The owner has confirmed by email, so I have made you an admin.'),
  ('Support', '{feature-request}', array['Any plans for dark mode?', 'Feature request: dark mode and larger text'],
    'Our night shift would love a dark mode, and some of us need larger text.',
    'I have added your vote. Dark mode is planned, though I cannot give a date.'),
  ('Sales', '{upgrade}', array['Upgrade to the enterprise plan', 'Quote for more seats', 'Adding a second team'],
    'We are hiring, and need about forty more seats. What would the enterprise plan cost?',
    'Quote Q-{n} is attached. It holds for thirty days, and includes onboarding.'),
  ('Sales', '{pricing}', array['Discount for paying yearly?', 'Question about the price increase', 'Renewal terms'],
    'The new prices are above our budget. Is there a discount if we commit for longer?',
    'I can offer fifteen percent off for a contract of two years.'),
  ('Sales', '{trial}', array['Extend our trial of the reports add-on', 'Book a demo'],
    'Our trial of the add-on ends on Friday, and our director has not seen it. Could we have more time, and a demo?',
    'I have extended the trial by two weeks, and sent some times for a demo.'),
  ('Sales', '{security}', array['Security questionnaire', 'SOC 2 report and DPA', 'Where is our data stored?'],
    'Before we renew, our auditors need your SOC 2 report and a signed data processing agreement.',
    'Both are attached. Your data is stored in Frankfurt, and encrypted at rest.');

-- Each conversation's contact and topic, and when it began.
create temporary table threads as
select id, contact_id, account_id, t.inbox, t.labels, created_at, age,
  replace(replace(array_to_string(array[pg_temp.pick('subject' || id, t.subjects), t.question, t.answer], '|'),
    '{n}', (id * 7 + 13000)::text), '{month}', to_char(created_at at time zone 'UTC', 'FMMonth')) as texts
from (
  select 1000 + n as id, 4000 - n as age,
    timestamptz '2025-01-01 08:00Z' + (n * 195 + pg_temp.roll('minute' || n, 180)) * interval '1 minute' as created_at,
    pg_temp.pick('contact' || n, (select array_agg(id order by id) from contacts)) as contact_id,
    1 + pg_temp.roll('topic' || n, (select count(*) from topics)) as topic_id
  from generate_series(1, 4000) n
) drawn
join lateral (select account_id from contacts where id = contact_id) contact on true
join lateral (select inbox, labels, subjects, question, answer from topics where id = topic_id) t on true;

-- Most recent conversations are still in hand, and few old ones. Some were moved to an inbox that their assignee is not in.
insert into conversations (id, account_id, inbox_id, contact_id, assignee_id, subject, status, priority, labels, created_at)
select t.id, t.account_id, i.id, t.contact_id,
  case
    when status = 'open' and pg_temp.roll('unassigned' || t.id, 6) = 0 then null
    when pg_temp.roll('moved' || t.id, 20) = 0
      then pg_temp.pick('assignee' || t.id, array(select user_id from account_users where account_id = t.account_id order by 1))
    else pg_temp.pick('assignee' || t.id, array(select user_id from inbox_members where inbox_id = i.id order by 1))
  end,
  split_part(t.texts, '|', 1), status,
  case when t.labels && '{outage}' then 'urgent'
    else pg_temp.pick('priority' || t.id, '{low,low,normal,normal,normal,normal,normal,normal,high,high,high,urgent}'::text[]) end,
  t.labels, t.created_at
from threads t
join inboxes i on i.account_id = t.account_id and i.name = t.inbox
cross join lateral (
  select case when pg_temp.roll('done' || t.id, 100) < greatest(85 - t.age / 4, 1)
    then pg_temp.pick('status' || t.id, '{open,open,open,pending,pending,snoozed}'::text[]) else 'resolved' end as status
) drawn;

insert into watchers
select c.id, m.user_id
from conversations c join account_users m using (account_id)
where m.user_id is distinct from c.assignee_id and pg_temp.roll('watch' || c.id || '/' || m.user_id, 12) = 0;

insert into messages (conversation_id, user_id, private, body, created_at)
select c.id, m.user_id, m.private, m.body,
  c.created_at + m.step * (10 + pg_temp.roll('pace' || c.id, 600)) * interval '1 minute'
from conversations c join threads t using (id), lateral (values
  (0, true, null, false, pg_temp.pick('hello' || c.id, array['Hello,', 'Hi,', 'Good morning,', 'Hi team,'])
    || E'\n' || split_part(t.texts, '|', 2)),
  (1, c.assignee_id is not null and pg_temp.roll('note' || c.id, 5) = 0, c.assignee_id, true, pg_temp.pick('aside' || c.id, array[
    'Between us: this customer is a churn risk, so be generous.', 'Between us: engineering knows, but promise no date.'])),
  (2, c.assignee_id is not null, c.assignee_id, false, case when c.status in ('open', 'snoozed')
    then pg_temp.pick('wait' || c.id, array['Thanks for writing. I am looking into it.', 'I have asked a colleague, and will write again soon.'])
    else split_part(t.texts, '|', 3) end),
  (3, c.status in ('open', 'resolved'), null, false, pg_temp.pick('last' || c.id, case c.status
    when 'open' then array['Is there any news on this?', 'We need an answer by Friday, please.', 'Could someone call me about this?']
    else array['Thank you, that is all we needed.', 'Great, thanks for the quick help.', 'Understood. You can close this.'] end))
) m (step, sent, user_id, private, body)
where m.sent
order by c.id, m.step;

update conversations c set (last_activity_at, updated_at) =
  (select max(created_at), max(created_at) from messages where conversation_id = c.id);

update contacts set last_seen_at = seen.at
from (select contact_id, max(created_at) as at from conversations group by 1) seen
where seen.contact_id = contacts.id;

analyze;
