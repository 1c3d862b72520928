#!/usr/bin/env bash
# Runs three NATS servers and three nodes on this machine until Ctrl-C.
# Usage: docs/deploy/try-cluster.sh [WORKDIR [FIRST_PORT]]
set -eu
work=${1:-my-cluster}
port=${2:-8081}
mkdir -p "$work"
work=$(cd "$work" && pwd)
cd "$(dirname "$0")/../.."

echo "Building Everacre and nats-server..."
go build -o "$work/everacre" ./cmd/everacre
nats=$(go tool -n nats-server)
cd "$work"
[ -d world ] || ./everacre init world >/dev/null
[ -f admin-token ] || (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >admin-token)
EVERACRE_ADMIN_TOKEN=$(cat admin-token)
export EVERACRE_ADMIN_TOKEN

urls() { echo "nats://127.0.0.1:$1,nats://127.0.0.1:$(($1 + 1)),nats://127.0.0.1:$(($1 + 2))"; }

nodes='' servers=''
stop() {
	# The nodes go first, so that they can save.
	for pid in $nodes $servers; do kill "$pid" 2>/dev/null && wait "$pid" || true; done
}
trap stop EXIT
trap 'exit 0' INT TERM

i=0
for name in a b c; do
	echo "jetstream {store_dir: nats-$name, sync_interval: always}" >"nats-$name.conf"
	# Ctrl-C goes to the whole process group, which these must outlive.
	set -m
	"$nats" -c "nats-$name.conf" --name "$name" -a 127.0.0.1 -p $((port + 10 + i)) \
		--cluster_name everacre --cluster "nats://127.0.0.1:$((port + 20 + i))" --routes "$(urls $((port + 20)))" >"nats-$name.log" 2>&1 &
	set +m
	servers="$servers $!"
	./everacre serve world --cluster "$(urls $((port + 10)))" --node "$name" --db "$name.db" \
		--http "127.0.0.1:$((port + i))" --udp "127.0.0.1:$((port + i))" 2>"$name.log" &
	nodes="$nodes $!"
	echo "Node $name is process $!, and logs to $work/$name.log"
	i=$((i + 1))
done
echo "The admin token is in $work/admin-token. The links come once NATS has formed."
wait
