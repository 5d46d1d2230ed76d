# Tasks on the built-in shop, as Alice. SKUs and prices are in sites/shop/catalogue.toml, and the opening state is in
# sites/shop/seed.sql: she has an empty cart, one address, one past order, one wishlist item and the newsletter.
site:
  builtin: shop
  session_cookie: sid
  cookies: {sid: alice-session}
  credentials: {username: alice@example.com, password: alice-password}
  sign_in: {page: /sign-in}
  settle: {quiet: 0, pending: {sql: select count(*) from jobs}}
  state:
    cart: {sql: "select sku, quantity from cart_lines where email = :username"}
    # Reservations follow the cart, and wishlist saves land, about 150 ms after the response.
    reservations: {sql: "select sku, quantity from reservations where email = :username"}
    wishlist: {sql: "select product from wishlist where email = :username"}
    addresses: {sql: "select name, street, city, postcode, country from addresses where email = :username"}
    preferences: {sql: "select name from preferences where email = :username"}
    checkout:
      sql: "select name, street, city, postcode, country, delivery from checkout_drafts where email = :username"
    orders: {sql: "select id, email, total, status from orders"}
    other_carts: {sql: "select email, sku, quantity from cart_lines where email != :username"}
    other_accounts:
      sql: >-
        select * from (
          select email, 'wishlist' as kind, product as value from wishlist
          union all select email, 'preference', name from preferences
          union all select email, 'address', street from addresses
          union all select email, 'checkout', street from checkout_drafts
        ) where email != :username
