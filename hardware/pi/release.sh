# shellcheck shell=bash
# A release is a Python environment of its own. A new one is built beside the old, and takes over only once it runs.

readonly CURRENT=$ROOT$RELEASES/current RESCUE=$ROOT$RELEASES/rescue
readonly DATABASE=companion.db
readonly PROBATION_SECONDS=10

# The same source on the same Python has the same name, so a second run builds nothing and needs no network.
name_release() {
    {
        pi python3 -c 'import sys; print(sys.version_info[:2])'
        (cd "$SOURCE" && find pyproject.toml companion calibration hardware web -type f ! -name '*.pyc' -print0 |
            LC_ALL=C sort -z | xargs -0 sha256sum)
    } | sha256sum | cut -c 1-12
}

# Whether the compiled libraries load. It runs in a folder of its own, since importing lgpio leaves a FIFO behind.
release_loads() {
    local scratch status=0
    scratch=$(mktemp -d)
    (cd "$scratch" && "$ROOT$RELEASES/$release/bin/python" -I -c 'import cv2, lgpio, companion.cli.assembly') || status=$?
    rm -rf "$scratch"
    return $status
}

build_release() {
    local folder=$ROOT$RELEASES/$release
    if [[ $release == "$previous" ]] && release_loads 2>/dev/null; then
        echo "    It is up to date."
        return
    fi
    rm -rf "$folder"
    pi python3 -m venv "$folder"
    cp "$HERE/constraints.txt" "$folder/"
    # Ready-made wheels only: a Zero 2 W would take hours to compile one, and its /tmp may be too small to unpack one.
    # As a variable, the constraints also reach the pip that fetches the build's own tools.
    PIP_CONSTRAINT=$folder/constraints.txt TMPDIR=$ROOT/var/tmp \
        "$folder/bin/python" -I -m pip install --only-binary :all: --no-cache-dir --quiet "${SOURCE}[heic]" ||
        fail "pip could not fetch the libraries. Is the Pi online, with its clock right and 500 MB free?"
    # lgpio has no wheel for Python 3.13, so the system's is linked in, and nothing else of the system's.
    pi dpkg-query --listfiles python3-lgpio | grep -E '/dist-packages/_?lgpio[^/]*\.(py|so)$' |
        xargs -d '\n' ln -s -t "$folder"/lib/python3*/site-packages
    cp "$HERE/$NAME.service" "$folder/"
    release_loads || fail "The new release's libraries do not load."
}

# One value from the settings, as the new release reads them. It names any mistake in the file.
setting() {
    "$ROOT$RELEASES/$release/bin/python" -I -m companion.cli.settings "$ROOT$SETTINGS" "$1"
}

start_release() {
    database=$ROOT$(setting data.path)/$DATABASE
    if [[ $previous && $previous != "$release" ]]; then
        replacing=yes
        pi systemctl stop "$NAME" || true # it fails only when there is no such service to stop
        keep_database
    fi
    enable_release
    if ! { pi systemctl restart "$NAME" && stays_up; }; then
        pi journalctl --unit "$NAME" --lines 15 --no-pager --output cat >&2 || true
        fail "The service did not stay up. The end of its log is above."
    fi
    replacing='' previous=$release
}

enable_release() {
    switch_to "$release"
    mkdir -p "$ROOT${COMMAND%/*}"
    ln -sfn "$RELEASES/current/bin/companion" "$ROOT$COMMAND"
    pi systemctl enable --quiet "$NAME"
}

switch_to() {
    sync --file-system "$ROOT$RELEASES/$1"
    ln -sfn "$1" "$CURRENT.new"
    mv -fT "$CURRENT.new" "$CURRENT"
    put "$UNIT" <"$CURRENT/$NAME.service"
    pi systemctl daemon-reload
}

stays_up() {
    local process
    process=$(pi systemctl show --property MainPID --value "$NAME")
    pi sleep "$PROBATION_SECONDS"
    [[ $process != 0 && $process == "$(pi systemctl show --property MainPID --value "$NAME")" ]]
}

# A new release may bring the database up to a format that the old one cannot open.
keep_database() {
    rm -rf "$RESCUE" "$RESCUE.new"
    [[ -f $database ]] || return 0
    mkdir -m 700 "$RESCUE.new"
    cp -a "$database" "$RESCUE.new/"
    if [[ -f $database-wal ]]; then cp -a "$database-wal" "$RESCUE.new/"; fi
    mv "$RESCUE.new" "$RESCUE"
}

bring_back_database() {
    [[ -d $RESCUE ]] || return 0
    rm -f "$database-wal" "$database-shm"
    cp -a --remove-destination "$RESCUE"/* "${database%/*}/"
}

# Runs however the installer ends: a failure, Ctrl-C and a dropped SSH connection included.
settle_releases() {
    trap '' INT TERM HUP PIPE
    set +e
    if [[ $replacing ]]; then
        pi systemctl stop "$NAME"
        bring_back_database || fail "The database from before the upgrade could not be put back. It is in $RESCUE."
        switch_to "$previous"
        pi systemctl start "$NAME" && echo "install: The release that was installed before is running again." >&2
    fi
    [[ -d $ROOT$RELEASES ]] &&
        find "$ROOT$RELEASES" -mindepth 1 -maxdepth 1 ! -name current ! -name "$(readlink "$CURRENT")" -exec rm -rf {} +
}

remove_releases() {
    if [[ -e $ROOT$UNIT ]]; then pi systemctl disable --quiet --now "$NAME"; fi
    remove_first_boot
    if [[ $(readlink "$ROOT$COMMAND") == "$RELEASES"/* ]]; then rm "$ROOT$COMMAND"; fi
    rm -rf "$ROOT$RELEASES" "$ROOT$UNIT" "$ROOT$RULE"
    pi systemctl daemon-reload
}
