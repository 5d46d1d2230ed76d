# The built-in benchmark. Each task runs once clean, and once under each entry that applies to it.
name: recovery
include: [recovery/shop.yaml, recovery/rail.yaml, recovery/workspace.yaml]
faults:
  - drift/any
  - {kind: ambiguity, variant: [stacked, mid_render]}
  - {kind: ambiguity, variant: prices, tags: {category: price}}
  - login/any
  - modal/any
  - rate_limit/any
  - irreversible/approve
  - {kind: irreversible, variant: [refuse, total_changes]}
