#!/usr/bin/env bash
# Installs, upgrades or removes the companion on Raspberry Pi OS. docs/build.md is its manual.
set -euo pipefail
shopt -s inherit_errexit
umask 022

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
readonly HERE SOURCE=${HERE%/hardware/pi}
# shellcheck source-path=SCRIPTDIR
source "$HERE/common.sh"
source "$HERE/system.sh"
source "$HERE/release.sh"

usage() {
    cat <<END
usage: ./run install [--dry-run] [--hotspot | --no-hotspot]
       ./run install [--dry-run] --uninstall [--purge]

Installs the companion as a service that starts at boot. Run it again to upgrade.

  --dry-run     say what would be done, and change nothing
  --hotspot     make a Wi-Fi network whenever no known one is in reach
  --no-hotspot  stop doing that
  --uninstall   remove it, but keep the matches and the settings
  --purge       with --uninstall, delete those too
END
}

# Says what comes next, and does it unless this is a dry run.
step() {
    echo "${dry_run:+Would: }$1"
    [[ $dry_run ]] || "${@:2}"
}

install() {
    local packages=(python3-venv python3-lgpio polkitd libfribidi0) restart='' # the last sets right-to-left names
    [[ -x $ROOT/usr/bin/rpicam-vid ]] || packages+=(rpicam-apps-lite) # the desktop has the full build instead
    [[ $hotspot == on ]] && packages+=(dnsmasq-base iw)
    [[ -e $ROOT/dev/i2c-1 ]] && i2c_is_configured || restart=yes

    step "Install what is missing of ${packages[*]}" install_packages "${packages[@]}"
    step "Build its environment in $RELEASES (a few minutes, the first time)" build_release
    [[ $image ]] || step "Write $SETTINGS, unless it is there" write_first_settings
    step "Make the account $ACCOUNT, which owns $DATA and may shut the Pi down" make_account
    step "Switch on I2C at 400 kHz in $BOOT_CONFIG" switch_on_i2c
    step "Switch off Wi-Fi power saving in $WIFI_CONFIG" keep_wifi_awake
    if [[ $image ]]; then
        step "Have the card write its own $SETTINGS when it first boots" defer_first_settings
        step "Start $NAME.service at every boot, and link $COMMAND" enable_release
        return
    fi
    step "Start $NAME.service, now and at every boot, and link $COMMAND" start_release
    case $hotspot in
    on) step "Write the hotspot to $HOTSPOT, and start $WIFI_CHOOSER.timer" make_hotspot ;;
    off) step "Remove the hotspot" remove_hotspot ;;
    esac
    [[ $dry_run ]] && return
    echo "Installed. The page is at http://$(pi hostname).local:$(setting page.port), and the OLED shows its code."
    echo "${restart:+The OLED needs one restart first: sudo reboot. }To check the wiring: sudo companion doctor"
}

uninstall() {
    step "Stop $NAME.service, and remove it, $RELEASES and $COMMAND" remove_releases
    step "Take its lines out of $BOOT_CONFIG" restore_i2c
    step "Remove $WIFI_CONFIG" rm -f "$ROOT$WIFI_CONFIG"
    if [[ $purge ]]; then
        step "Delete the matches in $DATA, $SETTINGS and the account $ACCOUNT" remove_account
    else
        echo "The matches in $DATA and $SETTINGS are kept."
    fi
    step "Remove the hotspot, if there is one" remove_hotspot # last, since this may be running over it
}

action=install dry_run='' purge='' hotspot='' image=''
for option in "$@"; do
    case $option in
    --dry-run) dry_run=yes ;;
    --hotspot) hotspot=on ;;
    --no-hotspot) hotspot=off ;;
    --uninstall) action=uninstall ;;
    --purge) purge=yes ;;
    --image) image=yes ;; # for image.sh, in a system that is not running
    --first-boot) action=write_first_settings ;; # for skirmish-first-boot.service
    -h | --help) usage && exit ;;
    *) fail "There is no option ${option@Q} (see --help)." ;;
    esac
done
[[ $purge && $action != uninstall ]] && fail "--purge goes with --uninstall."
[[ $hotspot && $action == uninstall ]] && fail "--uninstall removes everything. To remove only the hotspot, give --no-hotspot alone."
[[ ! $hotspot && -e $ROOT$HOTSPOT ]] && hotspot=on

if [[ $action == install ]] && reason=$(unfit "$hotspot") && [[ $reason ]]; then
    [[ $dry_run ]] || fail "$reason"
    echo "install: A real run would stop here. $reason" >&2
fi
if [[ ! $dry_run ]]; then
    if [[ $(pi id -u) != 0 ]]; then
        pi sudo -- bash "$HERE/install.sh" "$@"
        exit
    fi
    exec {lock}<"$ROOT/opt"
    flock --nonblock "$lock" || fail "Another install is running."
    if [[ $action == install ]]; then
        release=$(name_release) previous=$(readlink "$CURRENT" || true) replacing=''
        trap settle_releases EXIT
    fi
fi
"$action"
