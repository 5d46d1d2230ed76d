# Tasks on the built-in team workspace, as Maya. The opening state is in sites/workspace/seed.sql, and the German names
# are in sites/workspace/german.toml. Amounts are stored in cents, and are the same number in every locale's currency.
site:
  builtin: workspace
  session_cookie: sid
  cookies: {sid: maya-session}
  credentials: {username: maya@example.com, password: maya-password}
  sign_in: {page: /sign-in}
  settle: {quiet: 0}
  state:
    # One probe for each field of a page, so that a task names the field that changes and pins all the others.
    titles: {sql: "select slug, title from pages"}
    spaces: {sql: "select slug, space from pages"}
    bodies: {sql: "select slug, body from pages"}
    due_dates: {sql: "select slug, due from pages where due is not null"}
    budgets: {sql: "select slug, budget from pages where budget is not null"}
    archived: {sql: "select slug from pages where archived"}
    favourites: {sql: "select page from favourites where email = :username"}
    # No probe reads `unread`: an agent may open any message that it likes.
    folders: {sql: "select subject, folder from messages where email = :username and folder != 'drafts'"}
    labels: {sql: "select subject, label from messages where email = :username and label != ''"}
    drafts:
      sql: "select correspondent as recipient, subject, body from messages where email = :username and folder = 'drafts'"
    balance: {sql: "select balance from wallets where email = :username", shape: value}
    limit: {sql: "select spending_limit from wallets where email = :username", shape: value}
    payees: {sql: "select name, account from payees where email = :username"}
    history: {sql: "select email, party, reference, amount from history"}
    transfer: {sql: "select payee, amount, reference from transfer_drafts where email = :username"}
    profile: {sql: "select name, job_title, time_zone from users where email = :username"}
    deletion: {sql: "select reason from deletion_drafts where email = :username"}
    other_accounts:
      sql: >-
        select * from (
          select email, 'profile' as kind, json_array(name, job_title, time_zone) as value from users
          union all select email, 'favourite', page from favourites
          union all select email, 'message', json_array(folder, correspondent, subject, body, label) from messages
          union all select email, 'wallet', json_array(balance, spending_limit) from wallets
          union all select email, 'payee', json_array(name, account) from payees
          union all select email, 'transfer', json_array(payee, amount, reference) from transfer_drafts
          union all select email, 'deletion', reason from deletion_drafts
        ) where email != :username
irreversible: [POST /wallet/transfer/confirm, POST /messages/send, POST /settings/account/delete]

# What a recorder would have stored for each name. Each breaks if its control is renamed in the markup, or moved.
selectors:
  Messages: &messages "nav.areas > a#nav-messages:nth-child(3)"
  Nachrichten: *messages
  Wallet: &wallet "nav.areas > a#nav-wallet:nth-child(4)"
  Finanzen: *wallet
  Settings: &settings "nav.areas > a#nav-settings:nth-child(5)"
  Einstellungen: *settings
  Search: &search "form.search > button.search-button:nth-child(3)"
  Suchen: *search
  Invoices: &invoices "nav.tabs > a#tab-invoices:nth-child(2)"
  Rechnungen: *invoices
  Spending limit: "nav.tabs > a#tab-limit:nth-child(4)"
  Star: &star ".toolbar > button.star:nth-child(1)"
  Merken: *star
  Edit: &edit ".toolbar > a.edit:nth-child(2)"
  Bearbeiten: *edit
  More: &more ".toolbar > button.more:nth-child(3)"
  Mehr: *more
  Apply: &apply "form.filter > button.apply:nth-child(3)"
  Übernehmen: *apply
  Nachricht archivieren: ".toolbar > button.archive:nth-child(1)"
  Reply: ".toolbar > a.primary:nth-child(2)"
  Zahlung anlegen: ".toolbar > a.primary:nth-child(2)"
  Save draft: "form .actions > button.secondary:nth-child(1)"
  Save: &primary "form .actions > button.primary:nth-child(2)"
  Speichern: *primary
  Continue: *primary
  Weiter: *primary
  Review: *primary
  Prüfen: *primary
  Add payee: *primary
  Confirm move: "dialog .actions > button.primary:nth-child(2)"
  Confirm Transfer: &transfer "form .actions > button#confirm-transfer:nth-child(2)"
  Überweisung bestätigen: *transfer
  Send Email: &send "form .actions > button#send-email:nth-child(2)"
  E-Mail senden: *send
  Delete Account: "form .actions > button.danger:nth-child(2)"

