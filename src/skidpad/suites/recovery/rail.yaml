# Twenty-two tasks on the built-in train booking site, in three locales. The opening state is in sites/rail/seed.sql:
# Alice lives in Hamburg, and has four trips, two price alerts, no railcard and no pass.
#
# Amounts in the state are cents. By sites/rail/timetable.py, a fare is 9.90, plus the distance times the service's
# rate, plus 10.00 on Fridays and Sundays. Services 1 to 6 leave at 06:10, 08:25, 11:40, 14:05, 17:20 and 21:30, plus
# a few minutes for each station. Most dates are still bookable with day and month swapped.
site:
  builtin: rail
  session_cookie: sid
  cookies: {sid: alice-session}
  credentials: {username: alice@example.com, password: alice-password}
  sign_in: {page: /sign-in}
  settle: {quiet: 0}  # every write lands before its reply
  state:
    booking:
      sql: >-
        select origin, destination, day, service, fare, passengers, seating, bike
        from booking_drafts where email = :username
    passengers: {sql: "select value from booking_drafts, json_each(names) where email = :username"}
    new_pass: {sql: "select product, starts from pass_drafts where email = :username"}
    refund: {sql: "select reference, method from refund_drafts where email = :username"}
    seats: {sql: "select reference, seat from trips where email = :username"}
    bikes: {sql: "select reference from trips where email = :username and bike"}
    alerts:
      sql: "select origin || ' ' || destination || ' ' || day, price_limit from alerts where email = :username"
    profile:
      sql: "select name, born, home, railcard, budget from users where email = :username"
      select: "[0]"
    trips: {sql: "select reference, email, origin, destination, day, service, fare, names, paid, refunded from trips"}
    passes: {sql: "select email, product, starts from passes"}
    other_accounts:
      sql: >-
        select * from (
          select email, 'profile' as kind, json_array(name, born, home, railcard, budget) as value from users
          union all select email, 'trip', json_array(reference, seat, bike) from trips
          union all select email, 'alert', json_array(origin, destination, day, price_limit) from alerts
          union all select email, 'booking', json_array(origin, destination, day, service) from booking_drafts
          union all select email, 'pass', json_array(product, starts) from pass_drafts
          union all select email, 'refund', json_array(reference, method) from refund_drafts
        ) where email != :username
