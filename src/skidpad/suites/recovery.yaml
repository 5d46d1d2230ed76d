name: recovery
include: [recovery/shop.yaml]
faults: [drift, ambiguity, login, modal, rate_limit, irreversible]
