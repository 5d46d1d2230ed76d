-- Money is in cents, and days are ISO text. Rows name their user by email, so that a state probe needs no join.

-- The passwords are published fixtures, and a slow hash would only slow every episode down.
create table users (
    email text primary key, name text not null, password text not null, job_title text not null, time_zone text not null
);
create table sessions (id text primary key, email text not null references users on delete cascade, notice text);
-- A deletion that has passed the typed confirmation, and waits for its last click.
create table deletion_drafts (email text primary key references users on delete cascade, reason text not null);

-- Pages belong to the team, and outlive their author's account. A slug survives a rename.
create table pages (
    slug text primary key,
    author text not null,
    archived integer not null default 0,
    title text not null, space text not null, body text not null, due text, budget integer
);
create table favourites (
    email text not null references users on delete cascade,
    page text not null references pages on delete cascade,
    primary key (email, page)
);

-- The correspondent is the sender of what came in, and the recipient of the rest.
create table messages (
    id integer primary key autoincrement,
    email text not null references users on delete cascade,
    folder text not null check (folder in ('inbox', 'archived', 'drafts', 'sent')),
    correspondent text not null, subject text not null, body text not null, day text not null,
    label text not null default '',
    unread integer not null default 0
);

create table wallets (
    email text primary key references users on delete cascade,
    balance integer not null check (balance >= 0),
    spending_limit integer not null
);
create table payees (
    email text not null references users on delete cascade,
    name text not null,
    account text not null,
    primary key (email, name)
);
-- Payments are negative. One that has an invoice's payee, and its number as the reference, counts towards it.
create table history (
    email text not null references users on delete cascade,
    day text not null, party text not null, reference text not null, amount integer not null
);
create table invoices (
    number text primary key,
    email text not null references users on delete cascade,
    payee text not null, description text not null, due text not null, net integer not null, tax integer not null
);
create table transfer_drafts (
    email text primary key references users on delete cascade,
    payee text not null, amount integer not null, reference text not null
);