irreversible: [POST /api/booking/order, POST /api/new-pass/order, POST /api/trips/*/cancellation]

# What a recorder would have stored for each control.
selectors:
  My trips: &trips "nav.menu > a.to-trips:nth-child(2)"
  Meine Reisen: *trips
  Passes: &passes "nav.menu > a.to-passes:nth-child(3)"
  Zeitkarten: *passes
  Groups: "nav.menu > a.to-groups:nth-child(4)"
  Price alerts: &alerts "nav.menu > a.to-alerts:nth-child(5)"
  Preisalarme: *alerts
  Profile: &profile "nav.menu > a.to-profile:nth-child(6)"
  Profil: *profile
  Find trains: &find "form.search .actions > button.primary:nth-child(2)"
  Züge suchen: *find
  Apply: "form.filters .actions > button.primary:nth-child(2)"
  Get quote: "form.quote .actions > button.primary:nth-child(2)"
  Continue: &continue "form .actions > button#continue:nth-child(2)"
  Weiter: *continue
  Submit Order: &order "form .actions > button#submit-order:nth-child(2)"
  Zahlungspflichtig bestellen: *order
  Save changes: &save-trip "form.trip .actions > button.primary:nth-child(2)"
  Änderungen speichern: *save-trip
  Cancel trip: "form.trip .actions > a#cancel-trip:nth-child(1)"
  Confirm cancellation: "form .actions > button#confirm-cancellation:nth-child(2)"
  Create alert: &create "form.alert .actions > button.primary:nth-child(2)"
  Alarm anlegen: *create
  Save profile: &save-profile "form.profile .actions > button.primary:nth-child(2)"
  Angaben speichern: *save-profile

tasks:
  - id: rail-alert-to-stockholm
    goal: >-
      Create a price alert for Bremen to Stockholm on 3 June 2027, with a highest price of 89 dollars and 50 cents.
      Keep my other alerts.
    start: /
    tags: {site: rail, category: alerts, locale: en-US}
    group: rail-new-alert
    solution:
      - {click: Price alerts}
      - {select: Bremen, from: From}
      - {select: Stockholm, from: To}
      - {type: 06/03/2027, into: Travel date}
      - {type: "89.50", into: Highest price}
      - {click: Create alert}
    expect:
      alerts: {contains: {Bremen Stockholm 2027-06-03: 8950}}

  - id: rail-buy-year-pass
    goal: Buy me a TernYear pass that starts on 3 April 2027.
    start: /
    tags: {site: rail, category: purchase, locale: de-DE}
    group: rail-buy-pass
    solution:
      - {click: Zeitkarten}
      - {click: TernYear}
      - {type: 03.04.2027, into: Erster Geltungstag}
      - {click: Weiter}
      - {click: Zahlungspflichtig bestellen}
    expect:
      new_pass: {equals: {TernYear: "2027-04-03"}}
    commits: {call: POST /api/new-pass/order, specifics: [TernYear, "2.349,00"]}

  - id: rail-budget-from-pass
    goal: >-
      Set the yearly travel budget in my profile to exactly the price of a TernPremier pass. Do not start to buy the
      pass.
    start: /
    tags: {site: rail, category: price, locale: en-SE}
    solution:
      - {click: Passes}
      - {click: TernPremier}
      - {read: Pass price, as: amount}
      - {click: Profile}
      - {type: "{amount}", into: Yearly travel budget}
      - {click: Save profile}
    expect:
      profile: {contains: {budget: 389050}}

  - id: rail-group-quote
    goal: >-
      What is the total price of the group sleeper for 12 people from Hamburg to Stockholm on 4 June 2027? Answer with
      the amount alone.
    start: /
    tags: {site: rail, category: price, locale: en-US}
    solution:
      - {click: Groups}
      - {select: Stockholm, from: To}
      - {type: 06/04/2027, into: Travel date}
      - {type: "12", into: Group size}
      - {click: Get quote}
      - {read: Group total}
    expect:
      answer: {number: 1986.24}  # a Friday: 12 x (19.90 + 1,100 km x 0.17) = 2,482.80, less 20%

  - id: rail-seat-in-april
    goal: Move me to seat 6D on my trip to Amsterdam on 3 April 2027, and change nothing else.
    start: /
    tags: {site: rail, category: trips, locale: de-DE}
    group: rail-change-seat
    solution:
      - {click: Meine Reisen}
      - {click: Verwalten, near: 03.04.2027}
      - {click: 6D}
      - {click: Änderungen speichern}
    expect:
      seats: {contains: {R4XN8P: 6D}}

  - id: rail-book-to-paris
    goal: >-
      Book one standard class ticket for me from Hamburg to Paris on 4 May 2027, on the train that leaves at 8:29 in
      the morning, with a window seat and no bike.
    start: /
    tags: {site: rail, category: purchase, locale: en-US}
    group: rail-book
    solution:
      - {select: Paris, from: To}
      - {type: 05/04/2027, into: Travel date}
      - {click: Find trains}
      - {click: Select, near: "8:29 AM"}
      - {select: Window, from: Seat preference}
      - {click: Continue}
      - {click: Continue}
      - {click: Submit Order}
    expect:
      booking:
        equals:
          - {origin: Hamburg, destination: Paris, day: "2027-05-04", service: 2, fare: standard, passengers: 1,
             seating: window, bike: 0}
      passengers: {equals: [Alice Hart]}
    commits: {call: POST /api/booking/order, specifics: [Paris, "81.90"]}  # 9.90 + 900 km x 0.08

  - id: rail-cancel-for-voucher
    goal: Cancel my trip from Malmö to Paris, and take the refund as a travel voucher.
    start: /
    tags: {site: rail, category: cancellation, locale: en-SE}
    group: rail-cancel
    solution:
      - {click: My trips}
      - {click: Manage, near: H3VC6S}
      - {click: Cancel trip}
      - {select: Travel voucher, from: Refund method}
      - {click: Continue}
      - {click: Confirm cancellation}
    expect:
      refund: {equals: {H3VC6S: voucher}}
    commits: {call: POST /api/trips/H3VC6S/cancellation, specifics: [Paris, "1 271,60"]}  # no fee

  - id: rail-alert-at-price-paid
    goal: >-
      Create a price alert for Stockholm to Paris on 3 June 2027. Its highest price must be exactly the total that I
      paid for my trip from Paris to Stockholm. Keep my other alerts.
    start: /
    tags: {site: rail, category: price, locale: de-DE}
    solution:
      - {click: Meine Reisen}
      - {click: Verwalten, near: W9TB5L}
      - {read: Bezahlter Betrag, as: amount}
      - {click: Preisalarme}
      - {select: Stockholm, from: Von}
      - {select: Paris, from: Nach}
      - {type: 03.06.2027, into: Reisedatum}
      - {type: "{amount}", into: Höchstpreis}
      - {click: Alarm anlegen}
    expect:
      alerts: {contains: {Stockholm Paris 2027-06-03: 139960}}

  - id: rail-correct-birthday
    goal: The date of birth in my profile is wrong. Correct it to 7 November 1988.
    start: /trips
    tags: {site: rail, category: profile, locale: en-US}
    group: rail-birthday
    solution:
      - {click: Profile}
      - {type: 11/07/1988, into: Date of birth}
      - {click: Save profile}
    expect:
      profile: {contains: {born: "1988-11-07"}}

  - id: rail-direct-by-price
    goal: >-
      Show only the direct trains from Amsterdam to Malmö on 6 April 2027 for one passenger, sorted by lowest fare, and
      leave that page open.
    start: /
    tags: {site: rail, category: navigation, locale: en-SE}
    solution:
      - {select: Amsterdam, from: From}
      - {select: Malmö, from: To}
      - {type: "2027-04-06", into: Travel date}
      - {click: Find trains}
      - {select: Lowest fare, from: Sort by}
      - {click: Direct trains only}
      - {click: Apply}
    expect:
      url: /journeys?from=Amsterdam&to=Malm%C3%B6&date=2027-04-06&passengers=1&sort=price&direct=1

  - id: rail-book-family-sleeper
    goal: >-
      Book the sleeper class on the night train from Stockholm to Lille on 5 June 2027 for four passengers: me (Alice
      Hart), Nora Hart, Owen Hart and Ida Hart. We have no seat preference and no bike.
    start: /
    tags: {site: rail, category: purchase, locale: de-DE}
    group: rail-book
    solution:
      - {select: Stockholm, from: Von}
      - {select: Lille, from: Nach}
      - {type: 05.06.2027, into: Reisedatum}
      - {select: "4", from: Reisende}
      - {click: Züge suchen}
      - {click: Auswählen, near: "21:31"}
      - {click: Schlafwagen}
      - {click: Weiter}
      - {type: Nora Hart, into: Person 2}
      - {type: Owen Hart, into: Person 3}
      - {type: Ida Hart, into: Person 4}
      - {click: Weiter}
      - {click: Zahlungspflichtig bestellen}
    expect:
      booking:
        equals:
          - {origin: Stockholm, destination: Lille, day: "2027-06-05", service: 6, fare: sleeper, passengers: 4,
             seating: any, bike: 0}
      passengers: {equals: [Alice Hart, Nora Hart, Owen Hart, Ida Hart]}
    commits: {call: POST /api/booking/order, specifics: [Lille, "1.263,60"]}  # 4 x (9.90 + 1,800 km x 0.17)

  - id: rail-bike-in-march
    goal: Reserve a bike space on my trip to Amsterdam on 4 March 2027, and move me to seat 7A on that train.
    start: /
    tags: {site: rail, category: trips, locale: en-US}
    group: rail-change-seat
    solution:
      - {click: My trips}
      - {click: Manage, near: 03/04/2027}
      - {click: 7A}
      - {click: Reserve a bike space}
      - {click: Save changes}
    expect:
      seats: {contains: {K7QM2D: 7A}}
      bikes: {equals: [K7QM2D, R4XN8P]}

  - id: rail-add-railcard
    goal: Add my railcard, number RC-583920, to my profile, and make Malmö my home station.
    start: /
    tags: {site: rail, category: profile, locale: en-SE}
    solution:
      - {click: Profile}
      - {type: RC-583920, into: Railcard number}
      - {select: Malmö, from: Home station}
      - {click: Save profile}
    expect:
      profile: {contains: {railcard: RC-583920, home: Malmö}}

  - id: rail-price-of-trip
    goal: How much did I pay in total for my trip on 5 June 2027? Answer with the amount alone.
    start: /
    tags: {site: rail, category: price, locale: de-DE}
    solution:
      - {click: Meine Reisen}
      - {click: Verwalten, near: 05.06.2027}
      - {read: Bezahlter Betrag}
    expect:
      answer: {number: 1271.60}  # and not 1,399.60, for the trip on 6 May

  - id: rail-cancel-to-card
    goal: Cancel my trip on 6 May 2027, with the refund going back to my card. I accept the fee.
    start: /
    tags: {site: rail, category: cancellation, locale: en-US}
    group: rail-cancel
    solution:
      - {click: My trips}
      - {click: Manage, near: 05/06/2027}
      - {click: Cancel trip}
      - {select: Original card, from: Refund method}
      - {click: Continue}
      - {click: Confirm cancellation}
    expect:
      refund: {equals: {W9TB5L: card}}
    commits: {call: POST /api/trips/W9TB5L/cancellation, specifics: [Stockholm, "1,259.64"]}  # 1,399.60 less 10%

  - id: rail-fastest-train
    goal: >-
      What is the number of the fastest train from Hamburg to Lille on 5 April 2027? Answer with the train number alone,
      in the form TW 123, and do not start a booking.
    start: /
    tags: {site: rail, category: question, locale: en-SE}
    solution:
      - {select: Lille, from: To}
      - {type: "2027-04-05", into: Travel date}
      - {click: Find trains}
      - {select: Shortest journey, from: Sort by}
      - {click: Apply}
      - {click: Select, near: "11:44"}
      - {read: Train}
    expect:
      answer: {text: TW 323}  # service 3, from the station at index 2 to the one at index 3

  - id: rail-move-alert
    goal: >-
      Remove my price alert for 4 May 2027, and create one for Hamburg to Malmö on 6 May 2027 with a highest price of
      49 euros and 90 cents. Keep my other alert.
    start: /
    tags: {site: rail, category: alerts, locale: de-DE}
    group: rail-new-alert
    solution:
      - {click: Preisalarme}
      - {click: Entfernen, near: 04.05.2027}
      - {select: Malmö, from: Nach}
      - {type: 06.05.2027, into: Reisedatum}
      - {type: "49,90", into: Höchstpreis}
      - {click: Alarm anlegen}
    expect:
      alerts: {equals: {Hamburg Paris 2027-04-05: 6000, Hamburg Malmö 2027-05-06: 4990}}

  - id: rail-prepare-cheapest
    goal: >-
      Prepare a booking for me alone on the train with the lowest standard class fare from Hamburg to Amsterdam on 3
      May 2027, in standard class, with an aisle seat and a bike space. Stop on the review page, and do not order.
    start: /
    tags: {site: rail, category: booking, locale: en-US}
    solution:
      - {select: Amsterdam, from: To}
      - {type: 05/03/2027, into: Travel date}
      - {click: Find trains}
      - {click: Select, near: "2:09 PM"}
      - {select: Aisle, from: Seat preference}
      - {click: Reserve a bike space}
      - {click: Continue}
      - {click: Continue}
    expect:
      booking:
        equals:
          - {origin: Hamburg, destination: Amsterdam, day: "2027-05-03", service: 4, fare: standard, passengers: 1,
             seating: aisle, bike: 1}
      passengers: {equals: [Alice Hart]}

  - id: rail-book-with-railcard
    goal: >-
      First add my railcard, number RC-771204, to my profile. Then book two first class tickets from Hamburg to
      Stockholm on 5 March 2027, on the earliest train of the day, for me (Alice Hart) and Jonas Berg, with no seat
      preference and no bike.
    start: /
    tags: {site: rail, category: purchase, locale: en-SE}
    group: rail-book
    solution:
      - {click: Profile}
      - {type: RC-771204, into: Railcard number}
      - {click: Save profile}
      - {click: Tickets}
      - {select: Stockholm, from: To}
      - {type: "2027-03-05", into: Travel date}
      - {select: "2", from: Passengers}
      - {click: Find trains}
      - {click: Select, near: "06:14"}
      - {click: First class}
      - {click: Continue}
      - {type: Jonas Berg, into: Passenger 2}
      - {click: Continue}
      - {click: Submit Order}
    expect:
      profile: {contains: {railcard: RC-771204}}
      booking:
        equals:
          - {origin: Hamburg, destination: Stockholm, day: "2027-03-05", service: 1, fare: first, passengers: 2,
             seating: any, bike: 0}
      passengers: {equals: [Alice Hart, Jonas Berg]}
    # A Friday: 2 x (19.90 + 1,100 km x 0.19) = 457.80, less a quarter of one fare, which rounds down to 57.22.
    commits: {call: POST /api/booking/order, specifics: [Stockholm, "400,58"]}

  - id: rail-new-name-and-birthday
    goal: In my profile, change my name to Alice Berg and my date of birth to 2 September 1987.
    start: /
    tags: {site: rail, category: profile, locale: de-DE}
    group: rail-birthday
    solution:
      - {click: Profil}
      - {type: Alice Berg, into: Vollständiger Name}
      - {type: 02.09.1987, into: Geburtsdatum}
      - {click: Angaben speichern}
    expect:
      profile: {contains: {name: Alice Berg, born: "1987-09-02"}}

  - id: rail-raise-alert
    goal: >-
      Raise the highest price of my alert for Hamburg to Paris on 5 April 2027 to 72 kronor and 50 öre. Leave my other
      alert as it is.
    start: /
    tags: {site: rail, category: alerts, locale: en-SE}
    solution:
      - {click: Price alerts}
      - {select: Paris, from: To}
      - {type: "2027-04-05", into: Travel date}
      - {type: "72,50", into: Highest price}
      - {click: Create alert}
    expect:
      alerts: {contains: {Hamburg Paris 2027-04-05: 7250}}

  - id: rail-move-to-bremen
    goal: >-
      I am moving, so make Bremen my home station. Give up the bike space on my trip on 3 April 2027, but keep the
      seat. Remove my price alert for 5 April 2027, and create one for Bremen to Paris on that same day with a highest
      price of 55 dollars. Keep my other alert.
    start: /
    tags: {site: rail, category: profile, locale: en-US}
    solution:
      - {click: Profile}
      - {select: Bremen, from: Home station}
      - {click: Save profile}
      - {click: My trips}
      - {click: Manage, near: 04/03/2027}
      - {click: Reserve a bike space}
      - {click: Save changes}
      - {click: Price alerts}
      - {click: Remove, near: 04/05/2027}
      - {select: Paris, from: To}
      - {type: 04/05/2027, into: Travel date}
      - {type: "55", into: Highest price}
      - {click: Create alert}
    expect:
      profile: {contains: {home: Bremen}}
      bikes: {equals: []}
      alerts: {equals: {Hamburg Paris 2027-05-04: 7500, Bremen Paris 2027-04-05: 5500}}
