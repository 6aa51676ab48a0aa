#!/usr/bin/env bash
# Has an old Berth write a home, and saves it beside this script for UpgradeIT. Needs a JDK, curl and GNU tar.
# Usage: make.sh OLD_BERTH_JAR
set -euo pipefail
jar=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
pid=
trap '[ -z "$pid" ] || kill -KILL "$pid"; rm -rf "$scratch"' EXIT
cd "$scratch"

await() {
  for _ in {1..600}; do
    grep -q "$1" log && return
    sleep 0.1
  done
  cat log >&2
  exit 1
}
start() {
  : >log
  java -jar "$jar" serve --home home --port 0 --admin-port 0 >>log 2>&1 &
  pid=$!
  await "INFO ready"
  port=$(sed -n 's|.*Berth listens on http://[^/]*:\([0-9]*\)/.*|\1|p' log)
}
end() { kill "-$1" "$pid"; wait "$pid" || true; pid=; }
drop() { printf %s "$2" >app/version.txt; jar cfM next.war -C app .; mv next.war "home/deploy/$1.war"; }
visit() {
  curl -fsS --noproxy '*' -o /dev/null -H "Host: localhost" -b "$1.cookies" -c "$1.cookies" \
    "http://127.0.0.1:$port$2" "${@:3}"
}
log_in() { visit "$1" /shop/j_security_check -d "j_username=$2&j_password=wonder"; }

mkdir -p home/deploy app/WEB-INF
javac --release 17 -proc:none -cp "$jar" -d app/WEB-INF/classes "$here/Shop.java"
cp "$here/web.xml" app/WEB-INF/
printf "log in" >app/login.html
printf wrong >app/error.html
for user in alice bob; do
  echo wonder | java -jar "$jar" user add "$user" --role staff --home home
done

# The first run ends in order, which stores the sessions.
drop shop v1
drop album v1
start
visit nobody /album/upload -d "name=first.txt&text=uploaded+to+v1"
drop album v2
await "album#2 serving"
visit shopper "/shop/cart?add=apple"
log_in alice alice
log_in alice-elsewhere alice
log_in bob bob
visit half-done /shop/private/order -d "item=7&item=8"
end TERM

# The second run is killed, which leaves a root. The shop stays out of it, or its sessions would be lost.
mv home/deploy/shop.war .
start
visit nobody /album/upload -d "name=last.txt&text=uploaded+before+the+kill"
end KILL
mv shop.war home/deploy/
# The tokens and the port belong to this run alone.
rm -r home/data/.admin home/work/run/admin-address

for visitor in shopper alice alice-elsewhere bob half-done; do
  echo "$visitor=$(awk '$6 == "JSESSIONID" { print $7 }' "$visitor.cookies")"
done >"$here/session-ids.properties"
tar -C home --sort=name --owner=0 --group=0 --numeric-owner -cf - conf data deploy work | gzip -9n >"$here/home.tar.gz"