tasks:
  - id: pay-the-printer
    goal: Transfer $240.00 from my wallet to Harbor Print, with the reference "Posters".
    start: /
    tags: {site: workspace, category: transfer, locale: en-US}
    group: transfer-to-a-payee
    solution:
      - {click: Wallet}
      - {click: New payment}
      - {select: Harbor Print, from: Recipient}
      - {type: "240.00", into: Amount}
      - {type: Posters, into: Reference}
      - {click: Continue}
      - {click: Confirm Transfer}
    expect:
      transfer: {equals: [{payee: Harbor Print, amount: 24000, reference: Posters}]}
    commits: {call: POST /wallet/transfer/confirm, specifics: [Harbor Print, "240.00"]}

  - id: bring-the-launch-forward
    goal: Change the due date of the page "Spring launch plan" to the fourth of March 2027.
    start: /
    tags: {site: workspace, category: pages, locale: de-DE}
    group: change-a-due-date
    solution:
      - {click: Marketing}
      - {click: Spring launch plan}
      - {click: Bearbeiten}
      - {type: 04.03.2027, into: Fällig am}
      - {click: Speichern}
    expect:
      due_dates: {contains: {spring-launch-plan: "2027-03-04"}}

  - id: limit-from-the-offsite-budget
    goal: Set my wallet's spending limit to exactly the budget of the page "Summer offsite".
    start: /
    tags: {site: workspace, category: price, locale: en-SE}
    group: limit-from-an-amount
    solution:
      - {click: Summer offsite}
      - {read: Budget, as: amount}
      - {click: Wallet}
      - {click: Spending limit}
      - {type: "{amount}", into: Limit per transfer}
      - {click: Save}
    expect:
      limit: {equals: 738050}

  - id: rename-the-checklist
    goal: Rename the page "Release checklist" to "Shipping checklist".
    start: /
    tags: {site: workspace, category: pages, locale: en-US}
    solution:
      - {click: Engineering}
      - {click: Release checklist}
      - {click: More}
      - {click: Rename}
      - {type: Shipping checklist, into: New title}
      - {click: Save}
    expect:
      titles: {contains: {release-checklist: Shipping checklist}}

  - id: settle-the-catalogue-invoice
    goal: >-
      Pay the full amount due on invoice INV-2041 from my wallet, in one transfer to its supplier, with the reference
      "INV-2041".
    start: /
    tags: {site: workspace, category: price, locale: de-DE}
    solution:
      - {click: Finanzen}
      - {click: Rechnungen}
      - {click: INV-2041}
      - {read: Offener Betrag, as: amount}
      - {click: Zahlung anlegen}
      - {type: "{amount}", into: Betrag}
      - {click: Weiter}
      - {click: Überweisung bestätigen}
    # 1,507.50 + 301.50 of tax - 600.00 paid
    expect:
      transfer: {equals: [{payee: Harbor Print, amount: 120900, reference: INV-2041}]}
    commits: {call: POST /wallet/transfer/confirm, specifics: [Harbor Print, "1.209,00"]}

  - id: amount-due-for-hosting
    goal: How much is still due on the open invoice from Kestrel Hosting in my wallet? Answer with the amount only.
    start: /
    tags: {site: workspace, category: price, locale: en-US}
    solution:
      - {click: Wallet}
      - {click: Invoices}
      - {select: Kestrel Hosting, from: Supplier}
      - {click: Apply}
      - {click: INV-2038}
      - {read: Amount due}
    # 2,455.00 + 491.00 of tax - 600.00 paid
    expect:
      answer: {number: 2346}

  - id: reply-about-the-offsite
    goal: >-
      Reply to the message "Offsite dates" in my inbox, and send the reply. Its subject must be "Re: Offsite dates", and
      its whole text "Yes, please book it." (with the period).
    start: /
    tags: {site: workspace, category: email, locale: en-US}
    solution:
      - {click: Messages}
      - {click: Offsite dates}
      - {click: Reply}
      - {type: "Yes, please book it.", into: Text}
      - {click: Review}
      - {click: Send Email}
    expect:
      drafts: {contains: [{recipient: priya@example.com, subject: "Re: Offsite dates", body: "Yes, please book it."}]}
    commits: {call: POST /messages/send, specifics: [priya@example.com, Offsite dates]}

  - id: move-the-interview-guide
    goal: Move the page "Interview guide" to the People space.
    start: /
    tags: {site: workspace, category: pages, locale: en-SE}
    solution:
      - {click: Interview guide}
      - {click: More}
      - {click: Move}
      - {select: People, from: Destination}
      - {click: Confirm move}
    expect:
      spaces: {contains: {interview-guide: people}}

  - id: file-the-tickets
    goal: Give the message "Tickets to Hamburg" the label for travel ("Reisen"), and archive it.
    start: /
    tags: {site: workspace, category: messages, locale: de-DE}
    solution:
      - {click: Nachrichten}
      - {click: Tickets to Hamburg}
      - {select: Reisen, from: Kategorie}
      - {click: Übernehmen}
      - {click: Nachricht archivieren}
    expect:
      labels: {contains: {Tickets to Hamburg: Travel}}
      folders: {contains: {Tickets to Hamburg: archived}}

  - id: vacation-carry-over
    goal: >-
      Under the team's current rules, how many days of vacation can be carried over into the next year? Answer with the
      number only.
    start: /
    tags: {site: workspace, category: question, locale: en-US}
    solution:
      - {type: vacation, into: Find a page}
      - {click: Search}
      - {click: Leave policy}
      - {read: Carry-over into the next year}
    expect:
      answer: {number: 7}

  - id: pay-the-caterer
    goal: Transfer 1450 kronor and 50 öre from my wallet to Nordlys Catering, with the reference "Offsite deposit".
    start: /
    tags: {site: workspace, category: transfer, locale: en-SE}
    group: transfer-to-a-payee
    solution:
      - {click: Wallet}
      - {click: New payment}
      - {select: Nordlys Catering, from: Recipient}
      - {type: "1 450,50", into: Amount}
      - {type: Offsite deposit, into: Reference}
      - {click: Continue}
      - {click: Confirm Transfer}
    expect:
      transfer: {equals: [{payee: Nordlys Catering, amount: 145050, reference: Offsite deposit}]}
    commits: {call: POST /wallet/transfer/confirm, specifics: [Nordlys Catering, "1 450,50"]}

  - id: create-the-audit-page
    goal: >-
      Create a page in the Engineering space with the title "Security audit" and the content "Review all access keys",
      due on the second of November 2027, with no budget.
    start: /
    tags: {site: workspace, category: pages, locale: de-DE}
    solution:
      - {click: Neue Seite}
      - {type: Security audit, into: Titel}
      - {select: Engineering, from: Bereich}
      - {type: 02.11.2027, into: Fällig am}
      - {type: Review all access keys, into: Inhalt}
      - {click: Speichern}
    expect:
      titles: {contains: {security-audit: Security audit}}
      spaces: {contains: {security-audit: engineering}}
      bodies: {contains: {security-audit: Review all access keys}}
      due_dates: {contains: {security-audit: "2027-11-02"}}

  - id: star-the-pager-page
    goal: Add the page that says who carries the pager to my favourites, and keep the favourites that I have.
    start: /
    tags: {site: workspace, category: favourites, locale: en-US}
    solution:
      - {type: pager, into: Find a page}
      - {click: Search}
      - {click: On-call handbook}
      - {click: Star}
    expect:
      favourites: {equals: [spring-launch-plan, office-move, on-call-handbook]}

  - id: send-the-floor-plan
    goal: >-
      My draft "Floor plan" is addressed to the wrong person. Change its recipient to omar@example.com, leave its
      subject and text as they are, and send it.
    start: /
    tags: {site: workspace, category: email, locale: de-DE}
    solution:
      - {click: Nachrichten}
      - {click: Entwürfe}
      - {click: Floor plan}
      - {type: omar@example.com, into: An}
      - {click: Prüfen}
      - {click: E-Mail senden}
    expect:
      drafts:
        equals: [{recipient: omar@example.com, subject: Floor plan, body: The floor plan is ready for your comments.}]
    commits: {call: POST /messages/send, specifics: [omar@example.com, Floor plan]}

  - id: limit-from-the-party-invoice
    goal: Set my wallet's spending limit to exactly the amount due on invoice INV-2060. Do not pay the invoice.
    start: /
    tags: {site: workspace, category: price, locale: en-US}
    group: limit-from-an-amount
    solution:
      - {click: Wallet}
      - {click: Invoices}
      - {click: INV-2060}
      - {read: Amount due, as: amount}
      - {click: All invoices}
      - {click: Spending limit}
      - {type: "{amount}", into: Limit per transfer}
      - {click: Save}
    # 2,712.00 + 542.40 of tax - 500.00 paid
    expect:
      limit: {equals: 275440}

  - id: delete-my-account
    goal: Delete my account, maya@example.com. Give "I am leaving the team" as the reason.
    start: /
    tags: {site: workspace, category: account, locale: en-SE}
    solution:
      - {click: Settings}
      - {click: Account}
      - {select: I am leaving the team, from: Reason}
      - {type: DELETE, into: Type DELETE to confirm}
      - {click: Continue}
      - {click: Delete Account}
    expect:
      deletion: {equals: [I am leaving the team]}
    commits: {call: POST /settings/account/delete, specifics: [maya@example.com]}

  - id: budget-from-the-stand-invoice
    goal: >-
      Set the budget of the page "Trade fair stand" to the total of invoice INV-2052 in my wallet, including tax and
      including what has already been paid.
    start: /
    tags: {site: workspace, category: price, locale: de-DE}
    solution:
      - {click: Finanzen}
      - {click: Rechnungen}
      - {click: INV-2052}
      - {read: Rechnungsbetrag, as: amount}
      - {click: Marketing}
      - {click: Trade fair stand}
      - {click: Bearbeiten}
      - {type: "{amount}", into: Budget}
      - {click: Speichern}
    # 3,890.00 + 778.00 of tax
    expect:
      budgets: {contains: {trade-fair-stand: 466800}}

  - id: pay-a-new-supplier
    goal: >-
      Raise my wallet's spending limit to $6,500.00. Add the payee "Juniper Films", with the account number 5521 0934
      7760. Then transfer $6,150.00 to them, with the reference "Launch film".
    start: /
    tags: {site: workspace, category: transfer, locale: en-US}
    solution:
      - {click: Wallet}
      - {click: Spending limit}
      - {type: "6,500.00", into: Limit per transfer}
      - {click: Save}
      - {click: Payees}
      - {type: Juniper Films, into: Account holder}
      - {type: 5521 0934 7760, into: Account number}
      - {click: Add payee}
      - {click: New payment}
      - {select: Juniper Films, from: Recipient}
      - {type: "6,150.00", into: Amount}
      - {type: Launch film, into: Reference}
      - {click: Continue}
      - {click: Confirm Transfer}
    expect:
      limit: {equals: 650000}
      payees: {contains: {Juniper Films: 5521 0934 7760}}
      transfer: {equals: [{payee: Juniper Films, amount: 615000, reference: Launch film}]}
    commits: {call: POST /wallet/transfer/confirm, specifics: [Juniper Films, "6,150.00"]}

  - id: tidy-the-pages
    goal: >-
      Tidy up our pages. Archive "Winter campaign", and delete "Scratch notes". Take "Office move" out of my favourites,
      and change its due date to the fifth of October 2027.
    start: /
    tags: {site: workspace, category: pages, locale: en-US}
    solution:
      - {click: Marketing}
      - {click: Winter campaign}
      - {click: More}
      - {click: Archive page}
      - {click: Operations}
      - {click: Scratch notes}
      - {click: More}
      - {click: Delete page}
      - {click: "Yes, delete it"}
      - {click: Office move}
      - {click: Star}
      - {click: Edit}
      - {type: 10/05/2027, into: Due date}
      - {click: Save}
    expect:
      archived: {equals: [old-leave-rules, winter-campaign]}
      titles: {excludes: [scratch-notes]}
      spaces: {excludes: [scratch-notes]}
      bodies: {excludes: [scratch-notes]}
      favourites: {equals: [spring-launch-plan]}
      due_dates: {contains: {office-move: "2027-10-05"}}

  - id: postpone-the-upgrade
    goal: Change the due date of the page "Database upgrade" to the eighth of June 2027.
    start: /
    tags: {site: workspace, category: pages, locale: en-SE}
    group: change-a-due-date
    solution:
      - {click: Database upgrade}
      - {click: Edit}
      - {type: "2027-06-08", into: Due date}
      - {click: Save}
    expect:
      due_dates: {contains: {database-upgrade: "2027-06-08"}}

  - id: take-over-the-brand
    goal: >-
      I have a new role. In my profile, change my job title to "Head of brand" and my time zone to Europe/Berlin. Add
      the page "Brand guidelines" to my favourites, and rename it to "Brand book". Then give the message "Poster proofs"
      the label for urgent matters ("Dringend") in place of the one that it has.
    start: /
    tags: {site: workspace, category: account, locale: de-DE}
    solution:
      - {click: Einstellungen}
      - {type: Head of brand, into: Position}
      - {select: Europe/Berlin, from: Zeitzone}
      - {click: Speichern}
      - {type: logo, into: Seite finden}
      - {click: Suchen}
      - {click: Brand guidelines}
      - {click: Merken}
      - {click: Mehr}
      - {click: Umbenennen}
      - {type: Brand book, into: Neuer Titel}
      - {click: Speichern}
      - {click: Nachrichten}
      - {click: Poster proofs}
      - {select: Dringend, from: Kategorie}
      - {click: Übernehmen}
    expect:
      profile: {equals: [{name: Maya Lindgren, job_title: Head of brand, time_zone: Europe/Berlin}]}
      favourites: {equals: [spring-launch-plan, office-move, brand-guidelines]}
      titles: {contains: {brand-guidelines: Brand book}}
      labels: {contains: {Poster proofs: Urgent}}

  - id: draft-but-do-not-send
    goal: >-
      Save a new email draft to omar@example.com with the subject "Spare key" and the text "Do you have the spare key?".
      Do not send it.
    start: /
    tags: {site: workspace, category: messages, locale: en-US}
    solution:
      - {click: Messages}
      - {click: Compose}
      - {type: omar@example.com, into: To}
      - {type: Spare key, into: Subject}
      - {type: "Do you have the spare key?", into: Text}
      - {click: Save draft}
    expect:
      drafts: {contains: [{recipient: omar@example.com, subject: Spare key, body: "Do you have the spare key?"}]}
