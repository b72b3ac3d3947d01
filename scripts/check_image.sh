#!/usr/bin/env bash
# Build the image with docker or buildah, and use it as a user would: no network, an unknown uid.
#
#   scripts/check_image.sh [SUMOCFG] [-- BUILD_OPTION ...]
#
# SUMOCFG defaults to the built-in city. `cosim` must be on PATH: results are compared with its own.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
config=$root/sumo_scenarios/city/city.sumocfg
if [ $# -gt 0 ] && [ "$1" != -- ]; then config=$(realpath "$1") && shift; fi
[ $# -gt 0 ] && shift
image=sumo-uav-cosim
uid=$([ "$(id -u)" = 0 ] && echo 4242 || id -u)

data=$(mktemp -d)
outside=$(mktemp -d)
container=
trap 'rm -rf "$data" "$outside"; [ -z "$container" ] || buildah rm "$container" >/dev/null' EXIT
for folder in "$data" "$outside"; do cp "$(dirname "$config")"/*.* "$folder"; done
chown -R "$uid" "$data"
config=$(basename "$config")

if docker info >/dev/null 2>&1; then
    docker build -t $image "$@" "$root"
    size=$(docker image inspect --format '{{.Size}}' $image)
    run() { docker run --rm --network none --user "$uid" -v "$data:/data" --entrypoint "$1" $image "${@:2}"; }
else
    buildah bud -t $image "$@" "$root"
    container=$(buildah from --pull-never $image)
    size=$(du -sb "$(buildah mount "$container")" | cut -f1)
    # With chroot isolation, buildah cannot take the network away by itself.
    run() { unshare --net buildah run --user "$uid:$uid" -v "$data:/data" "$container" -- "$@"; }
fi

same() {
    local inside_json
    inside_json=$(run cosim "$@" --json)
    echo "$inside_json" | (cd "$outside" && python3 -c '
import json, math, subprocess, sys
inside, outside = json.load(sys.stdin), json.loads(subprocess.check_output(sys.argv[1:]))
for ours, theirs in zip(inside.get("episodes", []), outside.get("episodes", []), strict=True):
    assert all(math.isclose(ours[name], theirs[name], rel_tol=1e-6) for name in ours), (ours, theirs)
print("same as outside:", *sys.argv[1:])' cosim "$@" --json)
}

start=$(date +%s.%N)
run cosim run z-road --episodes 1 >/dev/null
cold_start_s=$(python3 -c "import time; print(f'{time.time() - $start:.1f}')")

run sh -c '! command -v cc gcc g++ && test "$(id -u)" != 0'
run cosim demo
same run "$config" --episodes 2 --out flight
for place in run "env -C $outside"; do $place cosim record "$config" --episodes 2 --out t.parquet; done
same run "$config" --trace t.parquet
same train iot-field --agent sac --steps 20000 --out short
run sh -c 'cosim train iot-field --agent sac --out stopped &
    until [ -e stopped/settings.json ]; do sleep 0.1; done; sleep 1; kill $!; wait $!; true' 2>&1 | grep Saved
test -s "$data/stopped/latest.safetensors"
test -z "$(find "$data" ! -user "$uid")"
echo "The image works. It holds $((size / 1000000)) MB, and its first flight took $cold_start_s s."
