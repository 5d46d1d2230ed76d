-- Money is in cents. Rows name their user by email, so that a state probe needs no join.

-- The passwords are published fixtures, and a slow hash would only slow every episode down.
create table users (email text primary key, name text not null, password text not null);
create table sessions (id text primary key, email text not null references users, notice text);

create table stock (sku text primary key, quantity integer not null check (quantity >= 0));
create table cart_lines (
    email text not null references users,
    sku text not null references stock,
    quantity integer not null check (quantity > 0),
    primary key (email, sku)
);
-- Follows cart_lines, one job behind.
create table reservations (
    email text not null references users,
    sku text not null references stock,
    quantity integer not null,
    primary key (email, sku)
);
create table wishlist (email text not null references users, product text not null, primary key (email, product));

-- One row for each preference that is switched on.
create table preferences (email text not null references users, name text not null, primary key (email, name));
create table addresses (
    id integer primary key autoincrement,
    email text not null references users,
    name text not null, street text not null, city text not null, postcode text not null, country text not null
);

create table checkout_drafts (
    email text primary key references users,
    name text not null, street text not null, city text not null, postcode text not null, country text not null,
    delivery text not null
);
create table orders (
    id integer primary key,
    email text not null references users,
    name text not null, street text not null, city text not null, postcode text not null, country text not null,
    delivery text not null,
    total integer not null,
    status text not null
);
create table order_lines (
    order_id integer not null references orders,
    sku text not null references stock,
    quantity integer not null,
    primary key (order_id, sku)
);

-- Accepted work that has not been applied yet. Empty when the shop has settled.
create table jobs (
    id integer primary key,
    kind text not null,
    email text not null references users,
    subject text not null,
    due real not null
);
