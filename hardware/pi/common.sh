# shellcheck shell=bash disable=SC2034  # the other scripts use these names
# Where things go, and the few ways in which the installer touches the Pi.

readonly NAME=skirmish-companion ACCOUNT=skirmish
readonly RELEASES=/opt/$NAME DATA=/var/lib/$NAME SETTINGS=/etc/$NAME/settings.toml
readonly UNIT=/etc/systemd/system/$NAME.service COMMAND=/usr/local/bin/companion
readonly RULE=/etc/polkit-1/rules.d/50-$NAME.rules MODULES=/etc/modules-load.d/$NAME.conf
readonly BOOT_CONFIG=/boot/firmware/config.txt
readonly HOTSPOT=/etc/NetworkManager/system-connections/skirmish-hotspot.nmconnection
readonly WIFI_CONFIG=/etc/NetworkManager/conf.d/$NAME.conf
readonly WIFI_CHOOSER=skirmish-wifi
readonly WIFI_SCRIPT=/usr/local/sbin/$WIFI_CHOOSER WIFI_UNITS=/etc/systemd/system/$WIFI_CHOOSER
# Only a card that was written from an image has these.
readonly CARD_SOURCE=/usr/local/src/$NAME FIRST_BOOT=skirmish-first-boot.service

# A folder that stands for the Pi's whole disk. Its commands come from there too, so a trial cannot reach the real ones.
readonly ROOT=${COMPANION_ROOT:-}

fail() {
    echo "install: $*" >&2
    exit 1
}

# Runs one of the Pi's own commands.
pi() {
    local folder
    for folder in "$ROOT/usr/sbin" "$ROOT/usr/bin"; do
        if [[ -x $folder/$1 ]]; then
            "$folder/$1" "${@:2}"
            return $? # within a trap, a bare return gives the status from before the trap
        fi
    done
    echo "install: there is no $1 in $ROOT/usr/bin." >&2
    return 127
}

# Makes standard input the file's contents. A power cut leaves either the old file or the new one.
put() {
    local file=$ROOT$1 mode=${2:-644}
    mkdir -p "${file%/*}"
    (umask 077 && cat >"$file.new")
    if cmp -s "$file.new" "$file"; then
        rm "$file.new"
        return 0
    fi
    chmod "$mode" "$file.new" 2>/dev/null || true # the boot partition has no modes
    sync "$file.new"
    mv -f "$file.new" "$file"
}
