# Shared by the other scripts; not a command.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export root
# Lets another checkout, such as the one that the install test clones, reuse this one's objects.
export CCACHE_BASEDIR=$root
# shellcheck source=scripts/conda.sh
source "$root/scripts/conda.sh"
# shellcheck source=scripts/llvm.sh
source "$root/scripts/llvm.sh"

die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2> /dev/null) =~ (^|$'\n')installed ]]
}

is_debian() {
  command -v apt-get > /dev/null
}

# as_root COMMAND...
as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo > /dev/null || die "run this as root: $*"
    sudo "$@"
  fi
}

update_package_lists() {
  # One unreachable source must not stop the packages that the others have.
  (as_root apt-get update -qq) >&2 || true
}

apt_install() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "$@" > /dev/null || die "could not install $*"
}

# Installs those of the Debian packages that are missing, as root or through sudo.
install_packages() {
  if ! is_debian; then
    echo "${0##*/}: this is not Debian; make sure that you have the equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || command -v sudo > /dev/null || die "run this as root: apt-get install ${missing[*]}"
  echo "Installing ${missing[*]}" >&2
  update_package_lists
  apt_install "${missing[@]}"
}

# download_packages FOLDER [-o OPTION]... COMMAND...: runs apt-get in FOLDER, with lists of its own and as if nothing
# were installed.
download_packages() {
  local state=$1
  shift
  local apt=(apt-get -qq -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$state" -o "Dir::State::status=$state/status"
    -o "Dir::Cache=$state")
  while [[ $1 == -o ]]; do
    apt+=("$1" "$2")
    shift 2
  done
  mkdir -p "$state/lists/partial" "$state/partial"
  touch "$state/status"
  # One unreachable source must not stop the packages that the others have.
  "${apt[@]}" update >&2 || true
  (cd "$state" && "${apt[@]}" "$@" >&2)
}

# Slurm's packages enable three services. The tests start daemons of their own, and need none of those.
install_slurm() {
  local service new=()
  for service in munge slurmctld slurmd; do
    is_installed "$service" || new+=("$service")
  done
  install_packages slurm-wlm munge iproute2
  for service in "${new[@]}"; do
    is_installed "$service" || continue
    /usr/sbin/update-rc.d "$service" disable
    /usr/sbin/invoke-rc.d --quiet "$service" stop || echo "${0##*/}: could not stop the service $service" >&2
  done
}

# Likewise for sshd, which must not listen on the network even for a moment.
install_sshd() {
  local flag=/etc/ssh/sshd_not_to_be_run
  install_packages openssh-client
  if ! is_debian || is_installed openssh-server; then return; fi
  as_root touch "$flag"
  install_packages openssh-server
  as_root /usr/sbin/update-rc.d ssh disable
  as_root rm "$flag"
}

# configure FOLDER [CMAKE_ARGUMENT...]: installs what a build needs, and runs CMake if there is a reason to.
configure() {
  local folder=$1
  shift
  install_packages g++ cmake ninja-build ccache \
    libmpfr-dev libcli11-dev libfmt-dev nlohmann-json3-dev libcereal-dev \
    libsqlite3-dev libre2-dev libtomlplusplus-dev zlib1g-dev libarchive-dev libzstd-dev rapidjson-dev \
    nettle-dev libacl1-dev liblzma-dev libbz2-dev libhwy-dev libbenchmark-dev \
    ocl-icd-opencl-dev opencl-clhpp-headers spirv-headers libgtest-dev libgmock-dev python3
  set_up_llvm "$folder" "$@"
  if has_arrow && ! grep -qs '^CLVERDICT_ARROW:PATH=.' "$folder/CMakeCache.txt"; then
    set -- "-DCLVERDICT_ARROW=$arrow_prefix" "$@"
  fi
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    set -- -G Ninja "$@"
    if command -v ccache > /dev/null; then set -- -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@"; fi
  elif (($# == 0)) && [[ -f $folder/build.ninja || -f $folder/Makefile ]]; then
    return
  fi
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >&2
}

# build FOLDER TARGET...
build() {
  cmake --build "$1" --parallel "$(nproc)" --target "${@:2}" >&2
}
