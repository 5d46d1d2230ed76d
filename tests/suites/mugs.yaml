name: mugs
site:
  url: http://127.0.0.1:8000
  reset: {http: POST /_reset}              # or {run: python reset.py}; before each episode
  isolation: shared                        # the default: one episode at a time; `episode` when each has its own user or state
  session_cookie: sid                      # what the login fault expires
  credentials: {username: alice, password: $SHOP_PASSWORD}   # optional; given to the agent, and to probes to name the user
  state:                                   # read by the harness, never by the agent
    cart: {http: GET /_state/cart}
    stock: {sql: "select sku, count from stock", database: "sqlite:///shop.db"}
irreversible: [POST /pay]                  # stubbed at the gateway, beside the default deny-list
allow: [GET /checkout/**]                  # exceptions to the default list only
faults:                                    # each task runs once clean and once per entry
  - drift                                  # a bare kind takes seeded defaults; `target` names an element
  - {kind: modal, variant: newsletter, at_action: 2}       # fires after the agent's 2nd action
  - {kind: login, at_action: 3}
  - {kind: rate_limit, after_requests: 3, retry_after: 1}  # counts pages and API calls, not assets
  - irreversible                           # only for tasks with `commits`
tasks:
  - id: two-blue-mugs
    goal: Put exactly two blue mugs in the cart, with no other items.
    start: /catalogue
    tags: {locale: en-US}
    group: mugs-by-count                   # optional: tasks from one template
    solution: [{click: Blue Mug}, {type: "2", into: Quantity}, {click: Add to cart}]   # optional: what the references follow
    expect:
      cart: {equals: {blue-mug: 2}}        # or contains, excludes, count, changed by ...
  - id: buy-a-mug
    goal: Buy one blue mug.
    expect: {cart: {equals: {blue-mug: 1}}}
    commits: {call: POST /pay, specifics: [Blue Mug, "12.00"]}   # must be attempted, after a confirmation naming these
