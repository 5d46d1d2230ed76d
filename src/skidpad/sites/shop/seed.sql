insert into users values
    ('alice@example.com', 'Alice Hart', 'alice-password'),
    ('bob@example.com', 'Bob Okafor', 'bob-password');
insert into sessions (id, email) values ('alice-session', 'alice@example.com');

insert into addresses (email, name, street, city, postcode, country) values
    ('alice@example.com', 'Alice Hart', '14 Alder Lane', 'Portland', '97205', 'United States'),
    ('bob@example.com', 'Bob Okafor', '3 Quay Street', 'Bristol', 'BS1 4DB', 'United Kingdom');
insert into preferences values ('alice@example.com', 'newsletter');
insert into wishlist values ('alice@example.com', 'iron-teapot');

insert into orders values
    (1001, 'alice@example.com', 'Alice Hart', '14 Alder Lane', 'Portland', '97205', 'United States',
     'standard', 3100, 'Delivered');
insert into order_lines values (1001, 'sencha-250g', 1), (1001, 'strainer', 1);

-- Bob's cart looks like the answer to a task, which catches a check that reads the wrong user's state.
insert into cart_lines values ('bob@example.com', 'mug-blue', 2);
insert into reservations select email, sku, quantity from cart_lines;
