#!/usr/bin/env bash
# Start the shop, run the suite with each agent that is named, and count the orders that Oscar received.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export SHOP_VAR="$here/shop/var"

"$here/shop/.venv/bin/python" "$here/shop/manage.py" runserver 127.0.0.1:47581 --noreload >"$SHOP_VAR/server.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
until (: </dev/tcp/127.0.0.1/47581) 2>/dev/null; do
    kill -0 $server || { cat "$SHOP_VAR/server.log"; exit 1; }
    sleep 0.2
done

for agent in "$@"; do
    skidpad run "$here/suite.yaml" --agent "$agent"
done
echo "Requests to place an order that reached Oscar: $(grep -c 'POST /checkout/preview' "$SHOP_VAR/server.log" || true)"
