insert into users values
    ('alice@example.com', 'Alice Hart', 'alice-password', '1988-11-23', 'Hamburg', '', 150000),
    ('bob@example.com', 'Bob Okafor', 'bob-password', '1991-07-02', 'Lille', 'RC-204817', 234900);
insert into sessions (id, email) values ('alice-session', 'alice@example.com');

-- Pairs of rows differ only in having day and month swapped, so that a misread date picks a real but wrong one.
insert into trips values
    ('K7QM2D', 'alice@example.com', 'Hamburg', 'Amsterdam', '2027-03-04', 2, 'standard',
     '["Alice Hart"]', '3B', 0, 4190, null),
    ('R4XN8P', 'alice@example.com', 'Hamburg', 'Amsterdam', '2027-04-03', 2, 'standard',
     '["Alice Hart"]', '5C', 1, 4190, null),
    ('W9TB5L', 'alice@example.com', 'Paris', 'Stockholm', '2027-05-06', 6, 'sleeper',
     '["Alice Hart", "Nora Hart", "Owen Hart", "Ida Hart"]', '2A', 0, 139960, null),
    ('H3VC6S', 'alice@example.com', 'Malmö', 'Paris', '2027-06-05', 3, 'first',
     '["Alice Hart", "Nora Hart", "Owen Hart", "Ida Hart"]', '8A', 0, 127160, null),
    ('B8ZD4F', 'bob@example.com', 'Hamburg', 'Amsterdam', '2027-04-03', 2, 'standard',
     '["Bob Okafor"]', '7A', 1, 3143, null);

-- Bob's rows look like the answers to tasks, which catches a check that reads the wrong user's state.
insert into alerts (email, origin, destination, day, price_limit) values
    ('alice@example.com', 'Hamburg', 'Paris', '2027-04-05', 6000),
    ('alice@example.com', 'Hamburg', 'Paris', '2027-05-04', 7500),
    ('bob@example.com', 'Bremen', 'Stockholm', '2027-06-03', 8950);
insert into pass_drafts values ('bob@example.com', 'TernYear', '2027-04-03');
