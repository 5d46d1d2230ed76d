-- Money is in cents, days are ISO dates, and `names` is a JSON list. `service` is a key of SERVICES in timetable.py.
-- Rows name their user by email, so that a state probe needs no join.

-- The passwords are published fixtures, and a slow hash would only slow every episode down.
create table users (
    email text primary key,
    name text not null,
    password text not null,
    born text not null,
    home text not null,
    railcard text not null,
    budget integer not null
);
create table sessions (id text primary key, email text not null references users, notice text);

create table trips (
    reference text primary key,
    email text not null references users,
    origin text not null,
    destination text not null,
    day text not null,
    service integer not null,
    fare text not null,
    names text not null,
    seat text not null,
    bike integer not null,
    paid integer not null,
    refunded integer
);
create table passes (email text not null references users, product text not null, starts text not null);
create table alerts (
    id integer primary key autoincrement,
    email text not null references users,
    origin text not null,
    destination text not null,
    day text not null,
    price_limit integer not null,
    unique (email, origin, destination, day)
);

-- What each irreversible call would act on. That call never arrives under test, so these are what a task can check.
create table booking_drafts (
    email text primary key references users,
    origin text not null,
    destination text not null,
    day text not null,
    service integer not null,
    fare text not null,
    passengers integer not null,
    seating text not null,
    bike integer not null,
    names text
);
create table pass_drafts (email text primary key references users, product text not null, starts text not null);
create table refund_drafts (
    email text primary key references users,
    reference text not null references trips,
    method text not null
);
