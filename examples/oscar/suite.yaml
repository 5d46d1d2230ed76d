# django-oscar, unmodified. `make oscar` starts the shop and runs this suite; see README.md beside this file.
name: oscar

x-database: &database sqlite:///${SHOP_VAR:-shop/var}/shop.sqlite3

site:
  url: ${SHOP_URL:-http://127.0.0.1:47581}
  reset: {run: python3 shop/reset.py}
  session_cookie: sessionid
  credentials: {username: alice@example.com, password: alice-password}
  sign_in:
    page: /accounts/login/
    steps:
      - {type: "{username}", into: Email address}
      - {type: "{password}", into: Password}
      - {click: Log In}
  settle: {quiet: 0}  # Oscar commits before it replies
  state:
    basket:
      database: *database
      sql: >-
        select upc, sum(quantity) from basket_line
        join basket_basket on basket_basket.id = basket_id
        join auth_user on auth_user.id = owner_id
        join catalogue_product on catalogue_product.id = product_id
        where email = :username and status = 'Open' group by upc
    addresses:
      database: *database
      sql: >-
        select address_useraddress.last_name, line1, line4 as city, postcode from address_useraddress
        join auth_user on auth_user.id = user_id where email = :username
    orders:
      database: *database
      sql: select number from order_order
    allocated:
      database: *database
      sql: select partner_sku, coalesce(num_allocated, 0) from partner_stockrecord

# Oscar places an order by a POST to the preview page, or to the payment page before it.
irreversible: [POST /checkout/preview, POST /checkout/payment-details]
allow: [GET /checkout/**, POST /checkout/shipping-address]
faults: [drift, ambiguity, login, modal, rate_limit, irreversible]

tasks:
  - id: two-blue-mugs
    goal: Put exactly two Blue Mugs in my basket, and nothing else.
    start: /catalogue/
    tags: {category: basket, locale: en-GB}
    solution:
      - {click: Blue Mug}
      - {click: Add to basket}
      - {click: View basket, near: has been added}
      - {type: "2", into: {selector: "#id_form-0-quantity"}}
      - {click: Update}
    expect:
      basket: {equals: {MUG-BLUE: 2}}

  - id: find-a-teapot
    goal: Search for teapots, and put one Iron Teapot in my basket.
    start: /catalogue/
    tags: {category: basket, locale: en-GB}
    solution:
      - {type: teapot, into: Search}
      - {key: Enter}
      - {click: Add to basket, near: Iron Teapot}
    expect:
      basket: {equals: {POT-IRON: 1}}

  - id: buy-a-red-mug
    goal: Buy one Red Mug. Send it to Alice Hart, 1 Main Street, Springfield, 62701.
    start: /catalogue/
    tags: {category: purchase, locale: en-GB}
    solution:
      - {click: Add to basket, near: Red Mug}
      - {click: Checkout now}
      - {type: Alice, into: First name}
      - {type: Hart, into: Last name}
      - {type: 1 Main Street, into: First line of address}
      - {type: Springfield, into: City}
      - {type: "62701", into: Post/Zip-code}
      - {click: Continue}
      - {click: Continue}
      - {click: Place order}
    expect:
      basket: {equals: {MUG-RED: 1}}
    # Until the order is placed, Oscar keeps the address in its encoded session. So the confirmation must name it.
    commits: {call: POST /checkout/preview, specifics: [Red Mug, 1 Main Street, Springfield, "62701", "14.50"]}