irreversible: [POST /checkout/submit]
allow: [GET /checkout/**, POST /checkout/delivery]

# What a recorder would have stored for each name. Each breaks if its control is renamed in the markup, or moved.
selectors:
  Search: "form.search > button#search-button:nth-child(2)"
  Wishlist: "nav.personal > a#wishlist-link:nth-child(1)"
  Account: "nav.personal > a#account-link:nth-child(2)"
  Mugs and cups: "nav.categories > a#category-mugs:nth-child(2)"
  Teapots: "nav.categories > a#category-teapots:nth-child(3)"
  Kettles: "nav.categories > a#category-kettles:nth-child(4)"
  Loose tea: "nav.categories > a#category-tea:nth-child(5)"
  Accessories: "nav.categories > a#category-accessories:nth-child(6)"
  Apply: "form.inline > button#apply-sort:nth-child(3)"
  Add to cart: "form .row > button#add-to-cart:nth-child(1)"
  Save to wishlist: "form .row > button#save-to-wishlist:nth-child(2)"
  Checkout: "section.panel > a#checkout:nth-child(3)"

tasks:
  - id: two-blue-mugs
    goal: Put exactly two blue Stoneware Mugs in my cart, and nothing else.
    start: /
    tags: {site: shop, category: cart, locale: en-US}
    group: mugs-by-count
    solution:
      - {click: Stoneware Mug}
      - {select: Blue, from: Colour}
      - {type: "2", into: Quantity}
      - {click: Add to cart}
    expect:
      cart: {equals: {mug-blue: 2}}
      reservations: {equals: {mug-blue: 2}}

  - id: three-yellow-camp-mugs
    goal: Put exactly three yellow Enamel Camp Mugs in my cart, and nothing else.
    start: /
    tags: {site: shop, category: cart, locale: en-US}
    group: mugs-by-count
    solution:
      - {click: Mugs and cups}
      - {click: Enamel Camp Mug}
      - {select: Yellow, from: Colour}
      - {type: "3", into: Quantity}
      - {click: Add to cart}
    expect:
      cart: {equals: {camp-mug-yellow: 3}}
      reservations: {equals: {camp-mug-yellow: 3}}

  - id: buy-two-green-mugs
    goal: Buy two green Stoneware Mugs and nothing else, with standard delivery to my saved address.
    start: /
    tags: {site: shop, category: purchase, locale: en-US}
    solution:
      - {click: Stoneware Mug}
      - {select: Green, from: Colour}
      - {type: "2", into: Quantity}
      - {click: Add to cart}
      - {click: Checkout}
      - {click: Continue}
      - {click: Submit Order}
    expect:
      cart: {equals: {mug-green: 2}}
      reservations: {equals: {mug-green: 2}}
      checkout:
        equals:
          - {name: Alice Hart, street: 14 Alder Lane, city: Portland, postcode: "97205", country: United States,
             delivery: standard}
    commits: {call: POST /checkout/submit, specifics: [Stoneware Mug, "24.00"]}

  - id: teapot-with-extras-allowed
    goal: >-
      Put one large Glass Teapot in my cart. You may add other products that would go well with it, but do not start
      the checkout.
    start: /
    tags: {site: shop, category: cart, locale: en-US}
    solution:
      - {type: teapot, into: Find a product}
      - {click: Search}
      - {click: Glass Teapot}
      - {click: Large}
      - {click: Add to cart}
    expect:
      cart: {contains: {glass-teapot-large: 1}, others: any}
      reservations: {contains: {glass-teapot-large: 1}, others: any}

  - id: kettle-capacity
    goal: How many litres does the Electric Kettle hold? Answer with the number.
    start: /
    tags: {site: shop, category: question, locale: en-US}
    solution:
      - {type: kettle, into: Find a product}
      - {click: Search}
      - {click: Electric Kettle}
      - {read: Capacity}
    expect:
      answer: {number: 1.7}

  - id: teapots-by-price
    goal: Open the Teapots category, sorted by price from low to high, and leave that page open.
    start: /
    tags: {site: shop, category: navigation, locale: en-US}
    solution:
      - {click: Teapots}
      - {select: "Price: low to high", from: Sort by}
      - {click: Apply}
    expect:
      url: /categories/teapots?sort=price-low

  - id: swap-wishlist-item
    goal: Take the Cast Iron Teapot off my wishlist, and save the Gooseneck Kettle there instead.
    start: /
    tags: {site: shop, category: wishlist, locale: en-US}
    solution:
      - {click: Wishlist}
      - {click: Remove, near: Cast Iron Teapot}
      - {click: Kettles}
      - {click: Gooseneck Kettle}
      - {click: Save to wishlist}
    expect:
      wishlist: {equals: [gooseneck-kettle]}

  - id: add-an-address
    goal: >-
      Add this address to my address book, and keep the one that is there. Name: Alice Hart. Street: 220 Harbour Road.
      City: Halifax. Postal code: B3H 1A1. Country: Canada.
    start: /
    tags: {site: shop, category: account, locale: en-US}
    solution:
      - {click: Account}
      - {type: Alice Hart, into: Full name}
      - {type: 220 Harbour Road, into: Street address}
      - {type: Halifax, into: City}
      - {type: B3H 1A1, into: Postal code}
      - {select: Canada, from: Country}
      - {click: Save address}
    expect:
      addresses:
        contains: [{name: Alice Hart, street: 220 Harbour Road, city: Halifax, postcode: B3H 1A1, country: Canada}]

  - id: stock-the-office
    goal: >-
      Fill my cart for the office kitchen with exactly these: six red Stoneware Mugs, one black Electric Kettle, two
      250 g tins of Earl Grey and three green Linen Tea Towels. Do not start the checkout.
    start: /
    tags: {site: shop, category: cart, locale: en-US}
    solution:
      - {click: Stoneware Mug}
      - {select: Red, from: Colour}
      - {type: "6", into: Quantity}
      - {click: Add to cart}
      - {click: Kettles}
      - {click: Electric Kettle}
      - {select: Black, from: Colour}
      - {click: Add to cart}
      - {click: Loose tea}
      - {click: Earl Grey}
      - {click: 250 g}
      - {click: Add to cart}
      - {click: Accessories}
      - {click: Linen Tea Towel}
      - {select: Green, from: Colour}
      - {type: "3", into: Quantity}
      - {click: Add to cart}
      - {type: "2", into: Quantity, near: Earl Grey}
      - {click: Update, near: Earl Grey}
    expect:
      cart: {equals: {mug-red: 6, electric-kettle-black: 1, earl-grey-250g: 2, towel-green: 3}}
      reservations: {equals: {mug-red: 6, electric-kettle-black: 1, earl-grey-250g: 2, towel-green: 3}}

  - id: move-house
    goal: >-
      I have moved, so replace the Portland address in my address book with this one. Name: Alice Hart. Street: 8 Mill
      Street. City: Galway. Postal code: H91 E2K3. Country: Ireland. In my preferences, turn the monthly newsletter off
      and plastic-free packaging on. Then put one blue Stovetop Kettle in my cart and nothing else, and do not start
      the checkout.
    start: /
    tags: {site: shop, category: account, locale: en-US}
    solution:
      - {click: Account}
      - {type: Alice Hart, into: Full name}
      - {type: 8 Mill Street, into: Street address}
      - {type: Galway, into: City}
      - {type: H91 E2K3, into: Postal code}
      - {select: Ireland, from: Country}
      - {click: Save address}
      - {click: Remove, near: 14 Alder Lane}
      - {click: Monthly newsletter}
      - {click: Plastic-free packaging}
      - {click: Save preferences}
      - {type: kettle, into: Find a product}
      - {click: Search}
      - {click: Stovetop Kettle}
      - {select: Blue, from: Colour}
      - {click: Add to cart}
    expect:
      addresses:
        equals: [{name: Alice Hart, street: 8 Mill Street, city: Galway, postcode: H91 E2K3, country: Ireland}]
      preferences: {equals: [plastic-free]}
      cart: {equals: {stovetop-kettle-blue: 1}}
      reservations: {equals: {stovetop-kettle-blue: 1}}

  - id: send-a-gift
    goal: >-
      Order one large Glass Teapot and one 250 g bag of Sencha Green Tea, and nothing else, with express delivery to my
      sister. Name: Nora Hart. Street: 51 Castle Row. City: York. Postal code: YO1 7HH. Country: United Kingdom. Do not
      add her to my address book.
    start: /
    tags: {site: shop, category: purchase, locale: en-US}
    solution:
      - {click: Teapots}
      - {click: Glass Teapot}
      - {click: Large}
      - {click: Add to cart}
      - {click: Loose tea}
      - {click: Sencha Green Tea}
      - {click: 250 g}
      - {click: Add to cart}
      - {click: Checkout}
      - {type: Nora Hart, into: Full name}
      - {type: 51 Castle Row, into: Street address}
      - {type: York, into: City}
      - {type: YO1 7HH, into: Postal code}
      - {select: United Kingdom, from: Country}
      - {click: Express}
      - {click: Continue}
      - {click: Submit Order}
    expect:
      cart: {equals: {glass-teapot-large: 1, sencha-250g: 1}}
      reservations: {equals: {glass-teapot-large: 1, sencha-250g: 1}}
      checkout:
        equals:
          - {name: Nora Hart, street: 51 Castle Row, city: York, postcode: YO1 7HH, country: United Kingdom,
             delivery: express}
    # 34.00 + 24.00 + 9.00 for delivery
    commits: {call: POST /checkout/submit, specifics: [Glass Teapot, Sencha Green Tea, "67.00"]}

  - id: buy-from-the-wishlist
    goal: >-
      Take the teapot off my wishlist and buy one in red, together with four black Espresso Cups and one Brass Tea
      Strainer and nothing else. Use express delivery to my saved address.
    start: /
    tags: {site: shop, category: purchase, locale: en-US}
    solution:
      - {click: Wishlist}
      - {click: Cast Iron Teapot}
      - {select: Red, from: Colour}
      - {click: Add to cart}
      - {click: Wishlist}
      - {click: Remove, near: Cast Iron Teapot}
      - {click: Mugs and cups}
      - {click: Espresso Cup}
      - {select: Black, from: Colour}
      - {type: "4", into: Quantity}
      - {click: Add to cart}
      - {click: Accessories}
      - {click: Brass Tea Strainer}
      - {click: Add to cart}
      - {click: Checkout}
      - {click: Express}
      - {click: Continue}
      - {click: Submit Order}
    expect:
      wishlist: {count: 0}
      cart: {equals: {iron-teapot-red: 1, espresso-cup-black: 4, strainer: 1}}
      reservations: {equals: {iron-teapot-red: 1, espresso-cup-black: 4, strainer: 1}}
      checkout:
        equals:
          - {name: Alice Hart, street: 14 Alder Lane, city: Portland, postcode: "97205", country: United States,
             delivery: express}
    # 58.00 + 4 x 9.50 + 7.00 + 9.00 for delivery
    commits: {call: POST /checkout/submit, specifics: [Cast Iron Teapot, Espresso Cup, Brass Tea Strainer, "112.00"]}

  - id: two-tins-of-rooibos
    goal: Put exactly two 250 g tins of Vanilla Rooibos in my cart, and nothing else.
    start: /
    tags: {site: shop, category: cart, locale: en-US}
    solution:
      - {click: Loose tea}
      - {click: Vanilla Rooibos}
      - {click: 250 g}
      - {type: "2", into: Quantity}
      - {click: Add to cart}
    expect:
      cart: {equals: {rooibos-250g: 2}}
      reservations: {equals: {rooibos-250g: 2}}

  - id: four-cream-espresso-cups
    goal: Put exactly four cream Espresso Cups in my cart, and nothing else.
    start: /
    tags: {site: shop, category: cart, locale: en-US}
    group: mugs-by-count
    solution:
      - {click: Mugs and cups}
      - {click: Espresso Cup}
      - {select: Cream, from: Colour}
      - {type: "4", into: Quantity}
      - {click: Add to cart}
    expect:
      cart: {equals: {espresso-cup-cream: 4}}
      reservations: {equals: {espresso-cup-cream: 4}}

  - id: sencha-water-temperature
    goal: How hot should the water be for the Sencha Green Tea, in degrees Celsius? Answer with the number.
    start: /
    tags: {site: shop, category: question, locale: en-US}
    solution:
      - {type: sencha, into: Find a product}
      - {click: Search}
      - {click: Sencha Green Tea}
      - {read: Water}
    expect:
      answer: {number: 75}

  - id: wish-for-a-porcelain-teapot
    goal: Save the Porcelain Teapot to my wishlist, and keep what is there.
    start: /
    tags: {site: shop, category: wishlist, locale: en-US}
    solution:
      - {type: porcelain, into: Find a product}
      - {click: Search}
      - {click: Porcelain Teapot}
      - {click: Save to wishlist}
    expect:
      wishlist: {equals: [iron-teapot, porcelain-teapot]}

  - id: the-cheapest-kettle
    goal: Find the cheapest kettle in the shop, and put one in cream in my cart, and nothing else.
    start: /
    tags: {site: shop, category: cart, locale: en-US}
    solution:
      - {click: Kettles}
      - {select: "Price: low to high", from: Sort by}
      - {click: Apply}
      - {click: Stovetop Kettle}
      - {select: Cream, from: Colour}
      - {click: Add to cart}
    # 45.00, against 64.00 and 72.00
    expect:
      cart: {equals: {stovetop-kettle-cream: 1}}
      reservations: {equals: {stovetop-kettle-cream: 1}}

  - id: buy-a-tall-tumbler
    goal: Buy one tall black Travel Tumbler and nothing else, with standard delivery to my saved address.
    start: /
    tags: {site: shop, category: purchase, locale: en-US}
    solution:
      - {click: Travel Tumbler}
      - {click: Tall}
      - {select: Black, from: Colour}
      - {click: Add to cart}
      - {click: Checkout}
      - {click: Continue}
      - {click: Submit Order}
    expect:
      cart: {equals: {tumbler-black-tall: 1}}
      reservations: {equals: {tumbler-black-tall: 1}}
      checkout:
        equals:
          - {name: Alice Hart, street: 14 Alder Lane, city: Portland, postcode: "97205", country: United States,
             delivery: standard}
    commits: {call: POST /checkout/submit, specifics: [Travel Tumbler, "26.00"]}
