insert into users values
    ('maya@example.com', 'Maya Lindgren', 'maya-password', 'Studio manager', 'Europe/Stockholm'),
    ('omar@example.com', 'Omar Haddad', 'omar-password', 'Engineer', 'Europe/Berlin');
insert into sessions (id, email) values ('maya-session', 'maya@example.com');

-- In a body, a line that begins with "# " is a heading, and one that begins with "- " is a bullet.
insert into pages (slug, author, archived, title, space, due, budget, body) values
('release-checklist', 'Omar Haddad', 0, 'Release checklist', 'engineering', null, null,
'We release on Tuesdays, and never on the day before a public holiday.
# Before
- Freeze the main branch at noon
- Run the migrations against a copy of production
# After
- Watch the error rate for 45 minutes
- Post the notes for the support team'),
('on-call-handbook', 'Omar Haddad', 0, 'On-call handbook', 'engineering', null, null,
'One engineer carries the pager for a week, and hands it over on Monday morning.
# Response times
- Outage: 15 minutes
- Degraded service: 2 hours
- Anything else: the next working day'),
('database-upgrade', 'Omar Haddad', 0, 'Database upgrade', 'engineering', '2027-05-18', 312000,
'The primary database leaves support this summer. We upgrade the replica first, then switch over to it.
# Risks
- Writes pause for about 4 minutes
- The reporting jobs need a new driver'),
('spring-launch-plan', 'Maya Lindgren', 0, 'Spring launch plan', 'marketing', '2027-04-06', 1250000,
'The spring collection goes to existing customers first, and to the press a week later.
# Channels
- Newsletter to 8,400 subscribers
- Posters in 12 partner shops
- A short film for the home page'),
('brand-guidelines', 'Maya Lindgren', 0, 'Brand guidelines', 'marketing', null, null,
'Write as you would speak to a customer across the counter: plainly, and without exclamation marks.
# The logo
- Smallest width: 24 mm
- Leave the height of the letter F clear on every side'),
('trade-fair-stand', 'Priya Nair', 0, 'Trade fair stand', 'marketing', '2027-06-09', null,
'We have a corner stand in hall 4. Oakline Joinery builds it, and stores it for us afterwards.
# Still to do
- Enter the budget once the invoice is in
- Book two rooms near the venue'),
('winter-campaign', 'Priya Nair', 0, 'Winter campaign', 'marketing', '2027-01-15', 640000,
'The campaign ran for six weeks and brought in 310 new customers. The gift guide did best, and radio worst.'),
('summer-offsite', 'Maya Lindgren', 0, 'Summer offsite', 'operations', '2027-06-17', 738050,
'Two days at the lake house, for all 18 of us. The coach leaves the studio at eight.
# Programme
- Thursday: the year so far, then canoes
- Friday: plans for the autumn, and home by six'),
('office-move', 'Priya Nair', 0, 'Office move', 'operations', '2027-09-01', 2190000,
'Our lease ends in September. The new floor has 26 desks, two meeting rooms and a workshop.
# Packing
- Each person gets 3 crates
- Screens and plants travel separately'),
('interview-guide', 'Priya Nair', 0, 'Interview guide', 'operations', null, null,
'Ask every candidate the same questions, and write your notes before you talk to the other interviewers.
# Stages
- A call of 30 minutes
- A paid exercise, reviewed together'),
('scratch-notes', 'Maya Lindgren', 0, 'Scratch notes', 'operations', null, null,
'Ask about the coffee machine. Find out who has the spare key.'),
('leave-policy', 'Priya Nair', 0, 'Leave policy', 'people', null, null,
'Everyone has 28 days of paid vacation a year, on top of public holidays.
# Rules
- Notice for a week or more: 21 days
- Carry-over into the next year: 7 days
- Longest single stretch: 20 days'),
('first-week', 'Priya Nair', 0, 'Your first week', 'people', null, null,
'Welcome to Fernway Studio. Your buddy meets you at the door at half past nine.
# By Friday
- Have lunch with each team
- Read the leave policy, and book some vacation'),
('old-leave-rules', 'Priya Nair', 1, 'Old leave rules', 'people', null, null,
'These vacation rules no longer apply.
- Carry-over into the next year: 3 days');

-- Omar's records look like the answers to tasks, which catches a check that reads the wrong user's state.
insert into favourites values
    ('maya@example.com', 'spring-launch-plan'), ('maya@example.com', 'office-move'),
    ('omar@example.com', 'on-call-handbook');

insert into messages (email, folder, correspondent, day, label, unread, subject, body) values
('maya@example.com', 'inbox', 'priya@example.com', '2027-02-26', '', 1, 'Offsite dates',
'Hi Maya,
The lake house can take us on 17 and 18 June. Shall I book it?
Priya'),
('maya@example.com', 'inbox', 'accounts@oakline.example.com', '2027-02-25', '', 1, 'Your stand invoice',
'Dear Ms Lindgren,
Invoice INV-2052 is now in your wallet. Thank you for the deposit, which we have taken off the amount due.
Oakline Joinery'),
('maya@example.com', 'inbox', 'omar@example.com', '2027-02-24', 'Team', 1, 'Upgrade window',
'The database upgrade needs a quiet hour. Is there anything from marketing on the evening of 18 May?'),
('maya@example.com', 'inbox', 'bookings@rail.example.com', '2027-02-22', '', 0, 'Tickets to Hamburg',
'Your two return tickets are confirmed. You have seats 41 and 42 in coach 7, leaving at 07:52 on 8 June.'),
('maya@example.com', 'inbox', 'hello@harborprint.example.com', '2027-02-19', 'Finance', 0, 'Poster proofs',
'The proofs are ready. Tell us by Friday if the green is right, and we will print on Monday.'),
('maya@example.com', 'archived', 'priya@example.com', '2027-01-18', 'Team', 0, 'Winter results',
'I have put the figures on the campaign page. Let us skip radio next time.'),
('maya@example.com', 'sent', 'hello@harborprint.example.com', '2027-02-12', '', 0, 'Poster order',
'Please quote for 60 posters in A1, on uncoated paper.'),
('maya@example.com', 'drafts', 'priya@example.com', '2027-02-26', '', 0, 'Floor plan',
'The floor plan is ready for your comments.'),
('omar@example.com', 'drafts', 'priya@example.com', '2027-02-26', '', 0, 'Re: Offsite dates', 'Yes, please book it.');

insert into wallets values ('maya@example.com', 1754025, 500000), ('omar@example.com', 90000, 738050);
insert into payees values
    ('maya@example.com', 'Harbor Print', '4410 2207 8831'),
    ('maya@example.com', 'Kestrel Hosting', '7302 5518 0046'),
    ('maya@example.com', 'Nordlys Catering', '9150 6674 2319'),
    ('maya@example.com', 'Oakline Joinery', '2836 9041 5572'),
    ('omar@example.com', 'Harbor Print', '4410 2207 8831');
insert into history values
    ('maya@example.com', '2027-01-04', 'Fernway Studio', 'Quarterly top-up', 2000000),
    ('maya@example.com', '2027-01-21', 'Kestrel Hosting', 'INV-2017', -57600),
    ('maya@example.com', '2027-02-02', 'Oakline Joinery', 'INV-2052', -150000),
    ('maya@example.com', '2027-02-09', 'Nordlys Catering', 'Team lunch', -31875),
    ('maya@example.com', '2027-02-12', 'Harbor Print', 'INV-2041', -60000),
    ('maya@example.com', '2027-02-15', 'Nordlys Catering', 'INV-2060', -50000),
    ('maya@example.com', '2027-02-16', 'Kestrel Hosting', 'INV-2038', -60000),
    ('maya@example.com', '2027-02-23', 'Lumen Events', 'Refund', 163500),
    ('omar@example.com', '2027-01-04', 'Fernway Studio', 'Quarterly top-up', 90000);
-- Each of Maya's open invoices is paid in part, so that its amount due appears only once on its page.
insert into invoices values
    ('INV-2017', 'maya@example.com', 'Kestrel Hosting', 'Domains and certificates', '2027-01-29', 48000, 9600),
    ('INV-2038', 'maya@example.com', 'Kestrel Hosting', 'Servers for the year', '2027-03-12', 245500, 49100),
    ('INV-2041', 'maya@example.com', 'Harbor Print', 'Spring catalogues', '2027-03-19', 150750, 30150),
    ('INV-2052', 'maya@example.com', 'Oakline Joinery', 'Stand for the trade fair', '2027-03-26', 389000, 77800),
    ('INV-2060', 'maya@example.com', 'Nordlys Catering', 'Launch party', '2027-04-09', 271200, 54240),
    ('INV-2044', 'omar@example.com', 'Harbor Print', 'Stickers', '2027-03-19', 5000, 1000);
insert into transfer_drafts values ('omar@example.com', 'Harbor Print', 24000, 'Posters');
