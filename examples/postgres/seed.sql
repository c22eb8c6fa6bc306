insert into organizations (id, name, domain, plan) values
  (1, 'Fernhill Studio', 'fernhill.example', 'team'),
  (2, 'Brightkiln Ceramics', 'brightkiln.example', 'business'),
  (3, 'Tern Logistics', 'tern.example', 'team');

insert into users (id, subject, name, email, phone) values
  (1, 'ada', 'Ada Okoye', 'ada@fernhill.example', '+1 (202) 555-0147'),
  (2, 'sam-f', 'Sam Lindqvist', 'sam@fernhill.example', '+1 (202) 555-0183'),
  (3, 'sam-b', 'Samira Haddad', 'samira@brightkiln.example', null),
  (4, 'sam-t', 'Sam Weißdorn', 'sam@tern.example', null),
  (5, 'renee', 'Renée Kühn', 'renee@brightkiln.example', '+1 (202) 555-0112');

-- Ada is an admin of Fernhill, and a plain member of Brightkiln.
insert into memberships (user_id, org_id, role) values
  (1, 1, 'admin'), (1, 2, 'member'), (2, 1, 'member'), (3, 2, 'member'), (4, 3, 'admin'), (5, 2, 'admin');

insert into invoices (number, org_id, memo, total) values
  ('INV-2041', 1, 'Team plan, March', 240.00),
  ('INV-2042', 2, 'Business plan, March', 890.00),
  ('INV-2043', 3, 'Team plan, March', 240.00);
